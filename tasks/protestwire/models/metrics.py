"""Scores of predictions against labels."""

from collections.abc import Sequence

from sklearn.metrics import precision_recall_fscore_support

from protestwire.models.labels import LabelledSentence, Prediction


def score(
    labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction]
) -> dict[str, float]:
    """Kind accuracy counts the events that were found and whose label has a kind."""
    precision, recall, f1, _ = precision_recall_fscore_support(
        [sentence.is_event for sentence in labelled],
        [prediction.is_event for prediction in predictions],
        labels=[False, True],
        zero_division=0,
    )
    scores = {
        "macro_f1": f1.mean(),
        "event_precision": precision[1],
        "event_recall": recall[1],
        "event_f1": f1[1],
    }
    kinds_agree = [
        sentence.kind == prediction.kind
        for sentence, prediction in zip(labelled, predictions, strict=True)
        if sentence.kind and prediction.kind
    ]
    if kinds_agree:
        scores["kind_accuracy"] = sum(kinds_agree) / len(kinds_agree)
    return {name: round(float(value), 4) for name, value in scores.items()}
