"""Dates and names of languages, as the vendors' interfaces and publishers write them."""

import re
import unicodedata
from datetime import date
from functools import cache

from protestwire.readers.dates import parse_day
from protestwire.readers.vendors.paragraphs import one_line

_LOCALES = ("en", "de", "de_AT", "fr", "nl", "es", "it", "pt", "ca", "sv", "da", "nb", "pl", "ru")
_SEASONS = {"spring", "summer", "fall", "autumn", "winter"}

_WEEKDAY = r"(?:[^\W\d]+(?:-feira)?[.,]? )?"
_DAY = r"(?P<day>\d\d?)(?:\.|er|º|st|nd|rd|th)?"
_MONTH = r"(?P<month>[^\W\d]+)\.?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_SPELLINGS = [
    re.compile(rf"{_WEEKDAY}{_DAY} ?(?:de )?{_MONTH},? (?:del? )?{_YEAR}"),
    re.compile(rf"{_WEEKDAY}{_MONTH} {_DAY},? ?{_YEAR}"),
    re.compile(rf"{_YEAR} ?[-年] ?(?P<month>\d\d?) ?[-月] ?(?P<day>\d\d?)(?!\d)"),
]
_PERIOD = re.compile(r"(?:([^\W\d]+)[\w ,./-]{0,30}? )?(?:19|20)\d\d(?:[/-]\d{2,4})?")


def is_date(line: str) -> bool:
    """Whether the line starts with a day, or names a period such as "March 2013"."""
    line = one_line(line)
    period = _PERIOD.fullmatch(line)
    if period and (not period[1] or _folded(period[1]) in _months().keys() | _SEASONS):
        return True
    return _day(line) is not None


def story_date(line: str) -> str:
    """As written, unless it is a day that only ISO makes plain."""
    line = one_line(line)
    day = _day(line)
    return day.isoformat() if day and day != parse_day(line, None) else line


def is_language(line: str) -> bool:
    return len(line) < 40 and _folded(one_line(line).split(" (")[0]) in _language_names()


def _day(line: str) -> date | None:
    for match in filter(None, (spelling.match(line) for spelling in _SPELLINGS)):
        name = match["month"]
        month = int(name) if name.isdecimal() else _months().get(_folded(name), 0)
        try:
            return date(int(match["year"]), month, int(match["day"]))
        except ValueError:
            continue
    return None


def _folded(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        _folded(name): number
        for locale in reversed(_LOCALES)
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, locale).items()
    }


@cache
def _language_names() -> set[str]:
    from babel import Locale

    return {
        _folded(name)
        for locale in (*_LOCALES, "ja", "zh")
        for code, name in Locale.parse(locale).languages.items()
        if len(code) == 2
    } | {"英文"}
