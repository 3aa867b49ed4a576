"""What a model learns from, and what it answers."""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

KINDS = ("demonstration", "industrial_action", "group_clash", "armed_militancy")
SPLITS = ("train", "validation", "test")


class Placed(Protocol):
    """A sentence, and where it stands."""

    @property
    def text(self) -> str: ...
    @property
    def article(self) -> str | None: ...
    @property
    def position(self) -> int | None: ...


@dataclass(frozen=True)
class LabelledSentence:
    text: str
    is_event: bool
    kind: str | None
    split: str
    article: str | None = None
    position: int | None = None
    source: str | None = None
    country: str | None = None
    # A teacher's probability, which a student learns in place of `is_event`.
    soft_label: float | None = None
    # In scores, since a stratified sample holds too many of some sorts of sentence.
    weight: float = 1.0

    @property
    def target(self) -> float:
        return float(self.is_event) if self.soft_label is None else self.soft_label


@dataclass(frozen=True)
class Prediction:
    is_event: bool
    probability: float
    kind: str | None
    # Then `probability` is the screen's, and the network never saw the sentence.
    is_screened_out: bool = False


def split_of_article(article: str) -> str:
    """Assign 80/10/10 by a hash, so that adding labels never moves an article."""
    return {0: "test", 1: "validation"}.get(zlib.crc32(article.encode()) % 10, "train")


def sentence_key(text: str) -> int:
    """The same for two printings of a sentence that differ in case, spacing or punctuation."""
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
    digest = hashlib.sha256((" ".join(words) or text).encode()).digest()
    return int.from_bytes(digest[:8], signed=True)


def fingerprint(labelled: Iterable[LabelledSentence]) -> str:
    """Changes with any sentence, label, kind, split or weight, and not with their order."""
    lines = sorted(
        f"{row.split} {row.is_event:d} {row.kind} {row.text}"
        + ("" if row.weight == 1 else f" {row.weight}")
        for row in labelled
    )
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def group_by_article(articles: Iterable[Hashable]) -> list[list[int]]:
    """The indexes of each article's sentences. A sentence whose article is None stands alone."""
    groups: dict[Hashable, list[int]] = {}
    for index, article in enumerate(articles):
        groups.setdefault(object() if article is None else article, []).append(index)
    return list(groups.values())


def in_reading_order(labelled: Sequence[Placed]) -> list[list[int]]:
    """The indexes of each article's sentences, by position if all have one."""
    return [
        sorted(indexes, key=lambda index: labelled[index].position or 0)
        if all(labelled[index].position is not None for index in indexes)
        else indexes
        for indexes in group_by_article(row.article for row in labelled)
    ]
