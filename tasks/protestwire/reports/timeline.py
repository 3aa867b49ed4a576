"""Events and articles in each day, week, month or year, with zeros."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from math import inf

from protestwire.schema.dates import Precision, period

# The finest unit that gives no more bars than a page can show.
MOST_DAYS: dict[Precision, float] = {"day": 100, "week": 3 * 366, "month": 27 * 366, "year": inf}
_COARSENESS = {"publication": 0, "day": 0, "week": 1, "month": 2, "year": 3}

Counted = tuple[date | None, str | None, str | None, int]


@dataclass(frozen=True)
class Timeline:
    unit: Precision
    periods: list[date]
    events: dict[str | None, list[int]]
    articles: list[int]
    # Events that are in no bar, by the reason.
    left_out: Counter[str]


def timeline(
    events: Iterable[Counted],
    articles: Mapping[date | None, int],
    first: date | None,
    last: date | None,
) -> Timeline:
    """It spans the articles' days within the filter. `events` are day, precision, kind, number."""
    events = list(events)
    dated = {day: number for day, number in articles.items() if day}
    known = list(dated) or [day for day, *_ in events if day]
    start, end = period(min(known, default=date.max), "week").day, max(known, default=date.min)
    start, end = max(start, first or date.min), min(end, last or date.max)
    unit = next(unit for unit, most in MOST_DAYS.items() if (end - start).days <= most)

    @cache
    def bar_of(day: date) -> date:
        return period(day, unit).day

    periods = [bar_of(start)] if start <= end else []
    while periods and periods[-1] < bar_of(end):
        periods.append(period(periods[-1], unit, 1).day)
    by_kind: dict[str | None, Counter[date]] = defaultdict(Counter)
    left_out: Counter[str] = Counter()
    for day, precision, kind, number in events:
        if not day or not precision:
            left_out["with no date"] += number
        elif _COARSENESS[precision] > _COARSENESS[unit]:
            left_out[f"dated only by {precision}"] += number
        elif not periods or not periods[0] <= bar_of(day) <= periods[-1]:
            left_out["outside the articles' days"] += number
        else:
            by_kind[kind][bar_of(day)] += number
    volume: Counter[date] = Counter()
    for day, number in dated.items():
        if start <= day <= end:
            volume[bar_of(day)] += number
    bars = {kind: [counts[day] for day in periods] for kind, counts in by_kind.items()}
    return Timeline(unit, periods, bars, [volume[day] for day in periods], left_out)
