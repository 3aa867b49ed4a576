"""A BERT under a sentence head, without Keras."""

from collections.abc import Iterator, Sequence

import numpy as np

from protestwire.models import saved
from protestwire.models.encoders.base import Parts
from protestwire.models.fast.batching import BatchedEncoder
from protestwire.models.fast.builder import Array
from protestwire.models.fast.head import Head
from protestwire.models.fast.runtime import ON_CPU, Runtime
from protestwire.models.network.padding import best_windows
from protestwire.models.network.sentence_heads import SENTENCE_HEADS
from protestwire.models.recipe import Recipe
from protestwire.models.tokens import Tokeniser

SENTENCES_AT_ONCE = 8_192
TOKENISED_AT_ONCE = 256


def is_possible(recipe: Recipe) -> bool:
    return recipe.family == "bert" and recipe.head in SENTENCE_HEADS


class FastScorer:
    def __init__(
        self, encoder: Parts, head: Parts, recipe: Recipe, runtime: Runtime = ON_CPU
    ) -> None:
        self._tokeniser = Tokeniser(encoder.files[saved.TOKENISER].decode(), recipe.max_tokens)
        self._head = Head(recipe, head.weights)
        self.encoder = BatchedEncoder(encoder, runtime)
        self.device = runtime.name

    def __call__(self, sentences: Sequence[str], articles: list[list[int]]) -> tuple[Array, Array]:
        starts = range(0, len(sentences), SENTENCES_AT_ONCE)
        parts = [self._score(sentences[at : at + SENTENCES_AT_ONCE]) for at in starts]
        events, kinds = map(np.concatenate, zip(*parts, strict=True))
        return events, kinds

    def _score(self, sentences: Sequence[str]) -> tuple[Array, Array]:
        by_sentence: list[list[list[int]]] = []
        vectors = self.encoder(self._windows(sentences, by_sentence), self._head.pool)
        events, kinds = self._head(np.array(vectors))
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
