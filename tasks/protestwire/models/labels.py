"""What a model learns from, and what it answers."""

import zlib
from dataclasses import dataclass

KINDS = ("demonstration", "industrial_action", "group_clash", "armed_militancy")
SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class LabelledSentence:
    text: str
    is_event: bool
    kind: str | None
    split: str


@dataclass(frozen=True)
class Prediction:
    is_event: bool
    probability: float
    kind: str | None


def split_of_article(article: str) -> str:
    """Assign 80/10/10 by a hash, so that adding labels never moves an article."""
    return {0: "test", 1: "validation"}.get(zlib.crc32(article.encode()) % 10, "train")
