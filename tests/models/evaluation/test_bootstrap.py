import random

import numpy as np
import pytest
from sklearn.metrics import f1_score

from protestwire.errors import ProtestwireError
from protestwire.models.evaluation.bootstrap import (
    FEWEST_ARTICLES,
    macro_f1_interval,
    paired_difference,
)
from protestwire.schema.labels import LabelledSentence, Prediction


def corpus(articles=30, length=20):
    """Every fourth sentence is an event."""
    return [
        LabelledSentence(f"{article} {position}", position % 4 == 0, None, "test", str(article))
        for article in range(articles)
        for position in range(length)
    ]


def answers(labelled, wrong=()):
    decisions = (row.is_event != (index in wrong) for index, row in enumerate(labelled))
    return [Prediction(is_event, float(is_event), None) for is_event in decisions]


def noisy(labelled, errors, seed):
    return answers(labelled, set(random.Random(seed).sample(range(len(labelled)), errors)))


def test_identical_models_differ_by_nothing():
    labelled = corpus()
    predictions = noisy(labelled, 100, seed=1)
    result = paired_difference(labelled, predictions, predictions)
    assert (result.difference, result.low, result.high, result.articles) == (0, 0, 0, 30)


def test_a_clearly_better_model_is_above_zero_and_a_worse_one_below():
    labelled = corpus()
    good, poor = noisy(labelled, 30, seed=1), noisy(labelled, 150, seed=2)
    better, worse = paired_difference(labelled, good, poor), paired_difference(labelled, poor, good)
    assert 0 < better.low < better.difference < better.high
    assert worse.high < 0
    truth = [row.is_event for row in labelled]
    f1 = [f1_score(truth, [p.is_event for p in each], average="macro") for each in (good, poor)]
    assert better.difference == pytest.approx(f1[0] - f1[1]) == -worse.difference


def test_models_of_equal_skill_are_seldom_told_apart():
    labelled = corpus()
    results = [
        paired_difference(labelled, noisy(labelled, 60, seed), noisy(labelled, 62, -seed - 100))
        for seed in range(20)
    ]
    assert sum(result.low > 0 for result in results) <= 1


def test_errors_clustered_in_one_article_widen_the_interval():
    labelled = corpus()
    clustered = answers(labelled, range(20))
    spread = answers(labelled, {21 * article for article in range(20)})
    one, many = (paired_difference(labelled, answers(labelled), p) for p in (clustered, spread))
    assert one.difference == pytest.approx(many.difference)
    assert one.high - one.low > 2 * (many.high - many.low)
    assert one.low == 0 < many.low


def test_a_sentence_without_an_article_stands_alone():
    labelled = [LabelledSentence(row.text, row.is_event, None, "test") for row in corpus(1)]
    assert paired_difference(labelled, answers(labelled), answers(labelled)).articles == 20


def test_the_interval_is_that_of_drawing_articles_one_by_one():
    labelled = corpus()
    predictions = noisy(labelled, 90, seed=3)
    truth = np.array([row.is_event for row in labelled]).reshape(30, 20)
    said = np.array([prediction.is_event for prediction in predictions]).reshape(30, 20)
    scores = []
    for drawn in np.random.default_rng(1).integers(30, size=(4000, 30)):
        a, b = truth[drawn], said[drawn]
        scores.append(sum((x & y).sum() / (x.sum() + y.sum()) for x, y in ((a, b), (~a, ~b))))
    expected = np.percentile(scores, [2.5, 97.5])
    assert macro_f1_interval(labelled, predictions) == pytest.approx(expected, abs=0.005)


def test_the_interval_does_not_depend_on_the_order_of_rows():
    labelled = corpus()
    predictions = noisy(labelled, 90, seed=3)
    forward = macro_f1_interval(labelled, predictions)
    assert macro_f1_interval(labelled[::-1], predictions[::-1]) == forward


@pytest.mark.parametrize("articles", [1, FEWEST_ARTICLES - 1, FEWEST_ARTICLES])
def test_a_difference_says_whether_it_has_enough_articles(articles):
    labelled = corpus(articles)
    result = paired_difference(labelled, answers(labelled), answers(labelled, {0}))
    assert result.has_enough_articles == (articles == FEWEST_ARTICLES)


def test_no_sentences_are_refused():
    with pytest.raises(ProtestwireError, match="no labelled sentences"):
        paired_difference([], [], [])
