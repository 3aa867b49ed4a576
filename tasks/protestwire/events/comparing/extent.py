"""The days, places and kinds that both sides cover. Outside them, nobody has missed anything."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from protestwire.schema.dates import Period
from protestwire.schema.filters import Filters
from protestwire.schema.places import Place
from protestwire.schema.study.occurrences import FILTERED_OUT, Occurrence, TrustedList

# What is reported later than this is no longer in `events`.
DAYS_TO_REPORT = 7
# So many rows of one region, and none of another, are a list of that region.
LEAST_FOR_A_REGION = 10

OTHER_PERIOD = "outside the list's period"
OTHER_COUNTRY = "outside the list's countries"
OTHER_REGION = "outside the list's region"
OTHER_KIND = "of a kind that the list lacks"
NO_NEWS = "on days without news of the country"
ONLY_A_COUNTRY = "placed only by country"
# One that is left out for these may still be the other side's event, across the edge.
NEAR_THE_EDGE = (OTHER_PERIOD, OTHER_COUNTRY, OTHER_REGION, NO_NEWS)

# A country's code to the days of its news, in order.
NewsDays = Callable[[str], Sequence[date]]


@dataclass(frozen=True)
class Extent:
    period: Period
    # Each country's first day.
    starts: Mapping[str, date]
    # The countries of which the list covers one region.
    regions: Mapping[str, str]
    # Those in which most of its rows name nothing more exact.
    by_country: frozenset[str]
    kinds: frozenset[str]
    news_days: NewsDays

    def has_news(self, code: str, first: date, last: date) -> bool:
        days = self.news_days(code)
        at = bisect_left(days, first)
        return at < len(days) and (days[at] - last).days <= DAYS_TO_REPORT

    def covers(self, day: date) -> bool:
        return any(
            start <= day and self.has_news(code, day, day) for code, start in self.starts.items()
        )

    def why_not(self, one: Occurrence) -> str | None:
        assert one.place and one.first and one.last
        code = one.place.country_code
        if one.kinds.isdisjoint(self.kinds):
            return OTHER_KIND
        if one.place.precision == "country" and code in self.starts and code not in self.by_country:
            return ONLY_A_COUNTRY
        if code not in self.starts:
            return OTHER_COUNTRY
        if self.regions.get(code, one.place.region) != one.place.region:
            return OTHER_REGION
        if one.last < self.starts[code] or one.first > self.period.last:
            return OTHER_PERIOD
        return None if self.has_news(code, one.first, one.last) else NO_NEWS


def narrow(
    ours: Sequence[Occurrence], listed: TrustedList, filters: Filters, news_days: NewsDays
) -> Extent | None:
    """Sets `left_out` on both sides. None if no row is left to say what the list covers.

    Days and countries in `filters` say what it covers, even where it has no row.
    """
    for row in listed.rows:
        if not row.left_out and not _passes(row, filters):
            row.left_out = FILTERED_OUT
    usable = [row for row in listed.rows if not row.left_out]
    if not usable:
        return None
    extent = _extent(usable, listed.adds_countries, filters, news_days)
    for one in (*usable, *ours):
        one.left_out = one.left_out or extent.why_not(one)
    return extent


def _passes(row: Occurrence, filters: Filters) -> bool:
    assert row.place and row.day
    return (
        (filters.first or date.min) <= row.day <= (filters.last or date.max)
        and all(row.place.country_code in codes for codes in filters.values_of("country"))
        and all(row.kinds.intersection(kinds) for kinds in filters.values_of("kind"))
    )


def _extent(
    rows: Sequence[Occurrence], adds_countries: bool, filters: Filters, news_days: NewsDays
) -> Extent:
    days: dict[str, set[date]] = defaultdict(set)
    places: dict[str, Counter[Place]] = defaultdict(Counter)
    for row in rows:
        assert row.place and row.day
        days[row.place.country_code].add(row.day)
        places[row.place.country_code][row.place] += 1
    first = filters.first or min(map(min, days.values()))
    last = filters.last or max(map(max, days.values()))
    starts = dict.fromkeys([*days, *(filters.countries or ())], first)
    if adds_countries and not filters.first:
        starts |= {code: max(first, date(min(some).year, 1, 1)) for code, some in days.items()}
    return Extent(
        period=Period(first, last),
        starts=starts,
        regions={code: region for code, some in places.items() if (region := _only_region(some))},
        by_country=frozenset(code for code, some in places.items() if _is_by_country(some)),
        kinds=frozenset().union(*{row.kinds for row in rows}),
        news_days=news_days,
    )


def _only_region(places: Counter[Place]) -> str | None:
    region, *others = {place.region for place in places}
    return None if others or places.total() < LEAST_FOR_A_REGION else region


def _is_by_country(places: Counter[Place]) -> bool:
    return (
        2 * sum(n for place, n in places.items() if place.precision == "country") >= places.total()
    )
