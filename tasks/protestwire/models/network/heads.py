"""The heads of Ekiz Başar (2020) and Safaya (2019), up to their last hidden layer.

A layer's name is the key of its saved weights, so names never change.
"""

from collections.abc import Callable
from typing import Any

from protestwire.models.network.backend import keras

layers = keras.layers

L2 = 0.001
# Keras's 0.99 needs more steps than a small set of labels gives.
NORM_MOMENTUM = 0.9


def _dense(vectors: Any, units: int, name: str) -> Any:
    penalty = keras.regularizers.L2(L2)
    return layers.Dense(units, "relu", kernel_regularizer=penalty, name=name)(vectors)


def _norm(vectors: Any, name: str) -> Any:
    return layers.BatchNormalization(momentum=NORM_MOMENTUM, name=name)(vectors)


def _convolve(signal: Any, name: str) -> Any:
    return layers.Conv1D(64, 5, padding="same", activation="relu", name=name)(signal)


def _bilstm(steps: Any, mask: Any, units: int, name: str) -> Any:
    one_way = layers.LSTM(units, return_sequences=True, name="lstm")
    return layers.Bidirectional(one_way, name=name)(steps, mask=mask)


def _a2(vectors: Any) -> Any:
    first = layers.Dropout(0.5)(_norm(_dense(vectors, 256, "dense1"), "norm1"))
    return _norm(_dense(first, 128, "hidden"), "norm2")


def _b(vectors: Any, is_regularised: bool = False) -> Any:
    outputs = []
    for number in (1, 2, 3):
        vectors = _dense(vectors, 256, f"dense{number}")
        if is_regularised:
            vectors = layers.Dropout(0.3)(_norm(vectors, f"norm{number}"))
        outputs.append(vectors)
    return _dense(outputs[0] + outputs[2], 256, "hidden")


def _c(vectors: Any) -> Any:
    signal = keras.ops.expand_dims(vectors, -1)
    for name in ("conv1", "conv2"):
        signal = layers.MaxPooling1D(padding="same")(_convolve(signal, name))
    return _dense(layers.Flatten()(signal), 512, "hidden")


def _d(vectors: Any) -> Any:
    first = _convolve(keras.ops.expand_dims(vectors, -1), "conv1")
    signal = layers.MaxPooling1D(padding="same")(first + _convolve(first, "conv2"))
    return _dense(layers.Flatten()(signal), 256, "hidden")


def _two_bilstms(steps: Any, mask: Any) -> Any:
    first = _bilstm(steps, mask, 256, "bilstm1")
    return first + _bilstm(first, mask, 256, "bilstm2")


SENTENCE_HEADS: dict[str, Callable[[Any], Any]] = {
    "A": lambda vectors: _dense(vectors, 256, "hidden"),
    "A2": _a2,
    "B": _b,
    "B2": lambda vectors: _b(vectors, is_regularised=True),
    "C": _c,
    "D": _d,
    "dense64": lambda vectors: layers.Dense(64, "relu", name="hidden")(vectors),
}

CONTEXT_HEADS: dict[str, Callable[[Any, Any], Any]] = {
    "E": lambda steps, mask: layers.Dropout(0.4)(_bilstm(steps, mask, 256, "bilstm1")),
    "F": lambda steps, mask: layers.Dropout(0.4)(_two_bilstms(steps, mask)),
    "G": lambda steps, mask: _bilstm(_dense(steps, 256, "dense1"), mask, 128, "bilstm1"),
    "H": lambda steps, mask: _two_bilstms(_dense(steps, 256, "dense1"), mask),
}
