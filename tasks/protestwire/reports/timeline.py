"""Events and articles in each day, week, month or year: zero with news, and null without."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from math import inf

from protestwire.schema.dates import Precision, period

# The finest unit that gives no more bars than a page can show.
MOST_DAYS: dict[Precision, float] = {"day": 100, "week": 3 * 366, "month": 27 * 366, "year": inf}

Span = tuple[date | None, date | None]
# A period's first day, or why they are in no period; kind; and number.
Counted = tuple[date | str, str | None, int]


@dataclass(frozen=True)
class Timeline:
    unit: Precision
    periods: list[date]
    events: dict[str | None, list[int | None]]
    articles: list[int]
    # Events that are in no bar, by the reason.
    left_out: Counter[str]


def axis(known: Span, asked: Span) -> tuple[Precision, list[date]]:
    """The unit and the periods, for the known days within those that are asked for."""
    start = max(period(known[0] or date.max, "week").day, asked[0] or date.min)
    end = min(known[1] or date.min, asked[1] or date.max)
    unit = next(unit for unit, most in MOST_DAYS.items() if (end - start).days <= most)
    periods = [period(start, unit).day] if start <= end else []
    while periods and periods[-1] < period(end, unit).day:
        periods.append(period(periods[-1], unit, 1).day)
    return unit, periods


def timeline(
    unit: Precision,
    periods: list[date],
    events: Iterable[Counted],
    articles: Mapping[date | None, int],
) -> Timeline:
    by_kind: dict[str | None, Counter[date]] = defaultdict(Counter)
    left_out: Counter[str] = Counter()
    for day, kind, number in events:
        if isinstance(day, str):
            left_out[day] += number
        elif not periods or not periods[0] <= day <= periods[-1]:
            left_out["outside the articles' days"] += number
        else:
            by_kind[kind][day] += number
    known = set(articles).union(*by_kind.values())
    bars = {
        kind: [counts[day] if day in known else None for day in periods]
        for kind, counts in by_kind.items()
    }
    return Timeline(unit, periods, bars, [articles.get(day, 0) for day in periods], left_out)
