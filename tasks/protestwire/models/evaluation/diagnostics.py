"""What the probabilities show beyond the decisions: ranking, calibration and the worst errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from protestwire.schema.labels import LabelledSentence, Prediction

BINS = 10

Scored = Sequence[tuple[LabelledSentence, Prediction]]


@dataclass(frozen=True)
class Curve:
    """From the lowest threshold to the highest."""

    precision: list[float]
    recall: list[float]
    average_precision: float


@dataclass(frozen=True)
class Bin:
    sentences: int
    mean_probability: float
    event_share: float
    weight: float


def precision_recall(scored: Scored) -> Curve | None:
    """None unless the labels have both classes."""
    truth = [row.is_event for row, _ in scored]
    if len(set(truth)) < 2:
        return None
    _, ranks = np.unique([-answer.probability for _, answer in scored], return_inverse=True)
    weights = np.array([row.weight for row, _ in scored])
    found = np.bincount(ranks, weights * truth).cumsum()
    precision, recall = found / np.bincount(ranks, weights).cumsum(), found / found[-1]
    average = float(np.diff(recall, prepend=0) @ precision)
    # Of the thresholds that share a recall, the first and the last draw the same line.
    is_corner = (np.diff(found, prepend=-1) > 0) | (np.diff(found, append=np.inf) > 0)
    precision, recall = precision[is_corner][::-1], recall[is_corner][::-1]
    return Curve([*precision.tolist(), 1.0], [*recall.tolist(), 0.0], average)


def calibration(scored: Scored) -> list[Bin]:
    """Bins of equal width, without the empty ones."""
    truth = np.array([row.is_event for row, _ in scored])
    probabilities = np.array([prediction.probability for _, prediction in scored])
    weights = np.array([row.weight for row, _ in scored])
    places = np.minimum((probabilities * BINS).astype(int), BINS - 1)
    return [
        Bin(
            int(inside.sum()),
            float(np.average(probabilities, weights=weights * inside)),
            float(np.average(truth, weights=weights * inside)),
            float(weights[inside].sum()),
        )
        for inside in (places == place for place in np.unique(places))
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The gap between probability and share of events, averaged over sentences."""
    gaps = sum(each.weight * abs(each.mean_probability - each.event_share) for each in bins)
    return gaps / sum(each.weight for each in bins)


def errors(scored: Scored, *, labelled_event: bool) -> Scored:
    """The sentences with this label that the model got wrong, those it was surest of first."""
    wrong = [pair for pair in scored if pair[0].is_event == labelled_event != pair[1].is_event]
    return sorted(wrong, key=lambda pair: pair[1].probability, reverse=not labelled_event)
