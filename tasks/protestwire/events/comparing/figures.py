"""Precision, recall, and how alike the two sides' counts are over time and space."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import pearsonr, spearmanr

from protestwire.events.comparing.extent import Extent
from protestwire.events.comparing.matching import Matching, match
from protestwire.places.countries import country_names
from protestwire.places.nearest import chord, points
from protestwire.places.typed import written
from protestwire.schema.dates import period
from protestwire.schema.places import Place
from protestwire.schema.study.occurrences import Occurrence, Tolerance

# Two points always lie on a line.
LEAST_TO_CORRELATE = 3
# Beyond twice the tolerance. Whole weeks keep each event on its weekday.
WEEKS_TO_MOVE = 4


class Tally(NamedTuple):
    """Of a day or of a place. `found` counts the listed rows that have a pair."""

    key: Any
    ours: int
    listed: int
    found: int


class Correlation(NamedTuple):
    """None if there are too few units, or one side has the same count in all."""

    units: int
    pearson: float | None
    spearman: float | None


@dataclass(frozen=True)
class Figures:
    """`ours` and `listed` are those that are compared: all with a pair, and the rest in extent."""

    ours: Sequence[Occurrence]
    listed: Sequence[Occurrence]
    matching: Matching
    extent: Extent
    tolerance: Tolerance

    @property
    def precision(self) -> float | None:
        return len(self.matching.pairs) / len(self.ours) if self.ours else None

    @property
    def recall(self) -> float | None:
        return len(self.matching.pairs) / len(self.listed) if self.listed else None

    @property
    def f1(self) -> float | None:
        both = len(self.ours) + len(self.listed)
        return 2 * len(self.matching.pairs) / both if self.ours and self.listed else None

    @cached_property
    def chance(self) -> float | None:
        """The precision of our events on the wrong days. Where a list is dense, anything pairs."""
        first, last = self.extent.period
        span = (last - first).days + 1
        shift = 7 * (WEEKS_TO_MOVE + 2 * self.tolerance.days // 7)
        if not self.ours or span < 2 * shift:
            return None

        def moved(one: Occurrence) -> Occurrence:
            assert one.first and one.last
            is_late = (last - one.first).days < shift
            step = timedelta(-shift if is_late else shift)
            return replace(one, first=one.first + step, last=one.last + step)

        pairs = match(list(map(moved, self.ours)), self.listed, self.tolerance).pairs
        return len(pairs) / len(self.ours)

    @cached_property
    def paired(self) -> set[Occurrence]:
        return {one for pair in self.matching.pairs for one in (pair.ours, pair.theirs)}

    @cached_property
    def tallies(self) -> dict[str, list[Tally]]:
        """Every day that both sides cover, and every place in which either has an event."""
        first, last = self.extent.period
        span = (first + timedelta(number) for number in range((last - first).days + 1))
        days = list(filter(self.extent.covers, span))
        weeks = [period(day, "week").day for day in days]
        towns = _pooled([*self.listed, *self.ours], self.tolerance.km)
        names = country_names()

        def day_of(one: Occurrence) -> date:
            """One that began earlier, or was paired across the edge, counts at the edge."""
            return min(max(one.day or first, first), last)

        def region_of(place: Place) -> str | None:
            return place.region and f"{place.region}, {names[place.country_code][0]}"

        return {
            "day": self._tally(day_of, days),
            "week": self._tally(lambda one: period(day_of(one), "week").day, weeks),
            "town": self._tally(lambda one: one.place and towns.get(one.place)),
            "region": self._tally(lambda one: one.place and region_of(one.place)),
            "country": self._tally(lambda one: one.place and names[one.place.country_code][0]),
        }

    @cached_property
    def correlations(self) -> dict[str, Correlation]:
        return {unit: _correlation(tallies) for unit, tallies in self.tallies.items()}

    def _tally(
        self, key_of: Callable[[Occurrence], Hashable], always: Iterable[Hashable] = ()
    ) -> list[Tally]:
        ours, listed = Counter(map(key_of, self.ours)), Counter(map(key_of, self.listed))
        found = Counter(key_of(pair.theirs) for pair in self.matching.pairs)
        keys: set[Any] = {*always, *ours, *listed} - {None}
        return [Tally(key, ours[key], listed[key], found[key]) for key in sorted(keys)]


def _pooled(both: Iterable[Occurrence], km: float) -> dict[Place, str]:
    """Each town to the busiest one within `km`, since two lists spell and cut towns apart."""
    sizes = Counter(one.place for one in both if one.place and one.place.precision == "city")
    towns = [town for town, _ in sizes.most_common()]
    if not towns:
        return {}
    located = points([(town.latitude, town.longitude) for town in towns])
    tree = KDTree(located)
    pooled: dict[Place, str] = {}
    namesakes: dict[str, int] = defaultdict(int)
    for town, point in zip(towns, located, strict=True):
        if town not in pooled:
            name = written(town)
            namesakes[name] += 1
            name += f" ({namesakes[name]})" if namesakes[name] > 1 else ""
            for number in tree.query_ball_point(point, chord(km)):
                pooled.setdefault(towns[number], name)
    return pooled


def _correlation(tallies: Sequence[Tally]) -> Correlation:
    ours, listed = (np.array([tally[at] for tally in tallies]) for at in (1, 2))
    if len(tallies) < LEAST_TO_CORRELATE or not (np.ptp(ours) and np.ptp(listed)):
        return Correlation(len(tallies), None, None)
    return Correlation(
        len(tallies), float(pearsonr(ours, listed)[0]), float(spearmanr(ours, listed)[0])
    )
