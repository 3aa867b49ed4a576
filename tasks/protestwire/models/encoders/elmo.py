"""ELMo as a frozen encoder: every layer of a bidirectional language model, for each word."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Self

import numpy as np

from protestwire.errors import ProtestwireError
from protestwire.models.encoders import elmo_consent
from protestwire.models.encoders.base import Encoder, Parts, Window
from protestwire.models.encoders.elmo_bilm import BiLM, steps_for
from protestwire.models.encoders.elmo_files import read_allenai
from protestwire.models.encoders.elmo_hub import GRAPH_FILES, HubModule

# At the official size the widest character filter makes 180 kB for each token of a batch.
BATCH_TOKENS = 2048

Words = tuple[bytes, ...]


class ElmoEncoder(Encoder):
    padding_sentence = "PADDING"
    is_worth_caching = True

    def __init__(self, model: BiLM | HubModule, max_tokens: int) -> None:
        self._model = model
        self.max_tokens = max_tokens
        self.token_shape = model.token_shape

    @classmethod
    def prepare(cls, source: str, max_tokens: int, training_sentences: Sequence[str]) -> Self:
        return cls(_open(source), max_tokens)

    @classmethod
    def restore(cls, parts: Parts, max_tokens: int) -> Self:
        model = HubModule if parts.config["format"] == HubModule.FORMAT else BiLM
        return cls(model.restore(parts), max_tokens)

    def parts(self) -> Parts:
        return self._model.parts()

    def encode(self, sentences: Sequence[str]) -> list[list[Window]]:
        cut = [word_windows(sentence, self.max_tokens) for sentence in sentences]
        # Once each: "PADDING" and reprinted sentences come again and again.
        distinct = sorted({window for windows in cut for window in windows if window})
        encoded: dict[Words, Window] = {(): np.zeros((0, *self.token_shape), np.float32)}
        for batch in _batches(distinct):
            for window, layers in zip(batch, self._model.layers(batch), strict=True):
                encoded[window] = layers[: len(window)].copy()
        return [[encoded[window] for window in windows] for windows in cut]


def word_windows(sentence: str, max_tokens: int) -> list[Words]:
    """Split at white space, as the thesis does, into overlapping windows. ELMo reads bytes."""
    text = unicodedata.normalize("NFC", sentence)
    words = tuple(word.encode(errors="replace") for word in text.split())
    overlap = max_tokens // 4
    starts = range(0, max(len(words) - overlap, 1), max_tokens - overlap)
    return [words[start : start + max_tokens] for start in starts]


def _batches(windows: Iterable[Words]) -> Iterator[list[Words]]:
    for steps, alike in groupby(sorted(windows, key=steps_for), steps_for):
        while batch := list(islice(alike, max(BATCH_TOKENS // steps, 1))):
            yield batch


def _open(source: str) -> BiLM | HubModule:
    if "://" in source:
        elmo_consent.require(source)
        return HubModule.download(source)
    path = Path(source).expanduser()
    try:
        if not source or not path.exists():
            raise ProtestwireError(
                f"There is no ELMo at '{source}'. Give a TensorFlow Hub address, a SavedModel "
                "folder, or a folder with AllenAI's options and weights."
            )
        if path.name in GRAPH_FILES:
            return HubModule.read(path.parent, source)
        if any((path / name).exists() for name in GRAPH_FILES):
            return HubModule.read(path, source)
        return BiLM(*read_allenai(path))
    except OSError as error:
        raise ProtestwireError(
            f"Cannot read ELMo from {source} ({error}). Check the files and their permissions."
        ) from error
