"""From the vectors of a sentence's tokens to one vector. Each takes the tokens and their mask."""

from collections.abc import Callable
from typing import Any

from protestwire.models.network.backend import keras

ops, layers = keras.ops, keras.layers


class LayerMix(layers.Layer):  # type: ignore[name-defined,misc]
    """ELMo's learned mix: a softmax over its layers, and a scale."""

    def build(self, shape: tuple[int, ...]) -> None:
        self.shares = self.add_weight(name="shares", shape=(shape[-2],), initializer="zeros")
        self.scale = self.add_weight(name="scale", shape=(), initializer="ones")

    def call(self, tokens: Any) -> Any:
        return self.scale * ops.sum(tokens * ops.softmax(self.shares)[:, None], axis=-2)


def average(tokens: Any, mask: Any) -> Any:
    weights = ops.expand_dims(ops.cast(mask, tokens.dtype), -1)
    return ops.sum(tokens * weights, axis=1) / ops.maximum(ops.sum(weights, axis=1), 1.0)


def attention(tokens: Any, mask: Any) -> Any:
    """Attention with a learned context vector (Yang and others, 2016)."""
    is_real = ops.expand_dims(ops.cast(mask, tokens.dtype), -1)
    keys = layers.Dense(tokens.shape[-1], "tanh", name="attention_keys")(tokens)
    scores = layers.Dense(1, use_bias=False, name="attention_context")(keys)
    weights = ops.softmax(scores + (is_real - 1.0) * 1e4, axis=1) * is_real
    return ops.sum(tokens * weights, axis=1)


def gru(tokens: Any, mask: Any) -> Any:
    """Safaya (2019). The padding comes first, and is read like any token."""
    for units in (128, 64):
        one_way = layers.GRU(units, return_sequences=True, name=f"gru{units}")
        tokens = layers.Bidirectional(one_way, name=f"bigru{units}")(tokens)
    return attention(tokens, ops.ones_like(mask))


POOLINGS: dict[str, Callable[[Any, Any], Any]] = {
    "average": average,
    "attention": attention,
    "gru": gru,
}
