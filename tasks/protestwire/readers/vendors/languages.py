"""Dates and names of languages, as the vendors' interfaces and publishers write them."""

import re
from functools import cache

from protestwire.lang.calendar import folded
from protestwire.readers.dates import HEADING_LOCALES, heading_day, is_period, parse_day
from protestwire.readers.vendors.paragraphs import one_line

_DATE_END = re.compile(r"\d{4}(?:,? [A-Z][a-z]{2,5}day)?(?:,? \d\d?:\d\d[ A-Z]{0,10})?$")


def is_date(line: str) -> bool:
    """Whether the line starts with a day, or names a period such as "March 2013"."""
    line = one_line(line)
    return is_period(line) or heading_day(line) is not None


def is_bare_date(line: str) -> bool:
    """Whether the line is a day, perhaps with its weekday and time, and no part of a sentence."""
    return len(line) < 50 and _DATE_END.search(line) is not None and heading_day(line) is not None


def story_date(line: str) -> str:
    """As written, unless it is a day that only ISO makes plain."""
    line = one_line(line)
    day = heading_day(line)
    return day.isoformat() if day and day != parse_day(line, None) else line


def is_language(line: str) -> bool:
    return len(line) < 40 and folded(one_line(line).split(" (")[0]) in _language_names()


@cache
def _language_names() -> set[str]:
    from babel import Locale

    return {
        folded(name)
        for locale in (*HEADING_LOCALES, "ja", "zh")
        for code, name in Locale.parse(locale).languages.items()
        if len(code) == 2
    } | {"英文"}
