"""Which reports have to be merged again after a change, so that a night does not read them all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from protestwire.events.days import REACH, told_days, widened
from protestwire.events.merging import ReportGroup, linked_groups
from protestwire.schema.dates import Period
from protestwire.schema.events import Report

LONGEST_STRETCH = timedelta(days=180)
# In a busy country, chance links may join all days. A change is followed along them no further.
FURTHEST_EFFECT = 2 * REACH


@dataclass(frozen=True)
class Stretch:
    """Days of one status and country. An unknown country is the empty string."""

    status: str
    country_code: str
    days: Period


def stretches(changes: Iterable[tuple[str, str, date, date | None]]) -> Iterator[Stretch]:
    """Around the status, country, date and last date of each report that came, changed or went."""
    around = sorted(
        (status, code, widened(told_days(first, last))) for status, code, first, last in changes
    )
    stretch = None
    for status, country_code, near in around:
        if stretch and (stretch.status, stretch.country_code) == (status, country_code):
            first, last = stretch.days
            if near.last <= last:
                continue
            if widened(near).overlaps(widened(stretch.days)) and last - first < LONGEST_STRETCH:
                stretch = replace(stretch, days=Period(first, near.last))
                continue
        if stretch:
            yield stretch
        stretch = Stretch(status, country_code, near)
    if stretch:
        yield stretch


def groups_in(stretch: Stretch, read: Callable[[Stretch], Sequence[Report]]) -> list[ReportGroup]:
    """Those that may have changed. It reads further until none lacks a report, as a strike may."""
    margin = 2 * REACH
    while True:
        sets = linked_groups(read(replace(stretch, days=widened(stretch.days, margin))))
        groups = [
            group
            for linked in sets
            if any(_touches(one, stretch.days) for one in linked)
            for group in linked
        ]
        if margin > FURTHEST_EFFECT + REACH:
            near = widened(stretch.days, FURTHEST_EFFECT)
            groups = [group for group in groups if _touches(group, near)]
        whole = widened(stretch.days, margin - REACH)
        if all(whole.covers(days) for group in groups for days in _days_of(group)):
            return groups
        margin *= 2


def _touches(group: ReportGroup, period: Period) -> bool:
    return any(map(period.overlaps, _days_of(group)))


def _days_of(group: ReportGroup) -> Iterator[Period]:
    told = (report.facts for report in group)
    return (told_days(facts.when.day, facts.last_date) for facts in told if facts.when)
