import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support

from protestwire.models.evaluation.bootstrap import macro_f1_interval
from protestwire.models.evaluation.confusion import MEASURES, ROWS
from protestwire.models.evaluation.figures import evaluate
from protestwire.models.evaluation.metrics import score
from protestwire.schema.labels import KINDS, LabelledSentence, Prediction


def scored(truth, said, **fields):
    """Labels and predictions from two strings of 0 and 1."""
    labelled = [
        LabelledSentence(f"Sentence {index}.", label == "1", None, "test", **fields)
        for index, label in enumerate(truth)
    ]
    return labelled, [Prediction(answer == "1", float(answer), None) for answer in said]


def joined(*parts):
    return [[item for part in parts for item in part[side]] for side in (0, 1)]


@pytest.mark.parametrize(
    ("answer", "baseline", "macro", "classes"),
    [
        ("0", "always_non_event", [0.37, 0.50, 0.42], [0.74, 1, 0.85, 0, 0, 0]),
        ("1", "always_event", [0.13, 0.50, 0.21], [0, 0, 0, 0.26, 1, 0.42]),
    ],
)
def test_table_4_1_of_the_thesis(answer, baseline, macro, classes):
    result = evaluate(*scored("0" * 320 + "1" * 116, answer * 436))
    values = [result.scores[row][measure].value for row in ROWS for measure in MEASURES]
    assert [round(value, 2) for value in values[6:]] == macro
    # The thesis prints 0.74 and 0.26 for 320/436 = 0.734 and 116/436 = 0.266.
    assert values[:6] == pytest.approx(classes, abs=0.007)
    assert [result.baselines[baseline][row][m] for row in ROWS for m in MEASURES] == values


KIND_OR_NONE = st.sampled_from([None, None, *KINDS])


@settings(max_examples=50)
@given(st.lists(st.tuples(KIND_OR_NONE, KIND_OR_NONE, st.none() | st.text("abc")), min_size=1))
def test_scores_agree_with_scikit_learn(rows):
    labelled = [LabelledSentence("", bool(kind), kind, "test", name) for kind, _, name in rows]
    predictions = [Prediction(bool(kind), 0.5, kind) for _, kind, _ in rows]
    result = evaluate(labelled, predictions)

    truth, said = ([bool(row[side]) for row in rows] for side in (0, 1))
    expected = precision_recall_fscore_support(truth, said, labels=[False, True], zero_division=0)
    for measure, values in zip(MEASURES, expected[:3], strict=True):
        found = [result.scores[row][measure].value for row in ROWS]
        assert found == pytest.approx([*values, values.mean()])
    brief = score(labelled, predictions)
    assert [brief["macro_f1"], *(brief[f"event_{measure}"] for measure in MEASURES)] == [
        round(float(value), 4) for value in (expected[2].mean(), *(v[1] for v in expected[:3]))
    ]

    if pairs := [row[:2] for row in rows if all(row[:2])]:
        precision, recall, f1, support = precision_recall_fscore_support(
            *zip(*pairs, strict=True), labels=list(result.kinds.scores), zero_division=0
        )
        for index, kind in enumerate(result.kinds.scores.values()):
            assert (kind.precision, kind.recall, kind.f1, kind.sentences) == pytest.approx(
                (precision[index], recall[index], f1[index], support[index])
            )
        assert round(result.kinds.accuracy, 4) == score(labelled, predictions)["kind_accuracy"]
    else:
        assert result.kinds is None
    json.dumps(result.as_json(), allow_nan=False)


def test_every_score_lies_inside_its_interval():
    pair = scored("1110000000" * 10, "1101000000" * 10)
    result = evaluate(*pair)
    assert all(e.low < e.value < e.high for row in result.scores.values() for e in row.values())
    assert (result.macro_f1.low, result.macro_f1.high) == macro_f1_interval(*pair)
    assert result.warnings == []


def test_too_few_articles_give_no_interval():
    result = evaluate(*scored("10" * 50, "11" * 50, article="only"))
    assert (result.articles, result.macro_f1.low, result.macro_f1.high) == (1, None, None)
    assert "Too few articles" in result.warnings[0]


def test_one_class_is_pointed_out():
    (warning,) = evaluate(*scored("1" * 20, "1" * 20)).warnings
    assert "Every sentence is labelled an event" in warning


def test_weights_count_in_scores_as_in_scikit_learn_and_not_in_numbers_of_sentences():
    truth, said = "110010" * 4, "101110" * 4
    labelled, predictions = scored(truth, said)
    weights = [0.01, 0.02, 0.005, 3, 0.01, 1] * 4
    weighted = [replace(row, weight=weight) for row, weight in zip(labelled, weights, strict=True)]
    result, plain = evaluate(weighted, predictions), evaluate(labelled, predictions)
    expected = precision_recall_fscore_support(list(truth), list(said), sample_weight=weights)
    found = [one.value for one in result.scores["event"].values()]
    assert found == pytest.approx([measure[1] for measure in expected[:3]])
    assert (result.confusion, result.events) == (plain.confusion, plain.events)
    assert result.is_weighted and not plain.is_weighted


def test_countries_count_alike_in_the_average_whatever_their_size():
    labelled, predictions = joined(
        scored("10" * 50, "10" * 50, country="India"),
        scored("1100", "1010", country="China"),
        scored("111", "110", country="Chile"),
        scored("10", "01"),
    )
    breakdown = evaluate(labelled, predictions).breakdowns["country"]
    india, china, chile, unnamed = breakdown.groups
    assert (india.name, india.macro_f1.low, india.event_f1) == ("India", 1, 1)
    assert (china.macro_f1.value, china.macro_f1.low) == (0.5, None)
    assert (chile.macro_f1, chile.accuracy) == (None, pytest.approx(2 / 3))
    assert (unnamed.name, unnamed.macro_f1.value) == (None, 0)
    assert (breakdown.averaged_groups, breakdown.average_macro_f1) == (2, 0.75)
    assert breakdown.average_event_f1 == 0.75


def test_the_breakdown_is_by_whatever_the_labels_have():
    labelled, predictions = scored("10", "10")
    assert evaluate(labelled, predictions).breakdowns == {}
    labelled = [replace(row, source="Wire", country="Peru") for row in labelled]
    assert list(evaluate(labelled, predictions).breakdowns) == ["source", "country"]
    assert list(evaluate(labelled, predictions, by=["country"]).breakdowns) == ["country"]
