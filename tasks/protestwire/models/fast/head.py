"""A saved pooling and sentence head at work, in NumPy."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from protestwire.models.calibration import sigmoid
from protestwire.models.network.sentence_heads import SENTENCE_HEADS
from protestwire.models.quantise import Weights
from protestwire.models.recipe import Recipe

Array = NDArray[Any]

# Keras's default.
_NORM_EPSILON = 1e-3
# The convolutions take 1 MB for each row.
_ROWS_AT_ONCE = 256


class Head:
    """It is the `Layers` of its own sentence head."""

    def __init__(self, recipe: Recipe, weights: Weights) -> None:
        self._recipe = recipe
        # In double precision, so that no answer depends on the rest of its batch.
        self._weights = {name: array.astype(np.float64) for name, array in weights.items()}

    def pool(self, tokens: Array) -> Array:
        """Shaped (window, token, width), with no padding."""
        if self._recipe.pooling == "average":
            return np.asarray(tokens.mean(axis=1))
        keys = np.tanh(self._linear(tokens, "attention_keys"))
        scores = keys @ self._weights["attention_context/kernel"]
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray((tokens * shares).sum(axis=1) / shares.sum(axis=1))

    def __call__(self, vectors: Array) -> tuple[Array, Array]:
        """Each vector's probability of an event, and the index of its likeliest kind."""
        head, starts = SENTENCE_HEADS[self._recipe.head], range(0, len(vectors), _ROWS_AT_ONCE)
        hidden = np.concatenate([head(self, vectors[at : at + _ROWS_AT_ONCE]) for at in starts])
        return sigmoid(self._linear(hidden, "event")[:, 0]), self._linear(hidden, "kind").argmax(1)

    def dense(self, rows: Array, units: int, name: str, *, is_penalised: bool = True) -> Array:
        return np.asarray(np.maximum(self._linear(rows.reshape(len(rows), -1), name), 0))

    def norm(self, rows: Array, name: str) -> Array:
        parts = "moving_mean", "moving_variance", "gamma", "beta"
        mean, variance, scale, shift = (self._weights[f"{name}/{part}"] for part in parts)
        return np.asarray((rows - mean) / np.sqrt(variance + _NORM_EPSILON) * scale + shift)

    def dropout(self, rows: Array, share: float) -> Array:
        return rows

    def convolve(self, signal: Array, name: str) -> Array:
        width = len(self._weights[f"{name}/kernel"])
        padded = np.pad(np.atleast_3d(signal), ((0, 0), (width // 2, width // 2), (0, 0)))
        patches = sliding_window_view(padded, width, axis=1).swapaxes(2, 3)
        return np.asarray(np.maximum(self._linear(patches.reshape(*signal.shape[:2], -1), name), 0))

    def halve(self, signal: Array) -> Array:
        return np.maximum.reduceat(signal, np.arange(0, signal.shape[1], 2), axis=1)

    def _linear(self, rows: Array, name: str) -> Array:
        kernel = self._weights[f"{name}/kernel"].reshape(rows.shape[-1], -1)
        return np.asarray(rows @ kernel + self._weights[f"{name}/bias"])
