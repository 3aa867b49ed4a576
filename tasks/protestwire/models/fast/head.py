"""The poolings and sentence heads of `pooling.py` and `heads.py`, for prediction, in NumPy."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from protestwire.models.calibration import sigmoid
from protestwire.models.quantise import Weights
from protestwire.models.recipe import Recipe

Array = NDArray[Any]

# Keras's default.
_NORM_EPSILON = 1e-3
# The convolutions take 1 MB for each row.
_ROWS_AT_ONCE = 256


class Head:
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
        starts = range(0, len(vectors), _ROWS_AT_ONCE)
        hidden = np.concatenate([self._hidden(vectors[at : at + _ROWS_AT_ONCE]) for at in starts])
        return sigmoid(self._linear(hidden, "event")[:, 0]), self._linear(hidden, "kind").argmax(1)

    def _hidden(self, rows: Array) -> Array:
        match self._recipe.head:
            case "A2":
                first = self._norm(self._dense(rows, "dense1"), "norm1")
                return self._norm(self._dense(first, "hidden"), "norm2")
            case "B" | "B2":
                outputs = [rows]
                for number in (1, 2, 3):
                    rows = self._dense(outputs[-1], f"dense{number}")
                    is_normed = self._recipe.head == "B2"
                    outputs.append(self._norm(rows, f"norm{number}") if is_normed else rows)
                rows = outputs[1] + outputs[3]
            case "C":
                first = _halved(self._convolve(rows[..., None], "conv1"))
                rows = _halved(self._convolve(first, "conv2"))
            case "D":
                first = self._convolve(rows[..., None], "conv1")
                rows = _halved(first + self._convolve(first, "conv2"))
        return self._dense(rows.reshape(len(rows), -1), "hidden")

    def _linear(self, rows: Array, name: str) -> Array:
        kernel = self._weights[f"{name}/kernel"].reshape(rows.shape[-1], -1)
        return np.asarray(rows @ kernel + self._weights[f"{name}/bias"])

    def _dense(self, rows: Array, name: str) -> Array:
        return np.asarray(np.maximum(self._linear(rows, name), 0))

    def _norm(self, rows: Array, name: str) -> Array:
        parts = "moving_mean", "moving_variance", "gamma", "beta"
        mean, variance, scale, shift = (self._weights[f"{name}/{part}"] for part in parts)
        return np.asarray((rows - mean) / np.sqrt(variance + _NORM_EPSILON) * scale + shift)

    def _convolve(self, signal: Array, name: str) -> Array:
        width = len(self._weights[f"{name}/kernel"])
        padded = np.pad(signal, ((0, 0), (width // 2, width // 2), (0, 0)))
        patches = sliding_window_view(padded, width, axis=1).swapaxes(2, 3)
        return self._dense(patches.reshape(*signal.shape[:2], -1), name)


def _halved(signal: Array) -> Array:
    return np.maximum.reduceat(signal, np.arange(0, signal.shape[1], 2), axis=1)
