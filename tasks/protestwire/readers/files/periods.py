"""The days that a folder's or a file's name stands for."""

import calendar
import re
from contextlib import suppress
from datetime import date

from protestwire.schema.dates import Period

_YEAR = r"(?<!\d)((?:19|20)\d\d)"
_DAYS_IN_PATH = [
    re.compile(rf"{_YEAR}[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)"),
    re.compile(rf"{_YEAR}-(\d\d?)-(\d\d?)(?!\d)"),
    # A day that is a name of its own: 2024/03/10-things.html has none.
    re.compile(rf"{_YEAR}[-/](?:month=)?(\d\d?)/(?:day=)?(\d\d?)(?=[/.]|$)"),
]
_MONTH_IN_PATH = re.compile(rf"{_YEAR}[-/_](?:month=)?(\d\d)(?!\d)")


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
