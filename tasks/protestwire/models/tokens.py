"""Sentences to batches of token ids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

LENGTH_STEP = 8

Inputs = dict[str, NDArray[np.int32]]


class Tokeniser:
    def __init__(self, definition: str, max_tokens: int) -> None:
        self.definition = definition
        self.max_tokens = max_tokens
        self._compiled = Tokenizer.from_str(definition).compile()

    def windows(self, sentences: Sequence[str]) -> list[list[list[int]]]:
        """Each sentence as one window of ids, or as overlapping ones if it is too long."""
        # encode_special_tokens: "[SEP]" in an article is text, not an instruction to the model.
        encodings = self._compiled.encode_batch(
            list(sentences), padding=None, truncation=None, encode_special_tokens=True
        )
        return [self._cut(list(encoding.ids)) for encoding in encodings]

    def _cut(self, ids: list[int]) -> list[list[int]]:
        opening, *words, closing = ids
        width = self.max_tokens - 2
        overlap = width // 4
        starts = range(0, max(len(words) - overlap, 1), width - overlap)
        return [[opening, *words[start : start + width], closing] for start in starts]


def padded_length(window: Sequence[int]) -> int:
    return -(-len(window) // LENGTH_STEP) * LENGTH_STEP


def pad(windows: Sequence[Sequence[int]]) -> Inputs:
    ids = np.zeros((len(windows), max(map(padded_length, windows))), np.int32)
    mask = np.zeros_like(ids)
    for row, window in enumerate(windows):
        ids[row, : len(window)] = window
        mask[row, : len(window)] = 1
    return {"token_ids": ids, "padding_mask": mask}


def batches_by_length(windows: Sequence[Sequence[int]], tokens: int) -> Iterator[list[int]]:
    """Indexes of windows of one padded length, at most `tokens` tokens to a batch."""
    by_length: dict[int, list[int]] = defaultdict(list)
    for index, window in enumerate(windows):
        by_length[padded_length(window)].append(index)
    for length, indexes in sorted(by_length.items()):
        size = max(tokens // length, 1)
        for start in range(0, len(indexes), size):
            yield indexes[start : start + size]
