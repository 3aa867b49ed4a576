"""Publication days. A day is read as written, whatever its time zone.

No missing part is filled in, and no order guessed.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache

from protestwire import lang
from protestwire.lang.calendar import Calendar, folded
from protestwire.lang.words import any_of
from protestwire.readers.base import DateOrder, UnreadableFileError
from protestwire.schema.dates import When

EARLIEST_YEAR = 1600
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
# Those in which newspaper databases head an article. The first settles a name that two share.
HEADING_LOCALES = (
    "en", "de", "de_AT", "fr", "nl", "es", "it", "pt", "ca", "sv", "da", "nb", "pl", "ru",
)  # fmt: skip
# Date columns are also read in these. Croatian is missing: its "listopad" is not the Polish one.
_MORE_LOCALES = (
    "ar", "ar_DZ", "ar_SY", "bg", "bn", "cs", "el", "et", "fi", "he", "hi", "hu", "id", "lt", "lv",
    "ms", "ro", "sk", "sl", "sq", "sr_Latn", "sw", "tr", "uk",
)  # fmt: skip
# What Excel, Unix, Windows and SQL Server make of an empty date, here or west of Greenwich.
_EMPTY_DAYS = {
    *map(date.fromisoformat, ("1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01")),
    *map(date.fromisoformat, ("1969-12-31", "1970-01-01", "1601-01-01", "1753-01-01")),
}
_NEAR = timedelta(days=366)

_CALENDAR = lang.default().calendar
_ORDINAL = "st|nd|rd|th"
# Any month's ending will do, so that a slip in a name's middle does no harm.
_MONTH_ENDING = any_of({name[3:] for name in _CALENDAR.month_numbers})

# Day, month and year must stand together. Lenient parsers find a day in "April 2021, 5 min read".
_DAY = rf"(?<!\d)(?P<day>\d\d?)(?:{_ORDINAL})?"
_MONTH = rf"(?P<month>{any_of(_CALENDAR.short_months)}){_MONTH_ENDING}"
_GAP = r"[-\s,./]*"
_YEAR = r"(?P<year>\d{4}(?!\d)|\d\d(?=$|,? \d\d?:))"
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_FIELD_SPELLINGS = [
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

# Any word may be a month here, so these come last. Not \w, which leaves out Indian vowel signs.
_WORD = r"(?P<month>[^\d\s.,/’'()-]{2,20}+)"
_FOREIGN_SPELLINGS = [
    re.compile(
        rf"(?<![\d:])(?P<day>\d\d?)(?:er|º|°)?{_GAP}(?:de |d[’'])?{_WORD}{_GAP}(?:del? )?{_YEAR}",
        re.IGNORECASE,
    ),
    re.compile(rf"(?<![^\s,]){_WORD}{_GAP}{_DAY}[\s,./-]+(?:del? )?(?P<year>\d{{4}})(?!\d)"),
    re.compile(rf"(?P<year>\d{{4}}){_GAP}(?:m\. )?{_WORD}{_GAP}{_DAY}(?![\d:])"),
    re.compile(r"(?P<year>\d{4}) ?[年년.] ?(?P<month>\d\d?) ?[月월.] ?(?P<day>\d\d?)(?!\d)"),
    re.compile(r"(?P<day>\d\d?) tháng (?P<month>\d\d?)(?:,| năm) (?P<year>\d{4})"),
]

# A heading opens with its day, and has the whole year.
_WEEKDAY = r"(?:[^\W\d]+(?:-feira)?[.,]? )?"
_ANY_DAY = rf"(?P<day>\d\d?)(?:\.|er|º|{_ORDINAL})?"
_ANY_MONTH = r"(?P<month>[^\W\d]+)\.?"
_WHOLE_YEAR = r"(?P<year>\d{4})(?!\d)"
_HEADING_SPELLINGS = [
    re.compile(rf"{_WEEKDAY}{_ANY_DAY} ?(?:de )?{_ANY_MONTH},? (?:del? )?{_WHOLE_YEAR}"),
    re.compile(rf"{_WEEKDAY}{_ANY_MONTH} {_ANY_DAY},? ?{_WHOLE_YEAR}"),
    re.compile(rf"{_WHOLE_YEAR} ?[-年] ?(?P<month>\d\d?) ?[-月] ?(?P<day>\d\d?)(?!\d)"),
]

_PERIOD = re.compile(r"(?:([^\W\d]+)[\w ,./-]{0,30}? )?(?:19|20)\d\d(?:[/-]\d{2,4})?")
_MONTH_OR_YEAR = re.compile(
    r"(?:(?P<before>\d\d?|[^\W\d]+)[-/., ]+)?(?P<year>\d{4})(?:[-/](?P<after>\d\d?))?"
)
_DATE_WORDS = re.compile(
    rf"\b(?:{any_of([*_CALENDAR.short_months, *_CALENDAR.short_weekdays])}[a-z]*"
    rf"|published|posted|on|at|of|[ap]\.?m|[a-z]{{1,3}}t|utc)\b|(?<=\d)(?:{_ORDINAL}|t|z)",
    re.IGNORECASE,
)
_TIME_IN_UTC = re.compile(
    r"(?<![\d:+-])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?"
    r"(?:z|utc|gmt|[+-]00:?(?:00)?)(?![\w:+-])",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(-?\d+)(?:[.,]\d+)?")


def parse_day(written: str, order: DateOrder | None) -> date | None:
    """The whole day that a date field names. Only `order` settles what `is_ambiguous` finds."""
    try:
        day = _parse(written, order)
    except (ValueError, ArithmeticError):
        return None
    return day if day and EARLIEST_YEAR <= day.year <= date.today().year + 100 else None


def may_be_empty(written: str, day: date) -> bool:
    """Whether a program may have written this for no date. A catalogue's "Jan 1, 1970" is meant."""
    return day in _EMPTY_DAYS and (":" in written or not any(map(str.isalpha, written)))


def empty_days(column: Iterable[str]) -> set[date]:
    """Those that stand for no date in this column, as no other of its days is near them."""
    days = {day for written in column if (day := parse_day(written, "dmy"))} - _EMPTY_DAYS
    return {empty for empty in _EMPTY_DAYS if all(abs(day - empty) > _NEAR for day in days)}


def utc_moment(written: str) -> datetime | None:
    """Of a date field that gives its time in UTC, and so not the publisher's own day.

    Midnight is taken for a day without a time, which is how databases write one.
    """
    if len(written) > 40 or not (day := parse_day(written, None)):
        return None
    if number := _NUMBER.fullmatch(written):
        seconds = (_unix_seconds(number[1]) or 0) % 86_400
    elif time := _TIME_IN_UTC.search(written):
        hour = int(time[1]) % 12 + 12 * (time[4].lower() == "pm") if time[4] else int(time[1])
        seconds = 3600 * hour + 60 * int(time[2]) + int(time[3] or 0)
    else:
        return None
    midnight = datetime(day.year, day.month, day.day, tzinfo=UTC)
    return midnight + timedelta(seconds=seconds) if 0 < seconds < 86_400 else None


def heading_day(line: str) -> date | None:
    """The whole day with which a line opens, in any of `HEADING_LOCALES`."""
    for match in filter(None, (spelling.match(line) for spelling in _HEADING_SPELLINGS)):
        with suppress(ValueError):
            return _day_of(match)
    return None


def parse_period(written: str, order: DateOrder | None) -> When | None:
    """A day, or a month as in 2021-04 or April 2021, or a year."""
    if not (match := _MONTH_OR_YEAR.fullmatch(written)):
        day = parse_day(written, order)
        return When(day, "day") if day else None
    month = match["before"] or match["after"]
    number = (
        int(month) if month and month.isdecimal() else _month_numbers().get(folded(month or ""))
    )
    with suppress(ValueError):
        first = date(int(match["year"]), (number or 0) if month else 1, 1)
        return When(first, "month" if month else "year")
    return None


def is_period(line: str) -> bool:
    """Whether the line is a year, or a month or a season of one."""
    if not (period := _PERIOD.fullmatch(line)):
        return False
    name = folded(period[1] or "")
    return not name or name in _month_numbers() or name in _CALENDAR.seasons


def is_only_a_day(line: str) -> bool:
    """Whether a line of text is a day, perhaps with its weekday and time, and says nothing else."""
    if len(line) > 60 or any(character.isalpha() for character in _DATE_WORDS.sub("", line)):
        return False
    return not line.isdigit() and parse_day(line, "dmy") is not None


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
        return _foreign_day(written[:200])
    if match.re is not _YEAR_LAST:
        return _day_of(match)
    first, second = int(match[1]), int(match[3])
    order = _order_shown(match) or order
    if order is None and first != second:
        return None
    day, month = (first, second) if order == "dmy" else (second, first)
    return date(_full_year(match[4]), month, day)


def _day_of(match: re.Match[str]) -> date:
    """Raises ValueError for a word that is no month, or a day that its month lacks."""
    name = match["month"]
    month = int(name) if name.isdecimal() else _month_numbers().get(folded(name), 0)
    return date(_full_year(match["year"]), month, int(match["day"]))


def _foreign_day(written: str) -> date | None:
    matches = (match for spelling in _FOREIGN_SPELLINGS for match in spelling.finditer(written))
    for match in sorted(matches, key=lambda match: match.start()):
        name = folded(match["month"])
        if month := int(name) if name.isdecimal() else _any_month(name):
            return date(_full_year(match["year"]), month, int(match["day"]))
    return None


def _any_month(name: str) -> int | None:
    """Excel cuts names where it likes, so the start of only one month's name will do."""
    if month := _month_numbers().get(name) or _month_numbers(_MORE_LOCALES).get(name):
        return month
    months = {number for whole, number in _month_numbers().items() if whole.startswith(name)}
    return months.pop() if len(months) == 1 and len(name) > 2 else None


@cache
def _month_numbers(locales: tuple[str, ...] = HEADING_LOCALES) -> dict[str, int]:
    return {
        folded(name): number
        for locale in reversed(locales)
        for name, number in Calendar(locale).month_numbers.items()
    }


def _first_date(written: str) -> re.Match[str] | None:
    """In "Published 3 April 2021, updated 1 May 2021", the first."""
    matches = (spelling.search(written[:200]) for spelling in _FIELD_SPELLINGS)
    return min(filter(None, matches), key=lambda match: match.start(), default=None)


def _from_digits(digits: str) -> date | None:
    """20210407 with or without a time, a spreadsheet's day number, or Unix time (in UTC)."""
    if (seconds := _unix_seconds(digits)) is not None:
        return datetime.fromtimestamp(seconds, UTC).date()
    length = len(digits.lstrip("-"))
    if length == 8 or _is_day_and_time(digits):
        return date.fromisoformat(digits[:8])
    return SPREADSHEET_DAY_ZERO + timedelta(int(digits)) if length == 5 else None


def _unix_seconds(digits: str) -> float | None:
    length = len(digits.lstrip("-"))
    if length not in (9, 10, 12, 13) or _is_day_and_time(digits):
        return None
    return int(digits) / (1000 if length > 10 else 1)


def _is_day_and_time(digits: str) -> bool:
    return len(digits) in (10, 12, 14) and digits.startswith(("19", "20"))


def _full_year(digits: str) -> int:
    """News comes from the past."""
    year = int(digits)
    if len(digits) > 2:
        return year
    return 2000 + year if 2000 + year <= date.today().year + 1 else 1900 + year
