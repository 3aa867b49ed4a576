"""What a head is given for each sentence. A frozen encoder's output can be kept on disk."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

from protestwire.models import encoders, saved
from protestwire.models.encoders.base import Encoder, Parts, Window
from protestwire.models.network.padding import regroup
from protestwire.models.recipe import Recipe

SENTENCES_AT_ONCE = 1_000

Windows = list[list[Window]]


class Features:
    def __init__(self, encoder: Encoder, recipe: Recipe, cache: Path | None = None) -> None:
        self.encoder = encoder
        self.recipe = recipe
        self._cache = cache

    @classmethod
    def unpack(cls, packed: Parts, recipe: Recipe, cache: Path | None = None) -> "Features":
        encoder = encoders.unpack(packed, recipe)
        if cache is None or recipe.is_tuned or not encoder.is_worth_caching:
            return cls(encoder, recipe)
        form = "averages" if recipe.pooling == "average" else "tokens"
        return cls(encoder, recipe, cache / f"{saved.digest(packed)}-{recipe.max_tokens}-{form}")

    def in_chunks(self, sentences: Sequence[str]) -> Iterator[Windows]:
        for start in range(0, len(sentences), SENTENCES_AT_ONCE):
            chunk = sentences[start : start + SENTENCES_AT_ONCE]
            yield _kept(self._cache, chunk, self._encode) if self._cache else self._encode(chunk)

    def matrix(self, sentences: Sequence[str]) -> Any:
        """A row for each sentence, for scikit-learn."""
        if not self.encoder.is_worth_caching:
            return self.encoder.sentence_vectors(sentences)
        rows = np.zeros((len(sentences), self.encoder.token_shape[-1]), np.float32)
        by_sentence = (windows for chunk in self.in_chunks(sentences) for windows in chunk)
        for row, windows in zip(rows, by_sentence, strict=True):
            if len(vectors := np.concatenate(windows).reshape(-1, len(row))):
                row[:] = vectors.mean(axis=0)
        return rows

    def _encode(self, sentences: Sequence[str]) -> Windows:
        if self.recipe.is_tuned:
            return self.encoder.token_ids(sentences)
        encoded = self.encoder.encode(sentences)
        if self.recipe.pooling != "average":
            return encoded
        # Averaging is linear, so it can come before the mix of layers, and be done once.
        return [[_averaged(window) for window in windows] for windows in encoded]


def _averaged(window: Window) -> Window:
    if scipy.sparse.issparse(window) or not len(window):
        return window
    return window.mean(axis=0, keepdims=True, dtype=np.float32)


def _kept(
    folder: Path, sentences: Sequence[str], encode: Callable[[Sequence[str]], Windows]
) -> Windows:
    """Mapped from disk, since the tokens of a whole training set may not fit in memory."""
    stem = folder / hashlib.sha256(json.dumps(list(sentences)).encode()).hexdigest()
    values, index = stem.with_suffix(".npy"), stem.with_suffix(".json")
    if not values.exists():
        encoded = encode(sentences)
        folder.mkdir(parents=True, exist_ok=True)
        index.write_text(json.dumps([[len(window) for window in windows] for windows in encoded]))
        draft = stem.with_suffix(f".{os.getpid()}.npy")
        np.save(draft, np.concatenate([window for windows in encoded for window in windows]))
        draft.rename(values)
    lengths = json.loads(index.read_text())
    ends = np.cumsum([length for sentence in lengths for length in sentence])
    return regroup(np.split(np.asarray(np.load(values, mmap_mode="r")), ends[:-1]), lengths)
