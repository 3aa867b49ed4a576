from protestwire.models.evaluation.metrics import score
from protestwire.schema.labels import LabelledSentence, Prediction


def test_scores_against_a_worked_example():
    truth = ["group_clash", "demonstration", "demonstration", None, None, None, None]
    guess = ["group_clash", "group_clash", None, "demonstration", "demonstration", None, None]
    scores = score(
        [LabelledSentence("", kind is not None, kind, "test") for kind in truth],
        [Prediction(kind is not None, 0.5, kind) for kind in guess],
    )
    assert scores == {
        "macro_f1": 0.5714,
        "event_precision": 0.5,
        "event_recall": 0.6667,
        "event_f1": 0.5714,
        "kind_accuracy": 0.5,
    }
