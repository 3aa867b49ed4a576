"""All the figures that `protestwire evaluate` reports about one set of predictions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from protestwire.errors import ProtestwireError
from protestwire.models.evaluation.bootstrap import (
    FEWEST_ARTICLES,
    RESAMPLES,
    SEED,
    interval,
    resample,
)
from protestwire.models.evaluation.breakdown import (
    Breakdown,
    ScoreInterval,
    break_down,
    fields_present,
)
from protestwire.models.evaluation.confusion import (
    MEASURES,
    ROWS,
    ConfusionCounts,
    counts_by_article,
    kind_accuracy,
    measures,
)
from protestwire.schema.labels import KINDS, LabelledSentence, Prediction


@dataclass(frozen=True)
class KindScore:
    sentences: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Kinds:
    """Over the events that were found and whose label has a kind, as in `metrics.score`."""

    sentences: int
    accuracy: float
    scores: dict[str, KindScore]


@dataclass(frozen=True)
class Evaluation:
    """`scores` and each of `baselines` are keyed by ROWS, then by MEASURES.

    Numbers of sentences are plain, and scores weighted. `seen_sentences` are not among them.
    """

    sentences: int
    events: int
    articles: int
    seen_sentences: int
    is_weighted: bool
    confusion: dict[str, int]
    scores: dict[str, dict[str, ScoreInterval]]
    baselines: dict[str, dict[str, dict[str, float]]]
    kinds: Kinds | None
    breakdowns: dict[str, Breakdown]

    @property
    def macro_f1(self) -> ScoreInterval:
        return self.scores["macro"]["f1"]

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.articles < FEWEST_ARTICLES:
            warnings.append(
                f"Too few articles for an interval to mean anything ({self.articles}; it takes "
                f"{FEWEST_ARTICLES}), so none is given. Label more articles."
            )
        if self.events in (0, self.sentences):
            warnings.append(
                f"{'Every' if self.events else 'No'} sentence is labelled an event. The missing "
                "class scores 0, so macro averages cannot pass 0.5. Label both classes."
            )
        return warnings

    def as_json(self) -> dict[str, Any]:
        """Plain values only. The layout is in docs/training.md."""
        bootstrap = {"level": 0.95, "resamples": RESAMPLES, "seed": SEED}
        return asdict(self) | {"bootstrap": bootstrap, "warnings": self.warnings}


def evaluate(
    labelled: Sequence[LabelledSentence],
    predictions: Sequence[Prediction],
    *,
    by: Sequence[str] | None = None,
    seen_sentences: int = 0,
) -> Evaluation:
    """`by` names the fields to break down by; None takes those that the labels have."""
    if not labelled:
        raise ProtestwireError("There are no labelled sentences to score.")
    by_article = counts_by_article(labelled, predictions)
    pairs = zip(labelled, predictions, strict=True)
    cells = Counter(2 * row.is_event + said.is_event for row, said in pairs)
    names = ("true_negatives", "false_positives", "false_negatives", "true_positives")
    others, events = by_article.sum(axis=(0, 2)).tolist()
    return Evaluation(
        sentences=len(labelled),
        events=sum(row.is_event for row in labelled),
        articles=len(by_article),
        seen_sentences=seen_sentences,
        is_weighted=any(row.weight != 1 for row in labelled),
        confusion={name: cells[cell] for cell, name in enumerate(names)},
        scores=_scores(by_article),
        baselines={
            "always_non_event": _baseline(np.array([[others, 0], [events, 0]])),
            "always_event": _baseline(np.array([[0, others], [0, events]])),
        },
        kinds=_kinds(labelled, predictions),
        breakdowns={
            field: break_down(labelled, predictions, field)
            for field in (fields_present(labelled) if by is None else by)
        },
    )


def _scores(by_article: ConfusionCounts) -> dict[str, dict[str, ScoreInterval]]:
    layers = [measures(by_article.sum(axis=0))]
    if len(by_article) >= FEWEST_ARTICLES:
        layers.extend(interval(measures(resample(by_article))))
    return {
        row: {measure: ScoreInterval(*cell) for measure, cell in zip(MEASURES, cells, strict=True)}
        for row, cells in zip(ROWS, np.stack(layers, axis=-1).tolist(), strict=True)
    }


def _baseline(counts: ConfusionCounts) -> dict[str, dict[str, float]]:
    return {
        row: dict(zip(MEASURES, values, strict=True))
        for row, values in zip(ROWS, measures(counts).tolist(), strict=True)
    }


def _kinds(labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction]) -> Kinds | None:
    if (accuracy := kind_accuracy(labelled, predictions)) is None:
        return None
    judged = [
        (row.kind, prediction.kind, row.weight)
        for row, prediction in zip(labelled, predictions, strict=True)
        if row.kind and prediction.kind
    ]
    scores = {}
    for kind in KINDS:
        right = sum(weight for label, answer, weight in judged if label == answer == kind)
        given = [weight for label, _, weight in judged if label == kind]
        answered = sum(weight for _, answer, weight in judged if answer == kind)
        if given or answered:
            precision, recall = right / (answered or 1), right / (sum(given) or 1)
            f1 = 2 * right / (sum(given) + answered)
            scores[kind] = KindScore(len(given), precision, recall, f1)
    return Kinds(len(judged), accuracy, scores)
