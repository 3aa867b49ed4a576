"""Dates that count from the publication day: "Sunday", "yesterday", "two weeks ago"."""

import re
from datetime import timedelta

from protestwire.events.date_periods import Precision, When, period
from protestwire.events.date_rules import (
    EVENT_NOUN,
    WEEKDAY,
    NotADate,
    Reading,
    Resolver,
    known,
    rule,
)
from protestwire.events.size_figures import SMALL_NUMBER, number

UNITS: dict[str, Precision] = {"day": "day", "week": "week", "month": "month", "year": "year"}

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY_CUES = "monday tuesday wednesday thursday friday saturday sunday"
_SHIFTS = {"last": -1, "this": 0, "next": 1}
_WHICH = r"(?:(?P<which>last|this past|next|coming) )?"
_NAME_BEFORE = re.compile(
    r"\b(?:Black|Good|Bloody|Palm|Ash|Super|Cyber|Mail on|Scotland on|[Ee]very|[Ee]ach) $"
)
_NAME_AFTER = re.compile(
    r" (?:Times|Telegraph|Mirror|Mail|Express|Herald|Independent|Post|Star|Tribune|World|Sun"
    r"|Observer|Guardian|Leader|Age|Agreement|[Ss]chool)\b"
)


def _weekday(match: re.Match[str], reading: Reading) -> When:
    text, start = match.string, match.start("name")
    if _NAME_BEFORE.search(text, max(0, start - 14), start) or _NAME_AFTER.match(text, match.end()):
        raise NotADate
    published, weekday = known(reading.published), _WEEKDAYS.index(match["name"][:3].lower())
    parts = match.groupdict()
    which = (parts.get("which") or parts.get("after") or "").lower()
    if week := parts.get("week"):
        return period(period(published, "week", _SHIFTS[week.lower()]).day, "day", weekday)
    since, until = (published.weekday() - weekday) % 7, (weekday - published.weekday()) % 7
    if which in ("last", "this past"):
        return period(published, "day", -(since or 7))
    if which:
        return period(published, "day", until or 7)
    return period(published, "day", until if reading.ahead else -since)


def _weekend(match: re.Match[str], reading: Reading) -> When:
    """Its week, since the words do not say which of the two days is meant."""
    published, which = known(reading.published), (match["which"] or "").lower()
    under_way = published.weekday() >= 5
    if which == "next":
        return period(published, "week", under_way)
    if which == "last":
        return period(published, "week", -1)
    return period(published, "week", 0 if reading.ahead or under_way else -1)


def _days(steps: int) -> Resolver:
    return lambda match, reading: period(known(reading.published), "day", steps)


def _ago(match: re.Match[str], reading: Reading) -> When:
    published, count, unit = known(reading.published), int(number(match[1])), match[2].lower()
    if unit == "fortnight":
        return period(published - timedelta(14 * count), "week")
    return period(published, UNITS[unit], -count)


def _shifted(match: re.Match[str], reading: Reading) -> When:
    return period(known(reading.published), UNITS[match[2].lower()], _SHIFTS[match[1].lower()])


def _today(match: re.Match[str], reading: Reading) -> When:
    before = match.string[max(0, match.start() - 20) : match.start()]
    if match[0] == "Today" and re.search(r"\b(?!(?:Earlier|But|And)\b)[A-Z][\w'’]* $", before):
        raise NotADate  # USA Today, India Today
    return period(known(reading.published), "day")


def _some_time_ago(match: re.Match[str], reading: Reading) -> None:
    return None


RELATIVE_RULES = (
    rule(
        _WEEKDAY_CUES,
        rf"(?:overnight (?:on |from )?)?{_WHICH}(?P<name>{WEEKDAY})\b"
        r"(?:,? (?:of )?(?P<week>last|this|next) week\b| (?P<after>last|next)(?=[,.]))?",
        _weekday,
    ),
    # Sun, Mon, Sat, Wed and Thu are also words and names, so they need more to go on.
    rule(
        "mon tue tues wed weds thu thur thurs fri sat sun",
        rf"{_WHICH}(?:(?<=\bon )|(?<=last )|(?<=next )|(?<=since )|(?<=late )|(?<=early )"
        r"|(?-i:(?=Tue|Thur|Fri|TUE|THU|FRI|MON|WED)|(?<=[a-z] )(?<![Tt]he )(?=\w{3}\.)))"
        r"(?=(?-i:[A-Z]))(?P<name>mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b"
        r"(?!(?-i: [A-Z][a-z]| TV)|[-'’])",
        _weekday,
    ),
    rule("yesterday", r"day before yesterday\b", _days(-2)),
    rule("tomorrow", r"day after tomorrow\b", _days(2)),
    rule("yesterday night overnight", r"(?:yesterday|(?<!the )last night|overnight)\b", _days(-1)),
    rule("tomorrow", r"tomorrow\b", _days(1)),
    rule(
        "today tonight morning afternoon evening",
        r"(?:today(?!['’]s Paper)|tonight|this (?:morning|afternoon|evening))\b",
        _today,
    ),
    rule("weekend", r"(?:(?P<which>last|next)|the|this)(?: past)? weekend\b", _weekend),
    rule(
        "ago back",
        rf"(?<!\d[,.])(?<!half )({SMALL_NUMBER}|\d{{1,3}}|a) (day|week|fortnight|month|year)s?"
        r" (?:ago|back)\b",
        _ago,
    ),
    rule("week month year", r"(?<!the )(?<!its )(last|this|next) (week|month|year)\b", _shifted),
    rule(
        "ago earlier",
        r"(?:(?:days|weeks|months?|years?|decades?|century|long) ago"
        r"|(?:weeks?|months?|years?|decades?) earlier)\b",
        _some_time_ago,
    ),
    rule("0", r"(?:in|during|of) the (?:early |late |mid-)?(?:19|20|')?\d0'?s\b", _some_time_ago),
    rule("earlier previous", rf"(?:an earlier|previous) (?:\w+ )?{EVENT_NOUN}", _some_time_ago),
    rule("earlier", rf"(?<=\bin )(?:\w+ )?earlier {EVENT_NOUN}", _some_time_ago),
    rule(
        "previously past",
        r"(?<!the )(?<!\ba )previously\b"
        r"(?! (?:un|little|announced|planned|scheduled|known|reported|thought))"
        r"|in the past(?=[,.]|$)",
        _some_time_ago,
    ),
)
