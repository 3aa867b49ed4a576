"""Sequencing: which sentences a head reads together, and which of them it then judges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from protestwire.models.network.padding import Inputs

# In place of a neighbour that the article lacks.
PADDING = -1


@dataclass(frozen=True)
class Passage:
    members: tuple[int, ...]
    is_judged: tuple[bool, ...]


def passages(
    articles: Sequence[Sequence[int]], sequencing: str, longest: int | None = None
) -> list[Passage]:
    """Every sentence is judged at least once. `longest` cuts an article into several passages."""
    return [passage for article in articles for passage in _of(article, sequencing, longest)]


def _of(article: Sequence[int], sequencing: str, longest: int | None) -> Iterator[Passage]:
    if sequencing == "article":
        step = longest or len(article)
        for start in range(0, len(article), step):
            members = tuple(article[start : start + step])
            yield Passage(members, (True,) * len(members))
        return
    width = 1 if sequencing == "sentence" else int(sequencing[-1])
    margin = (PADDING,) * (width // 2)
    padded = (*margin, *article, *margin)
    centre = tuple(step == len(margin) for step in range(width))
    for start in range(len(article)):
        members = padded[start : start + width]
        is_real = tuple(member != PADDING for member in members)
        yield Passage(members, is_real if sequencing.startswith("voting") else centre)


def stack(batch: Sequence[Passage]) -> Inputs:
    """`sentences` lists each member once, and `order` points into it.

    `is_step` is 0 after the end of a passage that is shorter than the others.
    """
    shape = len(batch), max(len(passage.members) for passage in batch)
    members = np.full(shape, PADDING)
    is_judged, is_step = np.zeros(shape, bool), np.zeros(shape, np.int32)
    for row, passage in enumerate(batch):
        span = row, slice(len(passage.members))
        members[span], is_judged[span], is_step[span] = passage.members, passage.is_judged, 1
    sentences, order = np.unique(members, return_inverse=True)
    return {
        "sentences": sentences,
        "order": order.reshape(shape).astype(np.int32),
        "is_step": is_step,
        "is_judged": is_judged,
    }
