import lxml.html
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, precision_recall_curve

from protestwire.models.evaluation import diagnostics
from protestwire.models.evaluation.figures import evaluate
from protestwire.reports.evaluation import EvaluationReport
from protestwire.reports.page import LONGEST_SENTENCE, MOST_ERRORS, render
from protestwire.schema.labels import LabelledSentence, Prediction

MARKUP = '</td></svg><script>alert(1)</script><img src="x.png"> {{ 7 * 7 }} $\\frac$ &amp;'


def scored(*rows, name=None):
    return [
        (
            LabelledSentence(text, bool(label), None, "test", name, source=name, country=name),
            Prediction(probability >= 0.5, probability, None),
        )
        for text, label, probability in rows
    ]


def page(pairs, name="model"):
    labelled, predictions = zip(*pairs, strict=True)
    report = EvaluationReport(name, labelled, predictions, evaluate(labelled, predictions))
    return lxml.html.fromstring(render(report, name).encode())


def test_users_text_stays_text_and_nothing_is_fetched():
    pairs = scored((MARKUP, 1, 0.1), (MARKUP + "\x00\ud800", 0, 0.9), name=MARKUP)
    tree = page(pairs, MARKUP)
    assert len(tree.xpath("//svg")) == 2
    assert not tree.xpath("//script | //img | //link | //*[@src]")
    assert all(link.startswith("#") for link in tree.xpath("//@*[contains(name(), 'href')]"))
    assert tree.xpath("//td/bdi/text()") == [MARKUP + "\ufffd\ufffd", MARKUP]


def test_the_surest_errors_of_each_sort_come_first():
    alarms = [(f"alarm {number}", 0, number / 100) for number in range(40, 100)]
    tree = page(scored(*alarms, ("near", 1, 0.4), ("far" * 999, 1, 0.1), ("found", 1, 0.9)))
    false_alarms, misses = (t.xpath(".//td/bdi/text()") for t in tree.find_class("errors"))
    assert false_alarms == [f"alarm {99 - rank}" for rank in range(MOST_ERRORS)]
    assert [len(text) for text in misses] == [LONGEST_SENTENCE, len("near")]
    assert "called an event: 50." in tree.text_content()


def test_labels_of_one_class_give_a_warning_and_no_curve():
    tree = page(scored(("Dry.", 0, 0.0)))
    assert len(tree.xpath("//svg")) == 1
    assert "No sentence is labelled an event" in tree.text_content()


def test_calibration_and_curve_against_a_worked_example():
    pairs = scored(("", 0, 0.0), ("", 1, 0.08), ("", 0, 0.9), ("", 1, 1.0))
    bins = diagnostics.calibration(pairs)
    assert bins == [diagnostics.Bin(2, 0.04, 0.5, 2), diagnostics.Bin(2, 0.95, 0.5, 2)]
    assert diagnostics.calibration_error(bins) == pytest.approx(0.455)
    assert diagnostics.precision_recall(pairs).average_precision == pytest.approx((1 + 2 / 3) / 2)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 8).map(lambda n: n / 8)), min_size=2))
def test_the_curve_is_scikit_learns(rows):
    truth, probabilities = zip(*rows, strict=True)
    assume(len(set(truth)) == 2)
    curve = diagnostics.precision_recall(scored(*(("", *row) for row in rows)))
    precision, recall, _ = precision_recall_curve(truth, probabilities, drop_intermediate=True)
    assert curve.precision == pytest.approx(precision)
    assert curve.recall == pytest.approx(recall)
    assert curve.average_precision == pytest.approx(average_precision_score(truth, probabilities))
