"""What a phrase says of a date, before any arithmetic. The order of its words hardly matters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from protestwire.coding.phrases.terms import Lexicon, Term, listed, valued
from protestwire.lang.base import Language
from protestwire.schema.dates import Precision

YEARS = range(1600, 2200)
SATURDAY = 5

_CLOCK = re.compile(r"(?<![0-9.:])[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?")
_ISO_DAY = re.compile(r"\b([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})\b")
_DAY_IN_DIGITS = re.compile(r"\b([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})\b")
# Lists of `DateWords` whose name is the kind of their terms.
_MARKS = ("weekend", "anniversary", "ago", "before", "later", "within", "since", "until", "clock")
_NUMBERS = ("number", "numeral", "ordinal")


@dataclass(frozen=True)
class Length:
    count: int
    unit: Precision
    # `lasted`, `nth` (the third day), `ago`, `before`, `later` or `within`.
    sense: str


@dataclass(frozen=True)
class DateParts:
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    is_weekend: bool = False
    days_from_today: int | None = None
    # Last, this or next, and the week, month or year that it is said of, if any.
    step: int | None = None
    step_unit: Precision | None = None
    length: Length | None = None
    is_start: bool = False
    is_end: bool = False

    @property
    def names_a_time(self) -> bool:
        named = self.year, self.month, self.day, self.weekday, self.days_from_today, self.step_unit
        return any(part is not None for part in named)

    def completed_by(self, other: "DateParts") -> "DateParts":
        """A day takes the other's month, and a month its year."""
        parts = replace(self, month=other.month) if self.day and not self.month else self
        if parts.month and not parts.year and parts.step is None:
            if other.step_unit == "year":
                return replace(parts, step=other.step, step_unit="year")
            return replace(parts, year=other.year)
        return parts


def date_parts_in(phrase: str, language: Language) -> list[DateParts]:
    """One, or the two ends of a range."""
    if in_digits := _in_digits(phrase):
        return [in_digits]
    terms = _lexicon(language).terms_in(_CLOCK.sub(" ", phrase))
    pairs = zip(terms, [*terms[1:], Term("")], strict=False)
    # Neither "10 am" nor "the 1970s" is a date.
    terms = [
        term
        for term, after in pairs
        if term.kind not in _NUMBERS or after.kind not in ("clock", "decade")
    ]
    has_month = any(term.kind == "month" for term in terms)
    for at, term in enumerate(terms):
        if term.kind in ("to", "and", "until"):
            first, last = _parts(terms[:at], has_month), _parts(terms[at + 1 :], has_month)
            if first.names_a_time and last.names_a_time:
                return _ends(first, last)
    return [_parts(terms, has_month)]


def _ends(first: DateParts, last: DateParts) -> list[DateParts]:
    start, end = first.completed_by(last), last.completed_by(first)
    if start.year and start.year == end.year and (start.month or 0) > (end.month or 12):
        start = replace(start, year=start.year - (not first.year))
        end = replace(end, year=start.year + 1) if start.year else end
    return [start, replace(end, is_end=True)]


@cache
def _lexicon(language: Language) -> Lexicon:
    calendar, words = language.calendar, language.date_words
    weekdays = (*enumerate(calendar.short_weekdays), *enumerate(calendar.weekdays))
    return Lexicon(
        language.numbers,
        [
            *valued("weekday", {name: number for number, name in weekdays}),
            *valued("month", calendar.month_numbers),
            *valued("near", words.near_days),
            *valued("named", words.named_days),
            *valued("unit", words.units),
            *valued("step", words.steps),
            *listed("decade", words.decade_endings),
            *listed("vague", [*language.numbers.small, *language.numbers.plurals]),
            *(entry for kind in _MARKS for entry in listed(kind, getattr(words, kind))),
        ],
    )


def _in_digits(phrase: str) -> DateParts | None:
    """Of 03/04/2021 only the year is certain."""
    if match := _ISO_DAY.search(phrase):
        year, month, day = map(int, match.groups())
    elif match := _DAY_IN_DIGITS.search(phrase):
        *both, year = map(int, match.groups())
        month, day = sorted(both)
        if month != day <= 12:
            return DateParts(year) if year in YEARS else None
    else:
        return None
    return DateParts(year, month, day) if year in YEARS else None


def _parts(terms: Sequence[Term], has_month: bool) -> DateParts:
    first_of: dict[str, Any] = {term.kind: term.value for term in reversed(terms)}
    length, counted_at = _length(terms)
    if has_month and length and length.sense in ("before", "later"):
        # "Two days before the 11 May election".
        return DateParts()
    figures = [
        term
        for at, term in enumerate(terms)
        if term.kind in _NUMBERS and at != counted_at and isinstance(term.value, int)
    ]
    days = [one for one in figures if 1 <= one.value <= 31]
    month, day = first_of.get("named", (first_of.get("month"), None))
    is_ordinal_alone = first_of.keys() <= {"ordinal", "word", "since", "until", "before"}
    if days and not day and (has_month or is_ordinal_alone):
        # "The first Monday of May" is not its first day.
        is_nth = days[0].kind == "ordinal" and terms[-1] != days[0]
        counts_weekdays = is_nth and terms[terms.index(days[0]) + 1].kind in ("weekday", "unit")
        day = None if counts_weekdays else days[0].value
    is_stepped = "step" in first_of and "vague" not in first_of and not length
    size, unit = first_of.get("unit", (0, None))
    return DateParts(
        year=next((one.value for one in figures if one.value in YEARS), None),
        month=month,
        day=day,
        weekday=SATURDAY if "weekend" in first_of else first_of.get("weekday"),
        is_weekend="weekend" in first_of,
        days_from_today=first_of.get("near"),
        step=first_of["step"] if is_stepped else None,
        step_unit=unit if is_stepped and size == 1 and unit != "day" else None,
        length=length,
        is_start="since" in first_of,
        is_end="until" in first_of and "since" not in first_of,
    )


def _length(terms: Sequence[Term]) -> tuple[Length | None, int | None]:
    """With the position of its number."""
    kinds = [term.kind for term in terms]
    at = next((at for at, kind in enumerate(kinds) if kind in ("unit", "anniversary")), None)
    if at is None or "vague" in kinds[:at]:
        return None, None
    # "Third straight day".
    counted_at = next((n for n in range(at - 1, -1, -1) if kinds[n] != "word"), None)
    if counted_at is None or kinds[counted_at] not in (*_NUMBERS, "article"):
        return None, None
    count = 1 if kinds[counted_at] == "article" else int(terms[counted_at].value)
    if count in YEARS or "month" in kinds[max(0, counted_at - 1) : counted_at]:
        return None, None
    if kinds[at] == "anniversary":
        return Length(count, "year", "before"), counted_at
    size, unit = terms[at].value
    if kinds[counted_at] == "ordinal":
        sense = "nth"
    elif kinds[at + 1 : at + 2] in (["ago"], ["before"], ["later"]):
        sense = kinds[at + 1]
    elif "ago" in kinds:
        sense = "ago"
    else:
        sense = "within" if "within" in kinds[:at] else "lasted"
    return (Length(count * size, unit, sense) if count * size else None), counted_at
