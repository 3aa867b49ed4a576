"""A BERT-family encoder, written out from its saved weights.

Exporting the Keras model instead takes minutes, and leaves many operations unfused.
"""

import numpy as np

from protestwire.models.encoders.base import Parts
from protestwire.models.fast.builder import Array, Builder
from protestwire.models.quantise import SCALE_SUFFIX, dequantise_one

# The norm's epsilon, and the operation that is keras-hub's activation.
BACKBONES = {
    "BertBackbone": (1e-12, "FastGelu"),
    "DistilBertBackbone": (1e-12, "BiasGelu"),
    "RobertaBackbone": (1e-5, "BiasGelu"),
    "XLMRobertaBackbone": (1e-5, "BiasGelu"),
}


class EncoderGraph:
    def __init__(self, packed: Parts) -> None:
        self._stored = packed.weights
        self._config = packed.config["config"]
        self._epsilon, self._activation = BACKBONES[packed.config["class"]]
        self.width: int = self._config["hidden_dim"]

        # Looked up while still in 8 bits: as floats, a multilingual vocabulary takes 770 MB.
        words = self._named("token_embedding/embeddings")
        self._words = self._stored[words]
        self._word_scales = self._stored.get(words + SCALE_SUFFIX, np.ones_like(self._words[:, :1]))
        self._positions = self._weight(self._named("position_embedding/embeddings"))
        if "segment_embedding/embeddings" in self._stored:
            self._positions = self._positions + self._weight("segment_embedding/embeddings")[0]

        graph = Builder()
        shape = graph.op("Shape", "embedded")
        rows = self._norm(graph, self._flat(graph, "embedded"), "embeddings_layer_norm")
        for number in range(self._config["num_layers"]):
            rows = self._layer(graph, rows, shape, f"transformer_layer_{number}")
        self._session = graph.session({"embedded": np.float32}, graph.op("Reshape", rows, shape))

    def __call__(self, token_ids: Array) -> Array:
        """Windows of one length, so that nothing is padded or masked. Safe in several threads."""
        words = self._words[token_ids] * self._word_scales[token_ids]
        embedded = words + self._positions[: token_ids.shape[1]]
        vectors: Array = self._session.run(None, {"embedded": embedded})[0]
        return vectors

    def _layer(self, graph: Builder, rows: str, shape: str, layer: str) -> str:
        attention = f"{layer}/self_attention_layer"
        parts = [f"{attention}/{part}" for part in ("query", "key", "value")]
        kernels = [self._weight(f"{part}/kernel").reshape(self.width, -1) for part in parts]
        mixed = graph.op(
            "MultiHeadAttention",
            *(graph.op("Reshape", product, shape) for product in graph.products(rows, *kernels)),
            np.concatenate([self._weight(f"{part}/bias").ravel() for part in parts]),
            num_heads=self._config["num_heads"],
        )
        attended = self._dense(graph, self._flat(graph, mixed), f"{attention}/attention_output")
        rows = self._norm(graph, graph.op("Add", attended, rows), f"{attention}_norm")

        forward = f"{layer}/feedforward"
        wide = self._dense(graph, rows, f"{forward}_intermediate_dense", self._activation)
        narrow = self._dense(graph, wide, f"{forward}_output_dense")
        return self._norm(graph, graph.op("Add", narrow, rows), f"{forward}_layer_norm")

    def _dense(self, graph: Builder, rows: str, name: str, with_bias: str = "Add") -> str:
        kernel, bias = self._weight(f"{name}/kernel"), self._weight(f"{name}/bias")
        return graph.op(with_bias, *graph.products(rows, kernel.reshape(-1, len(bias))), bias)

    def _norm(self, graph: Builder, rows: str, name: str) -> str:
        scale, shift = self._weight(f"{name}/gamma"), self._weight(f"{name}/beta")
        return graph.op("LayerNormalization", rows, scale, shift, epsilon=self._epsilon)

    def _flat(self, graph: Builder, tokens: str) -> str:
        return graph.op("Reshape", tokens, np.array([-1, self.width]))

    def _named(self, ending: str) -> str:
        return next(name for name in self._stored if name.endswith(ending))

    def _weight(self, name: str) -> Array:
        return dequantise_one(self._stored, name)
