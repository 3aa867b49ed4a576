"""A BERT-family encoder, written out from its saved weights.

Exporting the Keras model instead takes minutes, and leaves many operations unfused.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from protestwire.models.encoders.base import Parts
from protestwire.models.fast.builder import Array, Builder
from protestwire.models.fast.runtime import ON_CPU, Runtime
from protestwire.models.quantise import SCALE_SUFFIX, dequantise_one

# The norm's epsilon, and the operation that is keras-hub's activation.
BACKBONES = {
    "BertBackbone": (1e-12, "FastGelu"),
    "DistilBertBackbone": (1e-12, "BiasGelu"),
    "RobertaBackbone": (1e-5, "BiasGelu"),
    "XLMRobertaBackbone": (1e-5, "BiasGelu"),
}

Values = TypeVar("Values", str, Array)


class Steps(NamedTuple, Generic[Values]):
    """What a layer computes, in order, with a token a row. Each sum is what a norm is given."""

    mixed: Values
    attention_sum: Values
    attended: Values
    neurons: Values
    feedforward_sum: Values
    output: Values


class EncoderGraph:
    def __init__(self, packed: Parts, runtime: Runtime = ON_CPU) -> None:
        def named(ending: str) -> str:
            return next(name for name in packed.weights if name.endswith(ending))

        # Looked up while still in 8 bits: as floats, a multilingual vocabulary takes 770 MB.
        stored, words = packed.weights, named("token_embedding/embeddings")
        self._words = stored[words]
        self._word_scales = stored.get(words + SCALE_SUFFIX, np.ones_like(self._words[:, :1]))
        self._positions = dequantise_one(stored, named("position_embedding/embeddings"))
        if "segment_embedding/embeddings" in stored:
            self._positions += dequantise_one(stored, "segment_embedding/embeddings")[0]

        graph = Builder(runtime)
        writer = _Writer(graph, packed, graph.op("Shape", "given"))
        rows = writer.norm(writer.flat(graph.cast("given", graph.floats)), "embeddings_layer_norm")
        for number in range(packed.config["config"]["num_layers"]):
            rows = writer.layer(rows, number).output
        self._session = graph.session("given", graph.cast(writer.shaped(rows), np.float32))

    def __call__(self, token_ids: Array) -> Array:
        """Windows of one length, so that nothing is padded or masked. Safe in several threads."""
        words = self._words[token_ids] * self._word_scales[token_ids]
        embedded = words + self._positions[: token_ids.shape[1]]
        vectors: Array = self._session.run(None, {"given": embedded})[0]
        return vectors


class LayerGraph:
    """One layer by itself, which shows its steps."""

    def __init__(self, packed: Parts, number: int) -> None:
        graph = Builder(ON_CPU)
        writer = _Writer(graph, packed, graph.op("Shape", "given"))
        self._session = graph.session("given", *writer.layer(writer.flat("given"), number))

    def __call__(self, vectors: Array) -> Steps[Array]:
        return Steps(*self._session.run(None, {"given": vectors}))


@dataclass(frozen=True)
class _Writer:
    graph: Builder
    packed: Parts
    # Of the input: windows, tokens and width.
    shape: str

    def layer(self, rows: str, number: int) -> Steps[str]:
        graph, config = self.graph, self.packed.config["config"]
        attention = f"transformer_layer_{number}/self_attention_layer"
        parts = [f"{attention}/{part}" for part in ("query", "key", "value")]
        kernels = [self._weight(f"{p}/kernel").reshape(config["hidden_dim"], -1) for p in parts]
        mixed = graph.op(
            "MultiHeadAttention",
            *map(self.shaped, graph.products(rows, *kernels)),
            np.concatenate([self._weight(f"{part}/bias").ravel() for part in parts]),
            num_heads=config["num_heads"],
        )
        mixed = self.flat(mixed)
        first_sum = graph.op("Add", self._dense(mixed, f"{attention}/attention_output"), rows)
        attended = self.norm(first_sum, f"{attention}_norm")

        forward = f"transformer_layer_{number}/feedforward"
        _, activation = BACKBONES[self.packed.config["class"]]
        neurons = self._dense(attended, f"{forward}_intermediate_dense", activation)
        second_sum = graph.op("Add", self._dense(neurons, f"{forward}_output_dense"), attended)
        output = self.norm(second_sum, f"{forward}_layer_norm")
        return Steps(mixed, first_sum, attended, neurons, second_sum, output)

    def norm(self, rows: str, name: str) -> str:
        scale, shift = self._weight(f"{name}/gamma"), self._weight(f"{name}/beta")
        epsilon, _ = BACKBONES[self.packed.config["class"]]
        return self.graph.op("LayerNormalization", rows, scale, shift, epsilon=epsilon)

    def flat(self, tokens: str) -> str:
        width = self.packed.config["config"]["hidden_dim"]
        return self.graph.op("Reshape", tokens, np.array([-1, width]))

    def shaped(self, rows: str) -> str:
        return self.graph.op("Reshape", rows, self.shape)

    def _dense(self, rows: str, name: str, with_bias: str = "Add") -> str:
        kernel, bias = self._weight(f"{name}/kernel"), self._weight(f"{name}/bias")
        (product,) = self.graph.products(rows, kernel.reshape(-1, len(bias)))
        return self.graph.op(with_bias, product, bias)

    def _weight(self, name: str) -> Array:
        return dequantise_one(self.packed.weights, name)
