"""The kinds of word list that a language has."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

_NOTHING = "(?!)"

Unit = Literal["site", "town", "capital", "district", "region"]


def word_set(text: str) -> frozenset[str]:
    """A table of words, in which an underscore stands for a space."""
    return frozenset(word.replace("_", " ") for word in text.split())


def lower_case(words: Iterable[str]) -> frozenset[str]:
    return frozenset(word.lower() for word in words)


def any_of(words: Iterable[str]) -> str:
    """A pattern that tries the longest first. Without words it matches nothing."""
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or _NOTHING})"


@dataclass(frozen=True)
class SentenceWords:
    """What tells the end of a sentence from an abbreviation's full stop or a wrapped line."""

    # Abbreviations without their last full stop: titles as written, the others in lower case.
    before_name: frozenset[str]
    before_number: frozenset[str]
    before_anything: frozenset[str]
    may_end_sentence: frozenset[str]
    # Words that have a capital only when they come first, and those that may yet follow a title.
    openers: frozenset[str]
    openers_after_title: frozenset[str] = frozenset()
    # Those that show it even without their capital, in lower case.
    caseless_openers: frozenset[str] = frozenset()
    # A line that ends in one of the first was wrapped. One that starts with the second was not.
    mid_phrase: frozenset[str] = frozenset()
    paragraph_openers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class HyphenWords:
    """What tells a compound from a word that was divided at a line's end. All in lower case."""

    # The hyphen stays after the first and before the second.
    compound_starts: frozenset[str] = frozenset()
    compound_ends: frozenset[str] = frozenset()
    # Words that follow a dash, and are seldom the end of another.
    never_endings: frozenset[str] = frozenset()
    # Words that the parts above would join wrongly.
    spellings: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Furniture:
    """Patterns for what a page sets around a story. None matches by default."""

    # A whole line above the story: a byline, a credit, a button.
    header_line: str = _NOTHING
    # How the caption of a picture from another day opens, and how it closes.
    file_caption_start: str = _NOTHING
    file_caption_end: str = _NOTHING
    # What closes any caption.
    credit: str = _NOTHING
    # A word that tells a story's sentence from a caption's, which is in the present.
    news: str = _NOTHING


@dataclass(frozen=True)
class Numbers:
    """All in lower case."""

    words: Mapping[str, int]
    # What a figure before the word is multiplied by.
    scales: Mapping[str, int]
    # The low and the high that the word's plural stands for.
    vague: Mapping[str, tuple[int, int]]
    # The low and the high, as percentages of the figure that follows.
    hedges: Mapping[str, tuple[int, int]]
    # Hedges that give no ceiling, before or after the figure.
    floors: frozenset[str]
    ordinals: Mapping[str, int]
    # What follows digits to make an ordinal.
    ordinal_endings: frozenset[str]
    # "Hundreds", with the key in `vague` or `scales` of each.
    plurals: Mapping[str, str]
    # "Several" and "a few", with their low and high.
    small: Mapping[str, tuple[int, int]]
    # "Half", "both" and "none".
    amounts: Mapping[str, float]
    articles: frozenset[str]
    # "Five and six" are added up, unless "between" comes first. "Five to six" is a range.
    and_words: frozenset[str]
    between_words: frozenset[str]
    to_words: frozenset[str]
    # These show that a figure comes on top of an earlier one.
    further: frozenset[str]
    # What tells "soldiers" and "women" from one person.
    plural_endings: tuple[str, ...]
    plural_words: frozenset[str]


@dataclass(frozen=True)
class DateWords:
    """All in lower case. Babel has the months and the weekdays."""

    # "Yesterday", in days from today.
    near_days: Mapping[str, int]
    # Holidays, by month and day.
    named_days: Mapping[str, tuple[int, int]]
    weekend: frozenset[str]
    # Each is a number of days, weeks, months or years. Shorter ones are no days.
    units: Mapping[str, tuple[int, str]]
    anniversary: frozenset[str]
    # "Last", "this" and "next", as -1, 0 and 1.
    steps: Mapping[str, int]
    ago: frozenset[str]
    # "Two days after" and "two days later" count from something else that the text tells of.
    before: frozenset[str]
    later: frozenset[str]
    # "In two days".
    within: frozenset[str]
    since: frozenset[str]
    until: frozenset[str]
    # What follows a time of day, and the first year of a decade.
    clock: frozenset[str]
    decade_endings: frozenset[str]


@dataclass(frozen=True)
class PlaceNames:
    """Names that the news uses and GeoNames lacks, in rows such as `GB: Britain, UK;`.

    A row's target is `COUNTRY`, `COUNTRY/region` or `COUNTRY//town`, as GeoNames spells them.
    """

    countries: str = ""
    areas: str = ""
    towns_and_sites: str = ""
    demonyms: str = ""
    # Of the United States, after a town and a comma. Here a target is the state's name.
    state_abbreviations: str = ""
    # Well-known outlets by country, as their names or hosts are spelt without spaces.
    outlets: str = ""
    # The rest are in lower case. These may stand beside a name and be no part of it.
    modifiers: frozenset[str] = frozenset()
    # So may these, which say what sort of place bears it.
    units: Mapping[str, Unit] = field(default_factory=dict)
    # What joins a unit to the name after it, and two names in a list.
    of: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    # After one of these, a town only says roughly where a smaller place lies.
    near: frozenset[str] = frozenset()
    # Between two names, these put the first inside the second.
    within: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    # These show that "Mr Houston" is no town.
    titles: frozenset[str] = frozenset()
    # Phrases that stand for the whole country, and for the town from which a story is told.
    nationwide: frozenset[str] = frozenset()
    here: frozenset[str] = frozenset()
    # "40 km from here" is somewhere else.
    distances: frozenset[str] = frozenset()

    @cached_property
    def generic(self) -> frozenset[str]:
        return self.modifiers.union(self.units, self.of, self.articles)


@dataclass(frozen=True)
class ReprintWords:
    """What tells a story from boilerplate. All but the titles are in lower case."""

    # Abbreviations whose full stop ends no sentence.
    titles: frozenset[str] = frozenset()
    # A verbose pattern for what a publisher says of itself, in words with a space on either side.
    notice: str = _NOTHING
    # Numbers too large or vague to be turned into digits.
    quantities: frozenset[str] = frozenset()
    # Common where a publisher speaks of itself or to its readers, and rare in a report.
    house: frozenset[str] = frozenset()
    # The other way about.
    report: frozenset[str] = frozenset()
    # These say nothing of what a text is about.
    common: frozenset[str] = frozenset()


@dataclass(frozen=True)
class PageWords:
    """What web sites say that is not news. Patterns are verbose, and meet text in lower case."""

    # By what they show a page to be.
    walls: Mapping[str, str] = field(default_factory=dict)
    paywall: str = _NOTHING
    # What tells a site's own sentence from a report's.
    to_the_reader: frozenset[str] = frozenset()
    of_sites: frozenset[str] = frozenset()
    of_reports: frozenset[str] = frozenset()
    past: str = _NOTHING
    # How a site's line starts that asks something of the reader.
    call: str = _NOTHING
    # The labels of a date, and all else in lower case that its line may hold.
    published: str = _NOTHING
    updated: str = _NOTHING
    of_the_visit: str = _NOTHING
    in_stamps: frozenset[str] = frozenset()
    # What stands before a link to another story, and the link at the end of a teaser.
    see_also: str = _NOTHING
    read_on: str = _NOTHING
