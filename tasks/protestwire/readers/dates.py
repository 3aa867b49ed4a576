"""Publication days. A day is the publisher's own: time zones are never converted."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from protestwire.readers.base import DateOrder, UnreadableFileError

EARLIEST_YEAR = 1600
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"(-?\d+)(?:[.,]\d+)?")


def parse_day(written: str, order: DateOrder | None) -> date | None:
    """None unless `written` names a whole day. `order` settles what `is_ambiguous` finds."""
    try:
        day = _parse(written[:200], order)
    except (ValueError, ArithmeticError):
        return None
    return day if day and EARLIEST_YEAR <= day.year <= date.today().year + 100 else None


def is_ambiguous(written: str) -> bool:
    match = _YEAR_LAST.search(written)
    return match is not None and int(match[1]) != int(match[3]) and not _order_shown(match)


def order_of_column(values: Iterable[str], example: str) -> DateOrder:
    """The order that the column's unmistakable dates show."""
    matches = (_YEAR_LAST.search(value) for value in values)
    shown = {order for match in matches if match and (order := _order_shown(match))}
    if len(shown) == 1:
        return shown.pop()
    evidence = "others are written both ways" if shown else "no other date settles it"
    raise UnreadableFileError(
        f"the date {example} may be day first or month first, and {evidence}: "
        "choose with --date-order dmy or --date-order mdy"
    )


def _order_shown(match: re.Match[str]) -> DateOrder | None:
    first, second = int(match[1]), int(match[3])
    if first > 12 >= second:
        return "dmy"
    return "mdy" if second > 12 >= first else None


def _parse(written: str, order: DateOrder | None) -> date | None:
    if number := _NUMBER.fullmatch(written):
        return _from_digits(number[1])
    if re.match(r"\d{8}[T ]", written):
        return _from_digits(written[:8])
    if match := _YEAR_FIRST.search(written):
        return date(int(match[1]), int(match[2]), int(match[3]))
    if match := _YEAR_LAST.search(written):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        day, month = (first, second) if (_order_shown(match) or order) == "dmy" else (second, first)
        return date(_full_year(year), month, day)
    return _from_words(written)


def _from_digits(digits: str) -> date | None:
    """20210407, 20210407013000, a spreadsheet's day number, or Unix time (in UTC)."""
    length = len(digits.lstrip("-"))
    if length in (8, 14):
        return date.fromisoformat(digits[:8])
    if length == 5:
        return SPREADSHEET_DAY_ZERO + timedelta(int(digits))
    if length in (9, 10, 12, 13):
        return datetime.fromtimestamp(int(digits) / (1000 if length > 10 else 1), UTC).date()
    return None


def _from_words(written: str) -> date | None:
    # dateutil fills in what is missing from its default, so two defaults expose a partial date.
    first, second = (
        parser.parse(written, default=default, ignoretz=True, fuzzy=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 9))
    )
    if first != second or not re.search(
        r"jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec", written.lower()
    ):
        return None
    return first if str(first.year) in written else first.replace(_full_year(first.year % 100))


def _full_year(year: int) -> int:
    """News comes from the past."""
    if year >= 100:
        return year
    return 2000 + year if 2000 + year <= date.today().year + 1 else 1900 + year
