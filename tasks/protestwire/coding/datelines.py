"""Where and when an article says that it was filed, told by its form alone and in any case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.lang.base import Language
from protestwire.lang.words import any_of

# A headline and a byline may come first.
OPENING_SENTENCES = 3
_LONGEST = 110
_MOST_WORDS_IN_A_NAME = 4

_BRACKETS = re.compile(r"\([^()]{1,40}\)|(?<= )/[^/]{1,30}/")
_END = re.compile(r":(?!\d)|[–—―|=]|--|\s-|-\s|(?<=\))\.?-")
_TIME = re.compile(r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m\b)?(?: [a-z]{2}t\b)?", re.IGNORECASE)
_STAMP = re.compile(r"\d:\d\d(?: ?[ap]m| [a-z]{2}t| hrs)+ ", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_]+(?:[ .'’-]{1,2}[^\W\d_]+)*\.?")


@dataclass(frozen=True)
class Dateline:
    """Its `names` are the town's and then perhaps its region's, its country's or an agency's.

    Only a gazetteer can tell "PUNE:" from "UPDATE:".
    """

    names: tuple[str, ...]
    date_words: str | None
    # Whether it has a date or an agency's credit, as a speaker's name or a headline has not.
    is_formal: bool
    sentence: int
    # Where the story starts in that sentence.
    end: int


def dateline_of(article: EventArticle) -> Dateline | None:
    return dateline_in(article.sentences, lang.get(article.language))


def dateline_in(sentences: Sequence[str], language: Language) -> Dateline | None:
    """The first formal one, else the first."""
    found = []
    for position, sentence in enumerate(sentences[:OPENING_SENTENCES]):
        # "PURI, May 21. — The…" is split at its full stop.
        following = sentences[position + 1][:1] if position + 1 < len(sentences) else ""
        opening = f"{sentence} {following} " if following in "-–—" else sentence
        dateline = _after_a_stamp(sentence, position, language)
        if dateline := dateline or _read(opening[:_LONGEST], position, language):
            found.append(dateline)
    return max(found, key=lambda dateline: dateline.is_formal, default=None)


def _after_a_stamp(sentence: str, position: int, language: Language) -> Dateline | None:
    """A scraper may run the headline, the time and the story together."""
    if not (stamp := _STAMP.search(sentence, 0, 2 * _LONGEST)):
        return None
    dateline = _read(sentence[stamp.end() :][:_LONGEST], position, language)
    if not dateline:
        return None
    day = _date_pattern(language).search(sentence, max(0, stamp.start() - 30), stamp.start())
    date_words = dateline.date_words or (day[0] if day else None)
    return replace(dateline, date_words=date_words, is_formal=True, end=dateline.end + stamp.end())


def _read(opening: str, position: int, language: Language) -> Dateline | None:
    mark, credit = _END.search(opening), _BRACKETS.search(opening)
    if mark and (dateline := _parsed(opening[: mark.start()], position, mark.end(), language)):
        return dateline
    # With no mark after the credit, only a date tells it from "The union (NUM) said".
    dateline = credit and _parsed(opening[: credit.end()], position, credit.end(), language)
    return dateline if dateline and dateline.date_words else None


def _parsed(head: str, position: int, end: int, language: Language) -> Dateline | None:
    bracketed = [found[1:-1] for found in _BRACKETS.findall(head)]
    bare = _TIME.sub(",", _BRACKETS.sub(",", head))
    day = _date_pattern(language).search(bare)
    names = _parts(f"{bare[: day.start()]},{bare[day.end() :]}" if day else bare)
    if day and not names:
        # "March 6, 2019 (JUBA)"
        names = _parts(",".join(bracketed))
    if not names or not all(map(_is_name, names)):
        return None
    return Dateline(names, day[0] if day else None, bool(day or bracketed), position, end)


def _parts(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in re.split("[,/]", text) if part.strip(" ."))


def _is_name(words: str) -> bool:
    return bool(_NAME.fullmatch(words)) and len(words.split()) <= _MOST_WORDS_IN_A_NAME


@cache
def _date_pattern(language: Language) -> re.Pattern[str]:
    calendar = language.calendar
    month = rf"{any_of(calendar.month_numbers)}\b\.?"
    day = r"\d{1,2}(?!\d)[^\W\d]{0,2}\b"
    return re.compile(
        rf"""\b(?:{any_of(calendar.weekdays)},?\ )?
        (?:(?:{month}\ ?{day}|{day}\.?\ (?:\w\w\ )?{month})(?:(?:,?\ (?:\w\w\ )?|/)\d{{4}})?
           |\d{{1,2}}[/.]\d{{1,2}}(?:[/.]\d{{2,4}})?)""",
        re.IGNORECASE | re.VERBOSE,
    )
