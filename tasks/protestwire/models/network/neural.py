"""Prediction with a Keras network."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protestwire.models.network.backend import BATCH_TOKENS, DEVICE
from protestwire.models.network.composition import Network
from protestwire.models.network.features import Features
from protestwire.models.network.padding import batches_by_length, best_windows
from protestwire.models.network.sequences import Passage, passages, stack
from protestwire.schema.labels import KINDS

STEPS_AT_ONCE = 512

Array = NDArray[Any]


class NeuralScorer:
    device = DEVICE

    def __init__(self, features: Features) -> None:
        self.features = features
        self.recipe = features.recipe
        self.network = Network(self.recipe, features.encoder)

    def __call__(self, sentences: Sequence[str], articles: list[list[int]]) -> tuple[Array, Array]:
        by_sentence, is_blank = self._read(sentences)
        if self.recipe.uses_context:
            # The padding comes last, where its index of -1 finds it.
            padding, _ = self._read([self.features.encoder.padding_sentence])
            vectors = np.stack([windows.mean(axis=0) for windows in by_sentence + padding])
            events, kinds = self._judge(vectors, passages(articles, self.recipe.sequencing))
            chosen = np.arange(len(sentences))
        else:
            vectors = np.concatenate(by_sentence)
            events, kinds = self._judge(vectors, passages([range(len(vectors))], "sentence"))
            chosen = best_windows(events, by_sentence)
        return np.where(is_blank, 0.0, events[chosen]), kinds[chosen].argmax(axis=1)

    def _read(self, sentences: Sequence[str]) -> tuple[list[Array], list[bool]]:
        """For each sentence, a vector for each of its windows, and whether it has no tokens."""
        reader = self.network.reader
        by_sentence: list[Array] = []
        is_blank = []
        for chunk in self.features.in_chunks(sentences):
            windows = [window for sentence in chunk for window in sentence]
            vectors = np.zeros((len(windows), reader.output.shape[-1]), np.float32)
            for batch in batches_by_length(windows, BATCH_TOKENS):
                inputs = self.network.pad([windows[index] for index in batch])
                vectors[batch] = reader.predict_on_batch(inputs)
            by_sentence += np.split(vectors, np.cumsum(list(map(len, chunk)))[:-1])
            is_blank += [not sentence[0].shape[0] for sentence in chunk]
        return by_sentence, is_blank

    def _judge(self, vectors: Array, judged: list[Passage]) -> tuple[Array, Array]:
        """Where several passages judge a sentence, they vote with their probabilities."""
        votes = np.zeros(len(vectors))
        events, kinds = np.zeros(len(vectors)), np.zeros((len(vectors), len(KINDS)))
        for length, group in groupby(sorted(judged, key=_length), _length):
            alike, size = list(group), max(STEPS_AT_ONCE // length, 1)
            for start in range(0, len(alike), size):
                batch = stack(alike[start : start + size])
                inputs = {name: batch[name] for name in ("order", "is_step")}
                outputs = self.network.judge.predict_on_batch(
                    {"vectors": vectors[batch["sentences"]], **inputs}
                )
                counted = batch["is_judged"]
                owners = batch["sentences"][batch["order"]][counted]
                np.add.at(votes, owners, 1)
                np.add.at(events, owners, outputs["event"][counted][:, 0])
                np.add.at(kinds, owners, outputs["kind"][counted])
        return events / np.maximum(votes, 1), kinds


def _length(passage: Passage) -> int:
    return len(passage.members)
