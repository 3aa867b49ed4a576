"""Stretches of days, and those that a folder's or a file's name stands for."""

import calendar
import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

_YEAR = r"(?<!\d)((?:19|20)\d\d)"
_DAYS_IN_PATH = [
    re.compile(rf"{_YEAR}[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)"),
    re.compile(rf"{_YEAR}-(\d\d?)-(\d\d?)(?!\d)"),
    # A day that is a name of its own: 2024/03/10-things.html has none.
    re.compile(rf"{_YEAR}[-/](?:month=)?(\d\d?)/(?:day=)?(\d\d?)(?=[/.]|$)"),
]
_MONTH_IN_PATH = re.compile(rf"{_YEAR}[-/_](?:month=)?(\d\d)(?!\d)")


class Period(NamedTuple):
    """Both days are included."""

    first: date = date.min
    last: date = date.max

    @classmethod
    def between(cls, first: date | None, last: date | None) -> "Period | None":
        return cls(first or date.min, last or date.max) if first or last else None

    @classmethod
    def of_interval(cls, start: datetime, end: datetime) -> "Period":
        """A run from 02:00 to 02:00 stands for the day on which it starts."""
        return cls(start.date(), max(start.date(), end.date() - timedelta(1)))

    def covers(self, other: "Period") -> bool:
        return self.first <= other.first and other.last <= self.last

    def overlaps(self, other: "Period") -> bool:
        return self.first <= other.last and other.first <= self.last


def period_in_path(path: str) -> Period | None:
    """The day of 2024-03-01, 20240301 or 2024/03/01, else the month of 2024-03 or 2024/03."""
    matches = (match for spelling in _DAYS_IN_PATH for match in spelling.finditer(path))
    for match in sorted(matches, key=lambda match: match.start()):
        with suppress(ValueError):
            day = date(*map(int, match.groups()))
            return Period(day, day)
    for match in _MONTH_IN_PATH.finditer(path):
        with suppress(ValueError):
            first = date(int(match[1]), int(match[2]), 1)
            return Period(first, first.replace(day=calendar.monthrange(first.year, first.month)[1]))
    return None
