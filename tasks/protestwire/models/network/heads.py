"""The Keras layers of the sentence heads, and the heads that read a sentence's neighbours.

A layer's name is the key of its saved weights, so names never change.
"""

from collections.abc import Callable
from typing import Any

from protestwire.models.network.backend import keras

layers = keras.layers

L2 = 0.001
# Keras's 0.99 needs more steps than a small set of labels gives.
NORM_MOMENTUM = 0.9


class KerasLayers:
    def dense(self, rows: Any, units: int, name: str, *, is_penalised: bool = True) -> Any:
        flat = layers.Flatten()(rows) if rows.ndim > 2 else rows
        return _dense(flat, units, name, is_penalised)

    def norm(self, rows: Any, name: str) -> Any:
        return layers.BatchNormalization(momentum=NORM_MOMENTUM, name=name)(rows)

    def dropout(self, rows: Any, share: float) -> Any:
        return layers.Dropout(share)(rows)

    def convolve(self, signal: Any, name: str) -> Any:
        signal = keras.ops.expand_dims(signal, -1) if signal.ndim == 2 else signal
        return layers.Conv1D(64, 5, padding="same", activation="relu", name=name)(signal)

    def halve(self, signal: Any) -> Any:
        return layers.MaxPooling1D(padding="same")(signal)


def _dense(vectors: Any, units: int, name: str, is_penalised: bool = True) -> Any:
    penalty = keras.regularizers.L2(L2) if is_penalised else None
    return layers.Dense(units, "relu", kernel_regularizer=penalty, name=name)(vectors)


def _bilstm(steps: Any, mask: Any, units: int, name: str) -> Any:
    one_way = layers.LSTM(units, return_sequences=True, name="lstm")
    return layers.Bidirectional(one_way, name=name)(steps, mask=mask)


def _two_bilstms(steps: Any, mask: Any) -> Any:
    first = _bilstm(steps, mask, 256, "bilstm1")
    return first + _bilstm(first, mask, 256, "bilstm2")


CONTEXT_HEADS: dict[str, Callable[[Any, Any], Any]] = {
    "E": lambda steps, mask: layers.Dropout(0.4)(_bilstm(steps, mask, 256, "bilstm1")),
    "F": lambda steps, mask: layers.Dropout(0.4)(_two_bilstms(steps, mask)),
    "G": lambda steps, mask: _bilstm(_dense(steps, 256, "dense1"), mask, 128, "bilstm1"),
    "H": lambda steps, mask: _two_bilstms(_dense(steps, 256, "dense1"), mask),
}
