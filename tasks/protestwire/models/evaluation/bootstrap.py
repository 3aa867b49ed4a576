"""95% intervals by resampling whole articles, since the errors within one go together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from protestwire.errors import ProtestwireError
from protestwire.models.evaluation.confusion import (
    Values,
    counts_by_article,
    macro_f1,
)
from protestwire.schema.labels import LabelledSentence, Prediction

RESAMPLES = 2_000
SEED = 0
# With fewer, the resamples repeat each other and the interval comes out far too narrow.
FEWEST_ARTICLES = 10

Number = TypeVar("Number", np.int64, np.float64)


@dataclass(frozen=True)
class Difference:
    """In macro F1. `low` and `high` mean little unless `has_enough_articles`."""

    difference: float
    low: float
    high: float
    articles: int

    @property
    def has_enough_articles(self) -> bool:
        return self.articles >= FEWEST_ARTICLES


def resample(by_article: NDArray[Number], seed: int = SEED) -> NDArray[Number]:
    """The summed counts of RESAMPLES draws, with replacement, of as many articles as there are."""
    articles = len(by_article)
    if not articles:
        raise ProtestwireError("There are no labelled sentences to score.")
    # Articles with equal counts are interchangeable. Drawing how many of each sort keeps this
    # quick for a million articles, and makes the result independent of their order.
    sorts, frequency = np.unique(by_article, axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(articles, frequency / articles, RESAMPLES)
    return np.tensordot(drawn, sorts, axes=1)


def interval(resampled: Values) -> Values:
    """The first axis becomes (low, high)."""
    return np.percentile(resampled, [2.5, 97.5], axis=0)


def macro_f1_interval(
    labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction], seed: int = SEED
) -> tuple[float, float]:
    """Means little with fewer than FEWEST_ARTICLES."""
    low, high = interval(macro_f1(resample(counts_by_article(labelled, predictions), seed)))
    return float(low), float(high)


def paired_difference(
    labelled: Sequence[LabelledSentence],
    candidate_predictions: Sequence[Prediction],
    current_predictions: Sequence[Prediction],
    seed: int = SEED,
) -> Difference:
    """The candidate's macro F1 less the current model's, both scored on the same resamples."""
    both = (candidate_predictions, current_predictions)
    by_article = np.stack([counts_by_article(labelled, answers) for answers in both], axis=1)
    resampled = macro_f1(resample(by_article, seed))
    low, high = interval(resampled[:, 0] - resampled[:, 1])
    candidate, current = macro_f1(by_article.sum(axis=0))
    return Difference(float(candidate - current), float(low), float(high), len(by_article))
