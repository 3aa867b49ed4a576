"""Encoder, pooling, head and sequencing, composed into one Keras model."""

from collections.abc import Sequence
from typing import Any

from protestwire.models.encoders.base import Encoder, Window
from protestwire.models.encoders.bert import BertEncoder
from protestwire.models.network import heads
from protestwire.models.network.backend import keras
from protestwire.models.network.padding import Inputs, pad
from protestwire.models.network.pooling import POOLINGS, LayerMix
from protestwire.models.network.sentence_heads import SENTENCE_HEADS
from protestwire.models.recipe import Recipe
from protestwire.schema.labels import KINDS

ops = keras.ops


class Network:
    """`reader` gives each sentence a vector, and `judge` scores passages of such vectors.

    Training runs them joined. Prediction runs them apart, so that a sentence is encoded once
    however many windows hold it, and an article of any length fits in memory.
    """

    def __init__(self, recipe: Recipe, encoder: Encoder) -> None:
        self.recipe = recipe
        self._bert = encoder if recipe.is_tuned and isinstance(encoder, BertEncoder) else None
        self.reader = self._reader(encoder.token_shape)
        self.judge = _judge(recipe, self.reader.output.shape[-1])
        # XLA would compile again for every shape of batch.
        self.reader.jit_compile = self.judge.jit_compile = False

    def pad(self, windows: Sequence[Window]) -> Inputs:
        return pad(windows, self.recipe.max_tokens if self.recipe.pooling == "gru" else None)

    def joined(self) -> Any:
        if self._bert:
            self._bert.tune(self.recipe.tuned_layers)
        passages = _passage_inputs()
        outputs = self.judge({"vectors": self.reader.output, **passages})
        return keras.Model({**self.reader.input, **passages}, outputs)

    def own_variables(self) -> list[Any]:
        """All but the encoder's, which saves its own."""
        borrowed = set(map(id, self._bert.backbone.weights if self._bert else []))
        variables = self.reader.weights + self.judge.weights
        return [variable for variable in variables if id(variable) not in borrowed]

    def _reader(self, token_shape: tuple[int, ...]) -> Any:
        mask = keras.Input((None,), dtype="int32", name="mask")
        if self._bert:
            given = keras.Input((None,), dtype="int32", name="tokens")
            tokens = self._bert.apply(given, mask)
        else:
            given = keras.Input((None, *token_shape), name="tokens")
            tokens = LayerMix(name="layer_mix")(given) if len(token_shape) == 2 else given
        pooled = POOLINGS[self.recipe.pooling](tokens, mask)
        return keras.Model({"tokens": given, "mask": mask}, pooled, name="reader")


def _passage_inputs() -> dict[str, Any]:
    return {name: keras.Input((None,), dtype="int32", name=name) for name in ("order", "is_step")}


def _judge(recipe: Recipe, width: int) -> Any:
    """Outputs are shaped (passage, step, ...). The kind shares the last hidden layer."""
    inputs = {"vectors": keras.Input((width,), name="vectors"), **_passage_inputs()}
    if recipe.uses_context:
        mask = ops.cast(inputs["is_step"], "bool")
        steps = ops.take(inputs["vectors"], inputs["order"], axis=0)
        hidden = heads.CONTEXT_HEADS[recipe.head](steps, mask)
        activation = "softmax" if recipe.family == "elmo" else "sigmoid"
        output = keras.layers.LSTM(2, activation=activation, return_sequences=True, name="event")
        # An LSTM's gate scales its two outputs apart, so they do not add up to one by themselves.
        both = output(hidden, mask=mask) + keras.config.epsilon()
        event = both[..., 1:] / ops.sum(both, axis=-1, keepdims=True)
    else:
        hidden = SENTENCE_HEADS[recipe.head](heads.KerasLayers(), inputs["vectors"])
        hidden = ops.take(hidden, inputs["order"], axis=0)
        event = keras.layers.Dense(1, "sigmoid", name="event")(hidden)
    kind = keras.layers.Dense(len(KINDS), "softmax", name="kind")(hidden)
    return keras.Model(inputs, {"event": event, "kind": kind}, name="judge")
