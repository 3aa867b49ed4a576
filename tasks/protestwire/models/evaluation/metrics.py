"""Scores of predictions against labels."""

from collections.abc import Sequence

from protestwire.models.evaluation.confusion import counts_by_article, kind_accuracy, measures
from protestwire.schema.labels import LabelledSentence, Prediction


def score(
    labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction]
) -> dict[str, float]:
    _, event, macro = measures(counts_by_article(labelled, predictions).sum(axis=0))
    precision, recall, f1 = event
    scores = {
        "macro_f1": macro[-1],
        "event_precision": precision,
        "event_recall": recall,
        "event_f1": f1,
    }
    if (accuracy := kind_accuracy(labelled, predictions)) is not None:
        scores["kind_accuracy"] = accuracy
    return {name: round(float(value), 4) for name, value in scores.items()}
