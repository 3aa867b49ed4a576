"""What the rules that read dates have in common."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from protestwire.events.date_periods import When

WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
EVENT_NOUN = (
    r"(?:(?:protest|demonstration|riot|strike|walkout|sit-in|boycott|blockade|uprising|revolt"
    r"|revolution|rebellion|coup|crackdown|massacre|attack|bomb|bombing|blast|explosion|shooting"
    r"|killing|murder|assassination|kidnapping|abduction|hijacking|siege|raid|assault|incident"
    r"|pogrom|agitation|bandh)s?|(?:march|clash|ambush)(?:es)?|rally|rallies|unrest|violence)\b"
)


class NotADate(ValueError):
    """The words only look like a date. No later rule may read them."""


class NoPublicationDay(Exception):
    """The words are a date, but one that counts from the publication day."""


@dataclass(frozen=True)
class Reading:
    """`ahead` says that the clause announces something, so that "Friday" is the coming one."""

    published: date | None
    ahead: bool


Resolver = Callable[[re.Match[str], Reading], When | None]


@dataclass(frozen=True)
class Rule:
    """Its pattern is tried only on sentences with one of the cues, which saves most of the time."""

    cues: frozenset[str]
    pattern: re.Pattern[str]
    resolve: Resolver


def rule(cues: str, pattern: str, resolve: Resolver) -> Rule:
    compiled = re.compile(rf"\b(?:{pattern})", re.IGNORECASE | re.ASCII)
    return Rule(frozenset(cues.split()), compiled, resolve)


def known(published: date | None) -> date:
    if published is None:
        raise NoPublicationDay
    return published
