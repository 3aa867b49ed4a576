"""A BERT under a sentence head. Batches are computed while later sentences are tokenised."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from protestwire.models import saved
from protestwire.models.encoders.base import Parts
from protestwire.models.fast.head import Head
from protestwire.models.network import device
from protestwire.models.network.padding import best_windows
from protestwire.models.recipe import Recipe
from protestwire.models.spec import SENTENCE_HEADS
from protestwire.models.tokens import Tokeniser

SENTENCES_AT_ONCE = 8_192
TOKENISED_AT_ONCE = 256

Array = NDArray[Any]
# Windows of token ids, by their number.
Batch = dict[int, list[int]]


class WindowReader(Protocol):
    device: str
    threads: int

    def shape(self, tokens: int) -> tuple[int, int]:
        """The rows and the length of a batch for windows of this many tokens."""

    def __call__(self, windows: list[list[int]]) -> Array:
        """A pooled vector for each window."""


def is_possible(recipe: Recipe) -> bool:
    return recipe.family == "bert" and recipe.head in SENTENCE_HEADS


class Int8Reader:
    device = "CPU, in 8 bits"
    # So that a batch stays in a core's own cache.
    BATCH_TOKENS = 384

    def __init__(self, encoder: Parts, head: Head) -> None:
        from protestwire.models.fast.graph import EncoderGraph

        self.threads = device.cores()
        self._graph = EncoderGraph(encoder)
        self._pool = head.pool

    def shape(self, tokens: int) -> tuple[int, int]:
        return max(self.BATCH_TOKENS // tokens, 1), tokens

    def __call__(self, windows: list[list[int]]) -> Array:
        return self._pool(self._graph(np.array(windows)))


class FastScorer:
    def __init__(self, encoder: Parts, head: Parts, recipe: Recipe, *, as_on_gpu: bool) -> None:
        self._tokeniser = Tokeniser(encoder.files[saved.TOKENISER].decode(), recipe.max_tokens)
        self._head = Head(recipe, head.weights)
        self.reader: WindowReader
        if as_on_gpu:
            from protestwire.models.fast.accelerated import AcceleratedReader

            self.reader = AcceleratedReader(encoder, head, recipe)
        else:
            self.reader = Int8Reader(encoder, self._head)
        self.device = self.reader.device

    def __call__(self, sentences: Sequence[str], articles: list[list[int]]) -> tuple[Array, Array]:
        starts = range(0, len(sentences), SENTENCES_AT_ONCE)
        parts = [self._score(sentences[at : at + SENTENCES_AT_ONCE]) for at in starts]
        events, kinds = map(np.concatenate, zip(*parts, strict=True))
        return events, kinds

    def _score(self, sentences: Sequence[str]) -> tuple[Array, Array]:
        by_sentence: list[list[list[int]]] = []
        pool = ThreadPoolExecutor(self.reader.threads)
        try:
            started = [
                (list(batch), pool.submit(self.reader, list(batch.values())))
                for batch in self._batches(self._windows(sentences, by_sentence))
            ]
            vectors = np.concatenate([result.result() for _, result in started])
        finally:
            pool.shutdown(cancel_futures=True)
        order = np.argsort(np.concatenate([numbers for numbers, _ in started]))
        events, kinds = self._head(vectors[order])
        chosen = best_windows(events, by_sentence)
        # A blank has only the opening and closing marks.
        is_blank = [len(windows[0]) <= 2 for windows in by_sentence]
        return np.where(is_blank, 0.0, events[chosen]), kinds[chosen]

    def _windows(
        self, sentences: Sequence[str], by_sentence: list[list[list[int]]]
    ) -> Iterator[list[int]]:
        for start in range(0, len(sentences), TOKENISED_AT_ONCE):
            for windows in self._tokeniser.windows(sentences[start : start + TOKENISED_AT_ONCE]):
                by_sentence.append(windows)
                yield from windows

    def _batches(self, windows: Iterator[list[int]]) -> Iterator[Batch]:
        """Each as soon as it is full."""
        filling: dict[int, Batch] = defaultdict(dict)
        for number, window in enumerate(windows):
            rows, length = self.reader.shape(len(window))
            filling[length][number] = window
            if len(filling[length]) >= rows:
                yield filling.pop(length)
        yield from filling.values()
