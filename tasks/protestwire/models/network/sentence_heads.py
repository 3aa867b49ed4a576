"""The sentence heads of Ekiz Başar (2020) and Safaya (2019), up to their last hidden layer.

They are written once, for `Layers` that are Keras's in training and NumPy's in use.
A layer's name is the key of its saved weights, so names never change.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

Rows = Any


class Layers(Protocol):
    def dense(self, rows: Rows, units: int, name: str, *, is_penalised: bool = True) -> Rows:
        """With a ReLU. It flattens a signal."""

    def norm(self, rows: Rows, name: str) -> Rows: ...

    def dropout(self, rows: Rows, share: float) -> Rows: ...

    def convolve(self, signal: Rows, name: str) -> Rows:
        """With a ReLU. It takes a vector for a signal of one channel."""

    def halve(self, signal: Rows) -> Rows:
        """The greater of each two steps."""


def _a2(layers: Layers, rows: Rows) -> Rows:
    first = layers.dropout(layers.norm(layers.dense(rows, 256, "dense1"), "norm1"), 0.5)
    return layers.norm(layers.dense(first, 128, "hidden"), "norm2")


def _b(layers: Layers, rows: Rows, is_regularised: bool = False) -> Rows:
    outputs = []
    for number in (1, 2, 3):
        rows = layers.dense(rows, 256, f"dense{number}")
        if is_regularised:
            rows = layers.dropout(layers.norm(rows, f"norm{number}"), 0.3)
        outputs.append(rows)
    return layers.dense(outputs[0] + outputs[2], 256, "hidden")


def _c(layers: Layers, rows: Rows) -> Rows:
    for name in ("conv1", "conv2"):
        rows = layers.halve(layers.convolve(rows, name))
    return layers.dense(rows, 512, "hidden")


def _d(layers: Layers, rows: Rows) -> Rows:
    first = layers.convolve(rows, "conv1")
    return layers.dense(layers.halve(first + layers.convolve(first, "conv2")), 256, "hidden")


SENTENCE_HEADS: dict[str, Callable[[Layers, Rows], Rows]] = {
    "A": lambda layers, rows: layers.dense(rows, 256, "hidden"),
    "A2": _a2,
    "B": _b,
    "B2": partial(_b, is_regularised=True),
    "C": _c,
    "D": _d,
    "dense64": lambda layers, rows: layers.dense(rows, 64, "hidden", is_penalised=False),
}
