"""Precision and recall from a stratified sample, and the agreement of two labellers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

# The sentences drawn from each stratum. Events are rare, so a plain sample would hold few. Most
# of the doubt is in the large strata where the model found nothing.
SAMPLE = {"found": 500, "passing": 200, "negative": 600, "screened": 700}
FEWEST_LABELS = 5
DRAWS = 20_000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def lacking(sizes: Mapping[str, int], tally: Mapping[str, tuple[int, int]]) -> list[str]:
    """The strata with too few labels for an estimate."""
    return [
        name
        for name, size in sizes.items()
        if tally.get(name, (0, 0))[0] < min(size, FEWEST_LABELS)
    ]


def precision_and_recall(
    sizes: Mapping[str, int], tally: Mapping[str, tuple[int, int]], shown: Collection[str]
) -> tuple[Estimate | None, Estimate | None]:
    """Of the strata that are `shown` as events. `tally` has each one's labels and events.

    The 95% intervals draw each stratum's unlabelled sentences from its Jeffreys posterior.
    """
    generator = np.random.default_rng(0)
    events = {}
    for name, size in sorted(sizes.items()):
        labelled, found = tally[name]
        rates = generator.beta(found + 0.5, labelled - found + 0.5, DRAWS)
        draws = found + generator.binomial(size - labelled, rates)
        events[name] = np.append(size * found / labelled, draws)
    nothing = np.zeros(DRAWS + 1)
    hits = sum((events[name] for name in events if name in shown), nothing)
    claimed = nothing + sum(size for name, size in sizes.items() if name in shown)
    return _share(hits, claimed), _share(hits, sum(events.values(), nothing))


def kappa(sentences: int, agreed: int, first_events: int, second_events: int) -> float | None:
    """Cohen's. None if both gave one and the same answer throughout."""
    first, second = first_events / sentences, second_events / sentences
    chance = first * second + (1 - first) * (1 - second)
    return None if chance == 1 else (agreed / sentences - chance) / (1 - chance)


def _share(parts: np.ndarray, wholes: np.ndarray) -> Estimate | None:
    """The first of each is the point estimate, and the rest are draws."""
    if not wholes[0]:
        return None
    value, *drawn = parts[wholes > 0] / wholes[wholes > 0]
    low, high = np.quantile(drawn, [0.025, 0.975])
    return Estimate(float(value), float(min(low, value)), float(max(high, value)))
