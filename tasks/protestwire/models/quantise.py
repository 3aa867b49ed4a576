"""Weights stored as 8-bit integers, a quarter of the size."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

SCALE_SUFFIX = ":scale"
# Small arrays (biases, norms, the head) cost little and are sensitive, so they stay exact.
SMALLEST_QUANTISED = 100_000

Weights = dict[str, NDArray[Any]]


def quantise(weights: Weights, dither: bool = False) -> Weights:
    """`dither` is for weights that were 8-bit before, whose small changes rounding would undo."""
    chance = np.random.default_rng(0)
    stored: Weights = {}
    for name, array in weights.items():
        if array.size < SMALLEST_QUANTISED:
            stored[name] = array
            continue
        values = array.astype(np.float32)
        # One scale for each word of an embedding, and for each output of a kernel.
        axis = -1 if name.endswith("embeddings") else 0
        scale = np.maximum(np.abs(values).max(axis=axis, keepdims=True), 1e-12) / 127
        # Just short of half a step, so that a weight that has not moved stays where it is.
        noise = 0.998 * (chance.random(values.shape, np.float32) - 0.5) if dither else 0
        stored[name] = np.round(values / scale + noise).astype(np.int8)
        stored[name + SCALE_SUFFIX] = scale.astype(np.float32)
    return stored


def dequantise(stored: Weights) -> Weights:
    return {
        name: dequantise_one(stored, name) for name in stored if not name.endswith(SCALE_SUFFIX)
    }


def dequantise_one(stored: Weights, name: str) -> NDArray[np.float32]:
    return stored[name].astype(np.float32) * stored.get(name + SCALE_SUFFIX, np.float32(1))
