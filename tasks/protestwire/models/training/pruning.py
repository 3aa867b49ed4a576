"""A smaller BERT to start training from, made layer by layer.

Each layer keeps its most telling neurons. Its two outputs are then fitted, by least squares, to
what the original has at that point, so that it also makes up for what earlier layers lost.
"""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from protestwire.models.encoders.base import Parts
from protestwire.models.fast.builder import Array
from protestwire.models.fast.graph import EncoderGraph, LayerGraph
from protestwire.models.quantise import dequantise, quantise
from protestwire.models.recipe import Recipe
from protestwire.models.saved import TOKENISER
from protestwire.models.tokens import Tokeniser

log = logging.getLogger(__name__)

# With 800, what is fitted holds only half as well on other sentences.
SENTENCES = 2_500
# As a share of the inputs' mean variance.
RIDGE = 1e-3
_LAYER = "transformer_layer_"


def cut_to_size(packed: Parts, recipe: Recipe, sentences: Sequence[str]) -> Parts:
    config = packed.config["config"]
    depth, width = config["num_layers"], config["intermediate_dim"]
    size = min(recipe.layers or depth, depth), min(recipe.neurons or width, width)
    if size == (depth, width):
        return packed
    log.info("Cutting the encoder to %d layers of %d neurons", *size)
    sample = random.Random(recipe.seed).sample(sentences, min(SENTENCES, len(sentences)))
    tokeniser = Tokeniser(packed.files[TOKENISER].decode(), recipe.max_tokens)
    windows = sorted((first for first, *_ in tokeniser.windows(sample)), key=len)
    smaller = _pruned(packed, [np.array(list(alike)) for _, alike in groupby(windows, len)], *size)
    return replace(smaller, weights=quantise(smaller.weights))


def _pruned(packed: Parts, batches: Sequence[Array], layers: int, width: int) -> Parts:
    original, depth = dequantise(packed.weights), packed.config["config"]["num_layers"]
    kept = np.linspace(depth - 1, 0, layers).round().astype(int).tolist()[::-1]
    weights = {name: array for name, array in original.items() if not name.startswith(_LAYER)}
    smaller = _resized(replace(packed, weights=weights), num_layers=layers, intermediate_dim=width)
    theirs = ours = list(map(EncoderGraph(_resized(packed, num_layers=0)), batches))
    for old in range(depth):
        # The neurons would take most of the memory.
        wanted = [one._replace(neurons=one.output) for one in map(LayerGraph(packed, old), theirs)]
        theirs = _shaped((one.output for one in wanted), theirs)
        if old not in kept:
            continue
        new, prefix = kept.index(old), f"{_LAYER}{old}/"
        for name in (name for name in original if name.startswith(prefix)):
            weights[f"{_LAYER}{new}/{name.removeprefix(prefix)}"] = original[name]
        _fit_attention(smaller, new, ours, [one.attention_sum for one in wanted])
        _fit_feedforward(smaller, new, ours, [one.feedforward_sum for one in wanted], width)
        ours = _shaped((one.output for one in map(LayerGraph(smaller, new), ours)), ours)
    return smaller


def _fit_attention(packed: Parts, number: int, given: list[Array], wanted: list[Array]) -> None:
    steps = zip(map(LayerGraph(packed, number), given), wanted, strict=True)
    regression = _Regression((ours.mixed, theirs - ours.attention_sum) for ours, theirs in steps)
    name = f"{_LAYER}{number}/self_attention_layer/attention_output"
    for part, change in regression.fitted(range(len(regression.covariance))).items():
        former = packed.weights[f"{name}/{part}"]
        packed.weights[f"{name}/{part}"] = former + change.reshape(former.shape)


def _fit_feedforward(
    packed: Parts, number: int, given: list[Array], wanted: list[Array], width: int
) -> None:
    steps = zip(map(LayerGraph(packed, number), given), wanted, strict=True)
    regression = _Regression((ours.neurons, theirs - ours.attended) for ours, theirs in steps)
    kept, name = regression.most_telling(width), f"{_LAYER}{number}/feedforward"
    for part, array in regression.fitted(kept).items():
        inward = f"{name}_intermediate_dense/{part}"
        packed.weights[inward] = packed.weights[inward][..., kept]
        packed.weights[f"{name}_output_dense/{part}"] = array


class _Regression:
    def __init__(self, batches: Iterable[tuple[Array, Array]]) -> None:
        """Each has inputs, and the outputs that are wanted of them."""
        own = shared = np.zeros(())
        for inputs, outputs in batches:
            rows = np.pad(inputs, ((0, 0), (0, 1)), constant_values=1)
            own, shared = own + rows.T @ rows, shared + rows.T @ outputs
        own, shared = own / own[-1, -1], shared / own[-1, -1]
        self._inputs, self._outputs = own[-1, :-1], shared[-1]
        self.covariance = own[:-1, :-1] - np.outer(self._inputs, self._inputs)
        self.covariance += RIDGE * self.covariance.diagonal().mean() * np.eye(len(self._inputs))
        self._with_outputs = shared[:-1] - np.outer(self._inputs, self._outputs)

    def fitted(self, inputs: Sequence[int]) -> dict[str, Array]:
        kept = list(inputs)
        kernel = np.linalg.solve(self.covariance[np.ix_(kept, kept)], self._with_outputs[kept])
        bias = self._outputs - self._inputs[kept] @ kernel
        return {"kernel": kernel.astype(np.float32), "bias": bias.astype(np.float32)}

    def most_telling(self, count: int) -> list[int]:
        """One by one, the input that explains most of what the earlier ones leave."""
        kept: list[int] = []
        left, variances = self._with_outputs.copy(), self.covariance.diagonal().copy()
        factors = np.zeros((count, len(variances)))
        for step in range(count):
            gains = np.einsum("ij,ij->i", left, left) / np.maximum(variances, 1e-30)
            gains[kept] = -1
            kept.append(best := int(gains.argmax()))
            spread = np.sqrt(variances[best])
            factors[step] = (self.covariance[best] - factors[:step, best] @ factors[:step]) / spread
            left -= np.outer(factors[step], left[best] / spread)
            variances -= factors[step] ** 2
        return sorted(kept)


def _resized(packed: Parts, **sizes: Any) -> Parts:
    return replace(packed, config=packed.config | {"config": packed.config["config"] | sizes})


def _shaped(rows: Iterable[Array], like: list[Array]) -> list[Array]:
    return [some.reshape(batch.shape) for some, batch in zip(rows, like, strict=True)]
