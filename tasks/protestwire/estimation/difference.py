"""The stratified difference estimator of a count, and its 95% interval."""

import math
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from protestwire.estimation.design import STRATA

Z = 1.959963984540054
# A group gets no estimate unless so many checked articles have an event of it, found or true.
LEAST_ARTICLES = 10


@dataclass(frozen=True)
class Stratum:
    sample_id: int
    name: str
    size: int
    checked: int


# For each checked article with an event of the group: its share by the coder, and by the checker.
Pairs = Mapping[Stratum, Sequence[tuple[float, float]]]
Group = TypeVar("Group", bound=Hashable)
# For each of an article's events: the groups that it counts in, and the article's share of it.
Shares = Iterable[tuple[Iterable[Group], float]]


class Tally(Generic[Group]):
    """Collects the `Pairs` of each group."""

    def __init__(self) -> None:
        self._pairs: dict[Group, dict[Stratum, list[tuple[float, float]]]] = {}

    def add(self, stratum: Stratum, found: Shares[Group], true: Shares[Group]) -> None:
        """One checked article."""
        sums: dict[Group, list[float]] = {}
        for side, shares in enumerate((found, true)):
            for groups, share in shares:
                for group in groups:
                    sums.setdefault(group, [0, 0])[side] += share
        for group, (by_coder, by_checker) in sums.items():
            self._pairs.setdefault(group, {}).setdefault(stratum, []).append((by_coder, by_checker))

    @property
    def groups(self) -> Iterable[Group]:
        return self._pairs.keys()

    def pairs(self, group: Group) -> Pairs:
        return self._pairs.get(group, {})


@dataclass(frozen=True)
class Estimate:
    count: float
    low: float
    high: float
    # The textbook one, which knows only of the errors that were seen.
    standard_error: float
    # None if the interval has no width.
    articles_to_halve: int | None


def estimate(raw: float, pairs: Pairs, strata: Sequence[Stratum], total: float) -> Estimate | None:
    """None if too few articles are checked. `total` is the raw count of all groups together."""
    sampled = [stratum for stratum in strata if stratum.checked < stratum.size]
    if sampled and articles_in(pairs) < LEAST_ARTICLES:
        return None
    count = raw + sum(
        stratum.size / stratum.checked * sum(true - found for found, true in some)
        for stratum, some in pairs.items()
    )
    # There cannot be fewer events than people have seen.
    seen = sum(true for some in pairs.values() for _, true in some)
    count = max(count, seen)
    part = min(1.0, max(raw, count, 1) / max(total, 1))
    errors = [_Errors.of(stratum, pairs.get(stratum, ()), part) for stratum in sampled]
    below, above = _margins(errors)
    return Estimate(
        count=count,
        low=max(count - below, seen),
        high=count + above,
        standard_error=math.sqrt(sum(one.variance_of_total() for one in errors)),
        articles_to_halve=_articles_to_halve(errors) if errors else None,
    )


def articles_in(pairs: Pairs) -> int:
    return sum(map(len, pairs.values()))


@dataclass(frozen=True)
class _Errors:
    """Those of one group in one stratum. `growth` multiplies the number of checked articles."""

    stratum: Stratum
    # Of one article's error.
    variance: float
    # How much of one unseen false event, and of one unseen missed event, would be the group's.
    unseen_false: float
    unseen_missed: float

    @classmethod
    def of(cls, stratum: Stratum, pairs: Sequence[tuple[float, float]], part: float) -> "_Errors":
        errors = [true - found for found, true in pairs]
        mean = sum(errors) / stratum.checked
        zeros = stratum.checked - len(errors)
        squares = sum((error - mean) ** 2 for error in errors) + zeros * mean**2
        own = 1 if any(found for found, _ in pairs) else part
        has_events = STRATA[stratum.name].has_events
        return cls(stratum, squares / (stratum.checked - 1), own if has_events else 0, own)

    def checked(self, growth: float) -> float:
        return min(self.stratum.size, growth * self.stratum.checked)

    def variance_of_total(self, growth: float = 1) -> float:
        return self._scale(growth) * self.variance

    def variance_of_one_error(self, growth: float) -> float:
        return self._scale(growth) / self.stratum.checked

    def _scale(self, growth: float) -> float:
        return self.stratum.size * (self.stratum.size / self.checked(growth) - 1)


def _margins(errors: Sequence[_Errors], growth: float = 1) -> tuple[float, float]:
    """Below and above. Neither is less than a single error gives, where it would weigh most.

    Errors are rare in the largest strata, and to see none there does not show that there are none.
    """
    seen = sum(one.variance_of_total(growth) for one in errors)
    false = (one.unseen_false * one.variance_of_one_error(growth) for one in errors)
    missed = (one.unseen_missed * one.variance_of_one_error(growth) for one in errors)
    return Z * math.sqrt(max([seen, *false])), Z * math.sqrt(max([seen, *missed]))


def _articles_to_halve(errors: Sequence[_Errors]) -> int:
    """If errors, the unseen one too, go on at their rate. Four times as many always do it."""
    wanted = sum(_margins(errors)) / 2
    growths = [1 + step / 200 for step in range(601)]
    first = bisect_left(growths, True, key=lambda growth: sum(_margins(errors, growth)) <= wanted)
    growth = growths[min(first, len(growths) - 1)]
    return math.ceil(sum(one.checked(growth) - one.stratum.checked for one in errors))
