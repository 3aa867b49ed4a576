"""The design and the arithmetic, without a database."""

import math
import statistics
import warnings
from collections import Counter
from dataclasses import replace
from datetime import date
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.validated_counts import ALL, Scenario, simulate
from protestwire.estimation import design
from protestwire.estimation.design import Turn
from protestwire.estimation.difference import Stratum, Z, estimate
from protestwire.estimation.sharing import CheckedEvent, FoundEvent, checked_shares

DAY = date(2021, 3, 8)


@given(st.dictionaries(st.sampled_from(list(design.STRATA)), st.integers(1, 60), min_size=1))
def test_every_beginning_of_a_queue_soon_has_two_of_each_stratum(sizes):
    whole = design.order(sizes, 1_000)
    assert Counter(whole) == sizes
    assert design.order(sizes, 17) == whole[:17]
    start = Counter(whole[: 2 * len(sizes)])
    assert all(start[name] >= min(2, size) for name, size in sizes.items())


@pytest.mark.parametrize(
    ("turns", "counting"),
    [
        ("xxxee..e", 5),
        ("xxxxxxxxxxxx.e", 12),
        ("xxxxxsxxxxx..", 11),
        ("xxxxxxxxxxsxsxsxsx", 12),
        ("sx", 0),
    ],
)
def test_only_a_nearly_whole_beginning_of_the_queue_counts(turns, counting):
    """x is checked in the queue, e elsewhere, and s skipped."""
    queue = [Turn(str(n), "sure", one in "xe", one in "xs") for n, one in enumerate(turns)]
    assert len(design.counted(queue)) == counting


def test_an_events_shares_add_up_to_one_whichever_articles_are_checked():
    """The coder found it in a and b, and again in c. It misplaced it in d, and missed it in e."""
    found = {
        **{key: [FoundEvent("one", "KE", DAY)] for key in "ab"},
        "c": [FoundEvent("again", "KE", DAY)],
        "d": [FoundEvent("misplaced", "NG", DAY)],
    }
    for checked in chain(*(combinations("abcde", size) for size in range(1, 6))):
        checks = {key: [CheckedEvent("one", "KE", DAY, key, {*"abc", key})] for key in checked}
        shares = checked_shares(checks, found)
        assert {key: sum(shares[key].values()) for key in checked} == {
            key: 1 / 3 if key in "abc" else 0 for key in checked
        }


def test_the_arithmetic_is_that_of_ppi_python():
    """PPI with lam=1 is the difference estimator. It takes each stratum as endless, though."""
    with warnings.catch_warnings():  # Importing it silences all.
        from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    chance = np.random.default_rng(7)
    raw, pairs, count, variance = 0, {}, 0, 0
    labeled, weights, frame = [], [], []
    for name, size, n in (("sure", 900, 60), ("doubtful", 400, 80), ("unlikely", 3_000, 150)):
        found = chance.choice([0.5, 1, 2], size) * (name != "unlikely")
        true = np.abs(found[:n] + chance.choice([-1, 0, 0, 0, 0.5, 1], n))
        raw += found.sum()
        pairs[Stratum(1, name, size, n)] = [
            pair for pair in zip(found[:n], true, strict=True) if any(pair)
        ]
        # With the frame's own mean, of which there is no doubt.
        low, high = ppi_mean_ci(true, found[:n], np.full(size, found.mean()), alpha=0.05, lam=1)
        count += size * (low + high).item() / 2
        finite = (1 - n / size) * n / (n - 1)
        variance += finite * (size * (high - low).item() / 2 / Z) ** 2
        labeled += zip(true, found[:n], strict=True)
        weights += [size / n] * n
        frame += list(found)

    ours = estimate(raw, pairs, list(pairs), raw)
    margin = Z * math.sqrt(variance)
    assert (ours.low, ours.count, ours.high) == pytest.approx(
        (count - margin, count, count + margin)
    )
    assert ours.standard_error == pytest.approx(math.sqrt(variance))
    mean = ppi_mean_pointestimate(*np.array(labeled).T, np.array(frame), lam=1, w=np.array(weights))
    assert ours.count == pytest.approx(len(frame) * mean.item())


def test_no_errors_and_few_articles_never_give_a_narrow_interval():
    sure, unlikely = Stratum(1, "sure", 1_000, 100), Stratum(1, "unlikely", 50_000, 100)
    whole = estimate(1_000, {sure: [(1, 1)] * 100}, [sure, unlikely], 1_000)
    assert (whole.count, whole.standard_error) == (1_000, 0)
    assert (whole.low, whole.high) == pytest.approx((981, 1_979), abs=1)

    unlikely = replace(unlikely, checked=unlikely.size)
    small = estimate(100, {sure: [(1, 1)] * 10}, [sure, unlikely], 1_000)
    assert (small.low, small.high) == pytest.approx((81, 119), abs=1)
    assert estimate(100, {sure: [(1, 1)] * 9}, [sure, unlikely], 1_000) is None


def test_intervals_cover_the_truth_and_halve_as_foretold():
    scenario = Scenario(articles=8_000, events=800, checked=300)
    trials = simulate(scenario, archives=4, samples=100)
    assert 0.93 <= statistics.fmean(trial.covers for trial in chain(*trials.values())) <= 0.97
    for some in trials.values():
        assert statistics.fmean(trial.covers for trial in some) >= 0.92
        assert abs(some[0].raw / some[0].truth - 1) > 0.1
        assert statistics.fmean(t.estimate.count / t.truth for t in some) == pytest.approx(1, 0.06)

    def width(some):
        return statistics.fmean(trial.estimate.high - trial.estimate.low for trial in some)

    more = round(statistics.fmean(trial.estimate.articles_to_halve for trial in trials[ALL]))
    longer = simulate(replace(scenario, checked=scenario.checked + more), archives=1, samples=20)
    assert width(longer[ALL]) / width(trials[ALL]) == pytest.approx(0.5, abs=0.05)


def test_a_count_is_never_below_what_the_checkers_saw():
    """One article with many false events, times its weight, would take away true ones too."""
    stratum = Stratum(1, "doubtful", size=40, checked=10)
    found = estimate(30, {stratum: [(1, 1)] * 9 + [(8, 1)]}, [stratum], 30)
    assert found.count == found.low == 10 < found.high
