"""Inference: sentences in, predictions out, in the same order."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from protestwire.models import saved
from protestwire.models.encoders.base import Parts
from protestwire.models.fast import scorer as fast
from protestwire.models.fast.runtime import runtime_for
from protestwire.models.network.device import keep_keras_to, within_gpu_memory
from protestwire.models.recipe import Recipe
from protestwire.models.serving import Serving
from protestwire.schema.labels import KINDS, Placed, Prediction, group_by_article, in_reading_order
from protestwire.settings import Settings

if TYPE_CHECKING:
    from protestwire.models.network.features import Features

Scores = tuple[NDArray[Any], NDArray[Any]]
Engine = Literal["fastest", "keras"]


class Scorer(Protocol):
    device: str

    def __call__(self, sentences: Sequence[str], articles: list[list[int]]) -> Scores:
        """Each sentence's probability of an event, and the index of its likeliest kind."""


class ClassicalScorer:
    device = "CPU"

    def __init__(self, features: "Features", head: Parts) -> None:
        from protestwire.models.baselines import classical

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
    serving: Serving = field(default_factory=Serving)

    @classmethod
    def load(
        cls,
        folder: Path,
        cache: Path | None = None,
        *,
        screen: bool = True,
        device: str = "auto",
        engine: Engine = "fastest",
    ) -> "Classifier":
        """With `cache`, a frozen encoder's output is kept there for other models that share it.

        The engine `keras` is the network as trained.
        """
        manifest, encoder, head = saved.read(folder)
        manifest.require_extras()
        recipe = Recipe.of_model(manifest.training)
        serving = Serving.of(head)
        # Under a threshold that was lowered by hand, the screen would stop events.
        is_too_strict = serving.screen and serving.screen.cut >= manifest.threshold
        if is_too_strict or not screen:
            serving = replace(serving, screen=None)
        runtime = runtime_for(device) if engine == "fastest" and fast.is_possible(recipe) else None
        scorer: Scorer
        if runtime and (runtime.is_half_precision or serving.has_graph):
            scorer = fast.FastScorer(encoder, head, recipe, runtime)
        else:
            keep_keras_to(device, recipe)
            scorer = _as_trained(encoder, head, recipe, cache)
        decides = manifest.threshold, manifest.predicts_kind
        return cls(scorer, *decides, manifest.version, recipe.uses_context, serving)

    @classmethod
    def as_set(cls, folder: Path, settings: Settings) -> "Classifier":
        return cls.load(folder, screen=settings.uses_screen, device=settings.device)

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

    def _judge(self, sentences: Sequence[str], articles: list[list[int]]) -> list[Prediction]:
        with within_gpu_memory():
            probabilities, kinds = self.scorer(sentences, articles)
        if self.serving.calibration:
            probabilities = self.serving.calibration(probabilities)
        return predictions_of((probabilities, kinds), self.threshold, self.predicts_kind)

    def _predict(self, sentences: Sequence[str], articles: list[list[int]]) -> list[Prediction]:
        if not sentences:
            return []
        if not (screen := self.serving.screen):
            return self._judge(sentences, articles)
        chances = screen(sentences)
        predictions = [
            Prediction(False, round(float(p), 4), None, is_screened_out=True) for p in chances
        ]
        # Only models that read each sentence alone have a screen.
        if passed := np.flatnonzero(chances >= screen.cut).tolist():
            alone = [[index] for index in range(len(passed))]
            answers = self._judge([sentences[index] for index in passed], alone)
            for index, answer in zip(passed, answers, strict=True):
                predictions[index] = answer
        return predictions


def predictions_of(scores: Scores, threshold: float, predicts_kind: bool) -> list[Prediction]:
    predictions = []
    for exact, kind in zip(*scores, strict=True):
        probability = round(float(exact), 4)
        is_event = probability >= threshold
        has_kind = is_event and predicts_kind
        predictions.append(Prediction(is_event, probability, KINDS[kind] if has_kind else None))
    return predictions


def _as_trained(encoder: Parts, head: Parts, recipe: Recipe, cache: Path | None) -> Scorer:
    # Imported here: TensorFlow takes seconds, and a process that has used it can't fork.
    from protestwire.models.network.features import Features

    features = Features.unpack(encoder, recipe, cache)
    if recipe.is_classical:
        return ClassicalScorer(features, head)
    from protestwire.models.network.backend import set_weights
    from protestwire.models.network.neural import NeuralScorer

    scorer = NeuralScorer(features)
    set_weights(scorer.network.own_variables(), head.weights)
    return scorer
