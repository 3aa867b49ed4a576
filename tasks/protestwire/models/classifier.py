"""Inference: sentences in, predictions out, in the same order."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from protestwire.models import classical, saved
from protestwire.models.encoders.base import Parts
from protestwire.models.features import Features
from protestwire.models.labels import (
    KINDS,
    Placed,
    Prediction,
    group_by_article,
    in_reading_order,
)
from protestwire.models.recipe import Recipe

Scores = tuple[NDArray[Any], NDArray[Any]]


class Scorer(Protocol):
    device: str

    def __call__(self, sentences: Sequence[str], articles: list[list[int]]) -> Scores:
        """Each sentence's probability of an event, and the index of its likeliest kind."""


class ClassicalScorer:
    device = "CPU"

    def __init__(self, features: Features, head: Parts) -> None:
        self.features = features
        self._predict = classical.restore(head)

    def __call__(self, sentences: Sequence[str], articles: list[list[int]]) -> Scores:
        probabilities, kinds = self._predict(self.features.matrix(sentences))
        return np.where([bool(text.strip()) for text in sentences], probabilities, 0.0), kinds


@dataclass(frozen=True)
class Classifier:
    scorer: Scorer
    threshold: float
    predicts_kind: bool
    version: str = "unsaved"
    uses_context: bool = False

    @classmethod
    def load(cls, folder: Path, cache: Path | None = None) -> "Classifier":
        """With `cache`, a frozen encoder's output is kept there for other models that share it."""
        manifest, encoder, head = saved.read(folder)
        recipe = Recipe.of_model(manifest.training)
        features = Features.unpack(encoder, recipe, cache)
        scorer = ClassicalScorer(features, head) if recipe.is_classical else _neural(features, head)
        decides = manifest.threshold, manifest.predicts_kind
        return cls(scorer, *decides, manifest.version, recipe.uses_context)

    @property
    def device(self) -> str:
        return self.scorer.device

    def predict(
        self, sentences: Sequence[str], articles: Sequence[Hashable] | None = None
    ) -> list[Prediction]:
        """`articles` names each sentence's article, for heads that read its neighbours."""
        return self._predict(sentences, group_by_article(articles or [None] * len(sentences)))

    def predict_labelled(self, labelled: Sequence[Placed]) -> list[Prediction]:
        return self._predict([row.text for row in labelled], in_reading_order(labelled))

    def _predict(self, sentences: Sequence[str], articles: list[list[int]]) -> list[Prediction]:
        if not sentences:
            return []
        return [
            self._decide(float(probability), KINDS[kind])
            for probability, kind in zip(*self.scorer(sentences, articles), strict=True)
        ]

    def _decide(self, probability: float, kind: str) -> Prediction:
        probability = round(probability, 4)
        is_event = probability >= self.threshold
        return Prediction(is_event, probability, kind if is_event and self.predicts_kind else None)


def _neural(features: Features, head: Parts) -> Scorer:
    # Imported here: TensorFlow takes seconds, and a process that has used it can't fork.
    from protestwire.models.backend import set_weights
    from protestwire.models.neural import NeuralScorer

    scorer = NeuralScorer(features)
    set_weights(scorer.network.own_variables(), head.weights)
    return scorer
