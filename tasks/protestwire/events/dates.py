"""The dates in a sentence, and which of them is likeliest to be its event's."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Literal

from protestwire.events.date_calendar import CALENDAR_RULES
from protestwire.events.date_clauses import Clauses
from protestwire.events.date_periods import When, period
from protestwire.events.date_relative import RELATIVE_RULES, UNITS
from protestwire.events.date_rules import NoPublicationDay, Reading, Rule

__all__ = ["Dated", "Role", "When", "dates_in"]

Role = Literal["event", "speech", "future", "past"]

_RULES = (*CALENDAR_RULES, *RELATIVE_RULES)
_CUE = re.compile(r"[a-z]+|[0-9]")
_ROLE_ORDER = {"event": 0, "past": 0, "future": 1, "speech": 2}
_PLAINLY_AHEAD = re.compile(r"\b(?:next|coming|tomorrow)\b", re.IGNORECASE)
_PLAINLY_BEHIND = re.compile(r"\b(?:last|past|yesterday|ago|back|since)\b", re.IGNORECASE)
_LONG_BEHIND = re.compile(
    r"[Ll]ast (?:year|month|[A-Z]\w+\b(?<!day))|(?:month|year)s? (?:ago|back)"
)
_RANGE = re.compile(r"(?: \w+)? (?:to|until|till|through|into) (?:early |late )?| ?[-–] ?")
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_COUNTS = {word: count for count, word in enumerate(_ORDINALS.split(), 1)}
_RUNNING = re.compile(
    r"\b(?:enter(?:s|ed|ing)?|in|into) (?:its|their|(?<!in )(?:an?|the)) "
    rf"(?:(\d{{1,3}})(?:st|nd|rd|th)|({'|'.join(_COUNTS)})) "
    r"(?:straight |consecutive |successive )?(day|week|month|year)\b",
    re.ASCII,
)


@dataclass(frozen=True)
class Dated:
    """`when` is None where the words fix no period, or need a publication day that is unknown."""

    when: When | None
    role: Role


@dataclass(frozen=True)
class _Phrase:
    start: int
    end: int
    dated: Dated


def dates_in(sentence: str, published: date | None) -> list[Dated]:
    """The likeliest date of the sentence's event comes first."""
    text = " ".join(sentence.split())
    clauses = Clauses(text)
    phrases = _without_range_ends(text, _phrases(clauses, published))
    phrases = _from_the_start(text, phrases, published)
    if len(phrases) > 1:
        phrases.sort(key=lambda phrase: _rank(phrase, clauses))
    own: list[Dated] = []
    background: list[Dated] = []
    for phrase in phrases:
        role, vague = phrase.dated.role, _is_vague(phrase.dated)
        if role == "future":
            aside = clauses.is_another_plan(phrase.start, phrase.end)
        else:
            aside = role != "speech" and clauses.is_background(phrase.start, phrase.end, vague)
        (background if aside else own).append(phrase.dated)
    # Alone, the year that a march commemorates would pass for the year of the march.
    if any(dated.role != "speech" for dated in own):
        own += background
    return list(dict.fromkeys(own))


def _rank(phrase: _Phrase, clauses: Clauses) -> tuple[int, int]:
    distance = clauses.distance_to_event(phrase.start, phrase.end)
    return _ROLE_ORDER[phrase.dated.role], distance + (40 if _is_vague(phrase.dated) else 0)


def _is_vague(dated: Dated) -> bool:
    return dated.when.precision in ("month", "year") if dated.when else dated.role == "past"


def _phrases(clauses: Clauses, published: date | None) -> list[_Phrase]:
    """In the order of the text. Where two rules match the same words, the earlier rule has them."""
    cues = set(_CUE.findall(clauses.text.lower()))
    taken = bytearray(len(clauses.text))
    phrases = []
    for rule in _RULES:
        if rule.cues.isdisjoint(cues):
            continue
        for match in rule.pattern.finditer(clauses.text):
            start, end = match.span()
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                if dated := _read(rule, match, clauses, published):
                    phrases.append(_Phrase(start, end, dated))
    return sorted(phrases, key=lambda phrase: phrase.start)


def _read(
    rule: Rule, match: re.Match[str], clauses: Clauses, published: date | None
) -> Dated | None:
    start, end = match.span()
    speech = clauses.is_speech(start, end)
    ahead = bool(_PLAINLY_AHEAD.search(match[0])) or (
        not speech
        and not _PLAINLY_BEHIND.search(match.string, max(0, start - 6), end)
        and clauses.is_announced(start, end)
    )
    try:
        when = rule.resolve(match, Reading(published, ahead))
        if when is None:
            return Dated(None, "past")
    except NoPublicationDay:
        when = None
        if not ahead and not speech and _LONG_BEHIND.search(match[0]):
            return Dated(None, "past")
    except (ValueError, OverflowError):  # a name, 31 February, or a day outside the calendar
        return None
    if when and published:
        ahead = when.day > published or (ahead and when.last_day >= published)
    elif when and when.precision == "year":
        ahead = False
    return Dated(when, "future" if ahead else "speech" if speech else "event")


def _without_range_ends(text: str, phrases: list[_Phrase]) -> list[_Phrase]:
    return phrases[:1] + [
        phrase
        for previous, phrase in pairwise(phrases)
        if not _RANGE.fullmatch(text, previous.end, phrase.start)
    ]


def _from_the_start(text: str, phrases: list[_Phrase], published: date | None) -> list[_Phrase]:
    """A strike that "entered its third day on Friday" is dated Wednesday."""
    match = _RUNNING.search(text)
    if not match:
        return phrases
    near = [
        phrase
        for phrase in phrases
        if phrase.dated.role != "speech"
        and (0 <= phrase.start - match.end() < 12 or 0 <= match.start() - phrase.end < 3)
    ]
    if not near and any(phrase.dated.role == "event" for phrase in phrases):
        return phrases
    reached = near[0].dated.when if near else published and When(published, "day")
    if not reached or reached.precision != "day":
        return phrases
    count = int(match[1]) if match[1] else _COUNTS[match[2]]
    try:
        began = period(reached.day, UNITS[match[3]], 1 - max(count, 1))
    except (ValueError, OverflowError):
        return phrases
    role: Role = "future" if published and began.day > published else "event"
    return [_Phrase(*match.span(), Dated(began, role)), *(p for p in phrases if p not in near[:1])]
