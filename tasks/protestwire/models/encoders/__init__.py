"""Encoders, by family. Each is imported when needed, since some bring TensorFlow with them."""

from dataclasses import replace
from pkgutil import resolve_name

from protestwire.models.encoders.base import Encoder, Parts
from protestwire.models.quantise import dequantise, quantise
from protestwire.models.recipe import Recipe

_CLASSES = {
    "bert": "BertEncoder",
    "elmo": "ElmoEncoder",
    "tfidf": "TfidfEncoder",
    "vectors": "VectorsEncoder",
}


def encoder_class(family: str) -> type[Encoder]:
    found: type[Encoder] = resolve_name(f"{__name__}.{family}:{_CLASSES[family]}")
    return found


def pack(encoder: Encoder, dither: bool = False) -> Parts:
    """As it is saved, with its large matrices in 8 bits."""
    parts = encoder.parts()
    return replace(parts, weights=quantise(parts.weights, dither))


def unpack(packed: Parts, recipe: Recipe) -> Encoder:
    parts = replace(packed, weights=dequantise(packed.weights))
    return encoder_class(recipe.family).restore(parts, recipe.max_tokens)
