"""Windows of unequal length, as batches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protestwire.models.encoders.base import Window

LENGTH_STEP = 8

Inputs = dict[str, NDArray[Any]]


def padded_length(window: Window) -> int:
    """Few different lengths, so that few shapes are compiled. A pooled window stays one long."""
    tokens: int = window.shape[0]
    return 1 if tokens <= 1 else -(-tokens // LENGTH_STEP) * LENGTH_STEP


def pad(windows: Sequence[Window], pre_padded_to: int | None = None) -> Inputs:
    length = pre_padded_to or max(map(padded_length, windows))
    dtype = np.int32 if windows[0].ndim == 1 else np.float32
    tokens = np.zeros((len(windows), length, *windows[0].shape[1:]), dtype)
    mask = np.zeros((len(windows), length), np.int32)
    for row, window in enumerate(windows):
        start = length - window.shape[0] if pre_padded_to else 0
        span = row, slice(start, start + window.shape[0])
        tokens[span] = window if isinstance(window, np.ndarray) else window.toarray()
        mask[span] = 1
    return {"tokens": tokens, "mask": mask}


def batches_by_length(windows: Sequence[Window], tokens: int) -> Iterator[list[int]]:
    """Indexes of windows of one padded length, at most `tokens` tokens to a batch."""
    by_length: dict[int, list[int]] = defaultdict(list)
    for index, window in enumerate(windows):
        by_length[padded_length(window)].append(index)
    for length, indexes in sorted(by_length.items()):
        size = max(tokens // max(length, LENGTH_STEP), 1)
        for start in range(0, len(indexes), size):
            yield indexes[start : start + size]


def best_windows(events: NDArray[Any], by_sentence: Sequence[Sized]) -> NDArray[Any]:
    """A sentence longer than the model's window takes its highest-scoring window."""
    counts = np.array([len(windows) for windows in by_sentence])
    chosen = np.cumsum(counts) - counts
    for sentence in np.flatnonzero(counts > 1):
        chosen[sentence] += events[chosen[sentence] :][: counts[sentence]].argmax()
    return np.asarray(chosen)


def regroup(flat: Sequence[Any], like: Sequence[Sized]) -> list[list[Any]]:
    items = iter(flat)
    return [list(islice(items, len(group))) for group in like]
