"""Precision and recall from a stratified sample, and the agreement of two labellers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

# The sentences drawn from each stratum. Events are rare, so a plain sample would hold few. Most
# of the doubt is in the large strata where the model found nothing.
SAMPLE = {"found": 500, "passing": 200, "negative": 600, "screened": 700}
FEWEST_LABELS = 5
DRAWS = 20_000

# Each stratum's labelled sentences, and the events among them.
Tally = Mapping[str, tuple[int, int]]


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def lacking(sizes: Mapping[str, int], tally: Tally) -> list[str]:
    """The strata with too few labels for an estimate."""
    return [
        name
        for name, size in sizes.items()
        if tally.get(name, (0, 0))[0] < min(size, FEWEST_LABELS)
    ]


def precision_and_recall(
    sizes: Mapping[str, int],
    tally: Tally,
    shown: Collection[str],
    skipped: Mapping[str, int] | None = None,
) -> tuple[Estimate | None, Estimate | None]:
    """Of the strata that are `shown` as events.

    The 95% intervals draw each stratum's unlabelled sentences from its Jeffreys posterior. People
    skip what is hard, so the low end has the model wrong on all `skipped`, and the high end right.
    """

    def supposing(is_model_right: bool) -> Tally:
        return {
            name: (labelled + more, found + more * (is_model_right == (name in shown)))
            for name, (labelled, found) in tally.items()
            for more in [(skipped or {}).get(name, 0)]
        }

    rates = {name: tally[name][1] / tally[name][0] for name in sizes}
    values = _shares(sizes, {name: np.array([sizes[name] * rates[name]]) for name in sizes}, shown)
    worst, best = (_shares(sizes, _draw(sizes, supposing(case)), shown) for case in (False, True))
    precision, recall = map(_estimate, values, worst, best)
    return precision, recall


def kappa(sentences: int, agreed: int, first_events: int, second_events: int) -> float | None:
    """Cohen's. None if both gave one and the same answer throughout."""
    first, second = first_events / sentences, second_events / sentences
    chance = first * second + (1 - first) * (1 - second)
    return None if chance == 1 else (agreed / sentences - chance) / (1 - chance)


def _draw(sizes: Mapping[str, int], tally: Tally) -> dict[str, np.ndarray]:
    """How many events each stratum may hold."""
    generator = np.random.default_rng(0)
    events = {}
    for name, size in sorted(sizes.items()):
        labelled, found = tally[name]
        rates = generator.beta(found + 0.5, labelled - found + 0.5, DRAWS)
        events[name] = found + generator.binomial(size - labelled, rates)
    return events


def _shares(
    sizes: Mapping[str, int], events: Mapping[str, np.ndarray], shown: Collection[str]
) -> list[np.ndarray]:
    """Precision and recall for each draw in which they are defined."""
    total = np.sum(list(events.values()), axis=0)
    hits = sum((events[name] for name in events if name in shown), 0 * total)
    claimed = 0 * total + sum(size for name, size in sizes.items() if name in shown)
    return [hits[whole > 0] / whole[whole > 0] for whole in (claimed, total)]


def _estimate(value: np.ndarray, worst: np.ndarray, best: np.ndarray) -> Estimate | None:
    if not value.size:
        return None
    low, high = np.quantile(worst, 0.025), np.quantile(best, 0.975)
    return Estimate(float(value[0]), float(min(low, value[0])), float(max(high, value[0])))
