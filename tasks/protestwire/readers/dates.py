"""Publication days. A day is the publisher's own: time zones are never converted."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from protestwire.readers.base import DateOrder, UnreadableFileError

EARLIEST_YEAR = 1600
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

# Day, month and year must stand together. Lenient parsers find a day in "April 2021, 5 min read".
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>(?:{'|'.join(MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?)"
_GAP = r"[-\s,./]*"
_YEAR = r"(?P<year>\d{4}(?!\d)|\d\d(?=$|,? \d\d?:))"
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_SPELLINGS = [
    _YEAR_LAST,
    re.compile(r"(?P<year>\d{4})[-/. ](?P<month>\d\d?)[-/. ](?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)[T ]"),
    re.compile(rf"{_DAY}(?: of)?{_GAP}{_MONTH}{_GAP}{_YEAR}", re.IGNORECASE),
    # The time before the year is how Twitter and `date` write it.
    re.compile(
        rf"\b{_MONTH}{_GAP}{_DAY}(?: \d\d:[\d:]+(?: [-+\w]+)?)?[-\s,./]+{_YEAR}", re.IGNORECASE
    ),
    re.compile(rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}(?!\d)", re.IGNORECASE),
]
_NUMBER = re.compile(r"(-?\d+)(?:[.,]\d+)?")


def parse_day(written: str, order: DateOrder | None) -> date | None:
    """None unless `written` names a whole day. `order` settles what `is_ambiguous` finds."""
    try:
        day = _parse(written, order)
    except (ValueError, ArithmeticError):
        return None
    return day if day and EARLIEST_YEAR <= day.year <= date.today().year + 100 else None


def is_ambiguous(written: str) -> bool:
    match = _year_last(written)
    return match is not None and int(match[1]) != int(match[3]) and not _order_shown(match)


def order_of_column(values: Iterable[str], fallback: DateOrder | None, example: str) -> DateOrder:
    """The order that the column's unmistakable dates show, else the user's choice."""
    shown = {order for match in map(_year_last, values) if match and (order := _order_shown(match))}
    if len(shown) == 1:
        return shown.pop()
    if fallback:
        return fallback
    evidence = "others are written both ways" if shown else "no other date settles it"
    raise UnreadableFileError(
        f"the date {example} may be day first or month first, and {evidence}: "
        "choose with --date-order dmy or --date-order mdy"
    )


def _year_last(written: str) -> re.Match[str] | None:
    match = _first_date(written)
    return match if match and match.re is _YEAR_LAST else None


def _order_shown(match: re.Match[str]) -> DateOrder | None:
    first, second = int(match[1]), int(match[3])
    if first > 12 >= second:
        return "dmy"
    return "mdy" if second > 12 >= first else None


def _parse(written: str, order: DateOrder | None) -> date | None:
    if number := _NUMBER.fullmatch(written):
        return _from_digits(number[1])
    match = _first_date(written)
    if match is None:
        return None
    if match.re is _YEAR_LAST:
        first, second = int(match[1]), int(match[3])
        day, month = (first, second) if (_order_shown(match) or order) == "dmy" else (second, first)
        return date(_full_year(match[4]), month, day)
    name = match["month"].lower()
    month = int(name) if name.isdigit() else MONTHS.index(name[:3]) + 1
    return date(_full_year(match["year"]), month, int(match["day"]))


def _first_date(written: str) -> re.Match[str] | None:
    """In "Published 3 April 2021, updated 1 May 2021", the first."""
    matches = (spelling.search(written[:200]) for spelling in _SPELLINGS)
    return min(filter(None, matches), key=lambda match: match.start(), default=None)


def _from_digits(digits: str) -> date | None:
    """20210407 with or without a time, a spreadsheet's day number, or Unix time (in UTC)."""
    length = len(digits.lstrip("-"))
    if length == 8 or (length in (10, 12, 14) and digits.startswith(("19", "20"))):
        return date.fromisoformat(digits[:8])
    if length == 5:
        return SPREADSHEET_DAY_ZERO + timedelta(int(digits))
    if length in (9, 10, 12, 13):
        return datetime.fromtimestamp(int(digits) / (1000 if length > 10 else 1), UTC).date()
    return None


def _full_year(digits: str) -> int:
    """News comes from the past."""
    year = int(digits)
    if len(digits) > 2:
        return year
    return 2000 + year if 2000 + year <= date.today().year + 1 else 1900 + year
