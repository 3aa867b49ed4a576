import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from protestwire.models.evaluation.estimates import SAMPLE, kappa, lacking, precision_and_recall

SIZES = {"found": 2_000, "passing": 600, "negative": 7_000, "screened": 30_000}
EVENTS = {"found": 1_500, "passing": 300, "negative": 280, "screened": 120}


def test_strata_are_weighted_by_their_size():
    tally = {"found": (20, 15), "passing": (10, 5), "negative": (100, 4), "screened": (250, 1)}
    precision, recall = precision_and_recall(SIZES, tally, ["found"])
    assert (precision.value, recall.value) == pytest.approx((0.75, 1_500 / 2_200))
    precision, recall = precision_and_recall(SIZES, tally, ["found", "passing"])
    assert (precision.value, recall.value) == pytest.approx((1_800 / 2_600, 1_800 / 2_200))


@pytest.mark.slow
@pytest.mark.parametrize("labelled", [200, 1_000])
def test_the_intervals_hold_the_truth_about_as_often_as_they_say(labelled):
    generator, trials, held = np.random.default_rng(1), 150, np.zeros(2)
    for _ in range(trials):
        tally = {}
        for name, size in SIZES.items():
            drawn = labelled * SAMPLE[name] // sum(SAMPLE.values())
            tally[name] = drawn, generator.hypergeometric(EVENTS[name], size - EVENTS[name], drawn)
        estimates = precision_and_recall(SIZES, tally, ["found"])
        truths = zip(estimates, (0.75, 1_500 / 2_200), strict=True)
        held += [one.low <= truth <= one.high for one, truth in truths]
    assert min(held) / trials >= 0.9


def test_the_interval_covers_either_answer_to_skipped_sentences():
    """Here the hard ones are the model's mistakes, and most of those were skipped."""
    tally = {"found": (160, 150), "passing": (80, 40), "negative": (232, 2), "screened": (279, 0)}
    skipped = {"found": 40, "negative": 8, "screened": 1}
    plain = precision_and_recall(SIZES, tally, ["found"])
    covering = precision_and_recall(SIZES, tally, ["found"], skipped)
    for one, other, truth in zip(plain, covering, (0.75, 1_500 / 2_200), strict=True):
        assert other.low < truth < one.low and other.high >= one.value == other.value

    whole = {"found": 4, "screened": 9}, {"found": (3, 2), "screened": (7, 1)}, ["found"]
    precision, recall = precision_and_recall(*whole, {"found": 1, "screened": 2})
    assert (precision.low, precision.high, recall.low, recall.high) == (0.5, 0.75, 0.4, 0.75)


def test_a_population_that_is_labelled_whole_leaves_no_doubt():
    sizes, tally = {"found": 4, "screened": 9}, {"found": (4, 3), "screened": (9, 1)}
    for estimate in precision_and_recall(sizes, tally, ["found"]):
        assert estimate.low == estimate.value == estimate.high == 0.75
    assert precision_and_recall({"screened": 9}, {"screened": (9, 0)}, ["found"]) == (None, None)
    assert lacking(sizes, tally) == [] and lacking(sizes, {"found": (4, 3)}) == ["screened"]


def test_kappa_agrees_with_scikit_learn():
    first, second = np.random.default_rng(0).random((2, 40)) < [[0.3], [0.6]]
    ours = kappa(40, sum(first == second), sum(first), sum(second))
    assert ours == pytest.approx(cohen_kappa_score(first, second))
    assert kappa(5, 5, 0, 0) is None
