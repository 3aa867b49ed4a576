"""Dates that name a month or a year: "4 March", "last May", "the 1976 march"."""

import re
from calendar import monthrange
from datetime import date

from protestwire.events.date_periods import When
from protestwire.events.date_rules import EVENT_NOUN, WEEKDAY, NotADate, Reading, known, rule

_MONTHS = "January February March April May June July August September October November December"
_SPELLINGS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3])
} | {"Sept": 9}
# Lower-case "may" and "march" are verbs.
_MONTH = "(?-i:{})".format("|".join(f"{name}|{name.upper()}" for name in _SPELLINGS))
_MONTH_CUES = " ".join(_SPELLINGS).lower()
_FULL_MONTH = "(?-i:{})".format("|".join(f"{name}|{name.upper()}" for name in _MONTHS.split()))
_DIGITS = "0 1 2 3 4 5 6 7 8 9"
_TH = r"(?:st|nd|rd|th)?\b(?![,.:]\d{2}(?!\d\d)|%)"
_YEAR = r"(?:1[89]|20)\d\d\b(?![,.]\d|%|-strong)"
# "2000 people" is a count even where a year could stand.
_TRUE_YEAR = rf"(?!\d\d00 (?!{EVENT_NOUN})(?:people|police|men|women|(?-i:[a-z]+[^\Wsaiu]s))\b)"
_WHICH_YEAR = (
    rf"(?:(?:,? | of |,){_TRUE_YEAR}(?P<year>{_YEAR})"
    r"|,? (?:of )?(?P<shift>last|this|next) year\b)?"
)
_TO = r"(?: ?[-–/] ?| (?:to|and|until|till|through) )"
_ON_WEEKDAY = (
    rf"(?:(?:{WEEKDAY}|mon|tues?|wed|thu(?:rs)?|fri|sat|sun)"
    r"(?: (?:morning|afternoon|evening|night))?,? \(?(?:the )?)?"
)
_SHIFTS = {"last": -1, "this": 0, "next": 1}

_NAMED_AFTER_A_DATE = re.compile(
    r" (?:Youth )?(?:Square|Street|Avenue|Road|Bridge|Park|Stadium|City|University|Movement"
    r"|Alliance|Coalition|Brigades?|Group|Committee|Commission|Memorial|movement|alliance)\b"
)
_END_OF_A_NAME = re.compile(
    r"\b(?!(?:On|In|Since|The|By|From|Last|This|Early|Late|Of|Until|Between|During|After|Before"
    r"|An|Around|\w+day)\b)[A-Z][a-z]+ $|(?:[Ww]omen|[Pp]eople)['’]s $"
)
_STAMP = re.compile(r",? (?:\d{4} )?\((?:[A-Z][\w-]{1,15} ?){1,3}\) ?[-–—:]|,? \d\d?:\d\d| IST")
_DATELINE = re.compile(r"[A-Z]{3}(?:, [A-Z][\w .]{1,20})?[,:] ?\(?$")
_DATELINE_END = re.compile(r"\)? ?(?:[-–—:]|\(\w+\))")


def _check_month(match: re.Match[str]) -> None:
    """Rejects names, and the date that a wire or a web page puts on its own copy."""
    text, start, end = match.string, match.start(), match.end()
    before = text[max(0, start - 30) : start]
    is_a_name_too = match["month"] in ("March", "April", "May", "June", "August")
    if (
        _NAMED_AFTER_A_DATE.match(text, end)
        or (is_a_name_too and match.start("month") == start and _END_OF_A_NAME.search(before))
        or (_STAMP.match(text, end) and not f" {before}".lower().endswith(" on "))
        or (_DATELINE.search(before) and _DATELINE_END.match(text, end))
    ):
        raise NotADate


def _day(match: re.Match[str], reading: Reading) -> When:
    _check_month(match)
    month, day = _SPELLINGS[match["month"].title()], int(match["day"])
    date(2000, month, day)  # raises for a day that no year has
    if match["year"] or match["shift"]:
        end_month = _SPELLINGS[(match["end_month"] or match["month"]).title()]
        return When(date(_year(match, reading) - (end_month < month), month, day), "day")
    published = known(reading.published)
    year, step = published.year, 1 if reading.ahead else -1
    while day > monthrange(year, month)[1] or step * (date(year, month, day) - published).days < 0:
        year += step
    return When(date(year, month, day), "day")


def _year(match: re.Match[str], reading: Reading) -> int:
    if match["year"]:
        return int(match["year"])
    return known(reading.published).year + _SHIFTS[match["shift"].lower()]


def _month_of_a_year(match: re.Match[str], reading: Reading) -> When:
    _check_month(match)
    return When(date(_year(match, reading), _SPELLINGS[match["month"].title()], 1), "month")


def _month(match: re.Match[str], reading: Reading) -> When:
    month, published = _SPELLINGS[match["month"].title()], known(reading.published)
    word = match["word"].lower()
    if word == "this":
        year = published.year
    elif word == "last":
        year = published.year - (month >= published.month)
    elif word == "next":
        year = published.year + (month <= published.month)
    elif reading.ahead:
        year = published.year + (month < published.month)
    else:
        year = published.year - (month > published.month)
    return When(date(year, month, 1), "month")


def _iso(match: re.Match[str], reading: Reading) -> When:
    return When(date(int(match[1]), int(match[2]), int(match[3])), "day")


def _numeric(match: re.Match[str], reading: Reading) -> When:
    first, second = int(match[1]), int(match[3])
    if match[2] == "." or first > 12 or first == second:
        return When(date(int(match[4]), second, first), "day")
    if second > 12:
        return When(date(int(match[4]), first, second), "day")
    raise NotADate  # 03/04/2021 could be either


def _plain_year(match: re.Match[str], reading: Reading) -> When:
    return When(date(int(match["year"]), 1, 1), "year")


_NAMED_DAYS = {"9/11": date(2001, 9, 11), "7/7": date(2005, 7, 7), "26/11": date(2008, 11, 26)}

CALENDAR_RULES = (
    rule(_DIGITS, r"(\d{4})-(\d\d)-(\d\d)(?!\d)", _iso),
    rule(_DIGITS, rf"(\d\d?)([./-])(\d\d?)\2({_YEAR})", _numeric),
    rule(
        _MONTH_CUES,
        rf"{_ON_WEEKDAY}(?<!\d[,.:])(?P<day>\d\d?){_TH}(?:{_TO}\d\d?{_TH})? (?:of )?"
        rf"(?P<month>{_MONTH})\b(?! \d\d?\b(?![:.]))"
        rf"(?:{_TO}\d\d?{_TH} (?P<end_month>{_MONTH})\b)?{_WHICH_YEAR}",
        _day,
    ),
    rule(
        _MONTH_CUES,
        # "In March 20 people died" names no day.
        rf"{_ON_WEEKDAY}(?:(?<!\bin )|(?=\w+ \d\d?(?:st|nd|rd|th|,| {EVENT_NOUN})))"
        rf"(?P<month>{_MONTH})(?:\.? (?:the )?|\.)(?P<day>\d\d?){_TH}"
        rf"(?:{_TO}(?:(?P<end_month>{_MONTH})\.? )?\d\d?{_TH})?{_WHICH_YEAR}",
        _day,
    ),
    rule(
        _MONTH_CUES,
        rf"(?P<month>{_MONTH})\b\.?(?:{_TO}{_MONTH})?{_WHICH_YEAR}(?(year)|(?(shift)|(?!)))",
        _month_of_a_year,
    ),
    rule(
        _MONTH_CUES,
        r"(?P<word>in|since|during|from|between|last|this|next|early|late|mid|(?:end|start) of"
        rf"|the(?= \w+ {EVENT_NOUN}))[ -](?P<month>{_FULL_MONTH})\b"
        r"(?!['’]s|(?-i: (?:for |of |Against )?[A-Z][a-z]))",
        _month,
    ),
    rule(
        _DIGITS,
        r"(?<!/)(?:9/11|7/7|26/11)\b(?!/)",
        lambda match, reading: When(_NAMED_DAYS[match[0]], "day"),
    ),
    rule(
        _DIGITS,
        r"(?:in|since|during|(?:from|between)(?= \d\d(?!00))|early|late|mid"
        rf"|(?:spring|summer|autumn|fall|winter|end|start) of)[ -]{_TRUE_YEAR}(?P<year>{_YEAR})",
        _plain_year,
    ),
    rule(
        _DIGITS,
        rf"(?P<year>{_YEAR})(?:[-–]\d\d(?:\d\d)?)?"
        rf"(?= (?:(?:(?-i:[A-Z])[\w'’.-]*|[a-z-]*[^\Ws]|bus|mass)(?<!people) ){{0,3}}{EVENT_NOUN})"
        r"(?<!\d\d00)",
        _plain_year,
    ),
    rule(_DIGITS, rf"the (?P<year>\d\d00)(?= (?:(?-i:[A-Z])\w+ )?{EVENT_NOUN})", _plain_year),
    rule(_DIGITS, rf"(?<=[a-z] )of (?P<year>{_YEAR})(?<!00)(?! [a-z]+s\b| people)", _plain_year),
)
