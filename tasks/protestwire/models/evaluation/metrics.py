"""Scores of predictions against labels."""

from collections.abc import Sequence

from protestwire.models.evaluation.confusion import counts_by_article, measures
from protestwire.schema.labels import LabelledSentence, Prediction


def score(
    labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction]
) -> dict[str, float]:
    """Kind accuracy counts the events that were found and whose label has a kind."""
    _, event, macro = measures(counts_by_article(labelled, predictions).sum(axis=0))
    precision, recall, f1 = event
    scores = {
        "macro_f1": macro[-1],
        "event_precision": precision,
        "event_recall": recall,
        "event_f1": f1,
    }
    kinds_agree = [
        sentence.kind == prediction.kind
        for sentence, prediction in zip(labelled, predictions, strict=True)
        if sentence.kind and prediction.kind
    ]
    if kinds_agree:
        scores["kind_accuracy"] = sum(kinds_agree) / len(kinds_agree)
    return {name: round(float(value), 4) for name, value in scores.items()}
