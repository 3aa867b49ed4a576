"""Precision, recall and F1 from confusion counts, for one table of counts or thousands at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from protestwire.schema.labels import LabelledSentence, Prediction, group_by_article

# The last two axes are the label and the prediction, each in the order of CLASSES. Each sentence
# counts by its weight.
ConfusionCounts = NDArray[np.float64]
Values = NDArray[np.float64]

CLASSES = ("non_event", "event")
ROWS = (*CLASSES, "macro")
MEASURES = ("precision", "recall", "f1")


def counts_by_article(
    labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction]
) -> ConfusionCounts:
    pairs = list(zip(labelled, predictions, strict=True))
    articles = group_by_article(row.article for row in labelled)
    counts = np.zeros((len(articles), 2, 2))
    for article, indexes in enumerate(articles):
        for row, prediction in (pairs[index] for index in indexes):
            counts[article, int(row.is_event), int(prediction.is_event)] += row.weight
    return counts


def measures(counts: ConfusionCounts) -> Values:
    """The last two axes become ROWS and MEASURES. As in the thesis, 0 out of 0 is 0."""
    right = np.diagonal(counts, axis1=-2, axis2=-1)
    labelled, predicted = counts.sum(axis=-1), counts.sum(axis=-2)
    fractions = ((right, predicted), (right, labelled), (2 * right, labelled + predicted))
    classes = np.stack([part / np.where(whole, whole, 1) for part, whole in fractions], axis=-1)
    return np.concatenate([classes, classes.mean(axis=-2, keepdims=True)], axis=-2)


def kind_accuracy(
    labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction]
) -> float | None:
    """Over the events that were found and whose label has a kind."""
    pairs = zip(labelled, predictions, strict=True)
    judged = [(row.weight, row.kind == said.kind) for row, said in pairs if row.kind and said.kind]
    total = sum(weight for weight, _ in judged)
    return sum(weight for weight, is_right in judged if is_right) / total if judged else None


def macro_f1(counts: ConfusionCounts) -> Values:
    return measures(counts)[..., ROWS.index("macro"), MEASURES.index("f1")]
