"""What a language's folder provides."""

from dataclasses import dataclass, field

from protestwire.lang.calendar import Calendar
from protestwire.lang.pipeline import SpacyPipeline
from protestwire.lang.words import (
    DateWords,
    Furniture,
    HyphenWords,
    Numbers,
    PageWords,
    PlaceNames,
    ReprintWords,
    SentenceWords,
)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    pipeline: SpacyPipeline
    # One of PostgreSQL's text search configurations.
    search_configuration: str
    calendar: Calendar
    date_words: DateWords
    numbers: Numbers
    sentence_words: SentenceWords
    # Grammar, and what every report of an event says.
    stop_words: frozenset[str]
    # Participants that tell no event from another, and words that mark the other side's.
    generic_participants: frozenset[str]
    opposing_words: frozenset[str]
    # How the words for a counter-protest and its people begin, with a space for a hyphen.
    counter_protest_names: frozenset[str]
    # What a word loses to become its stem.
    endings: frozenset[str]
    place_names: PlaceNames
    furniture: Furniture = field(default_factory=Furniture)
    # Only the default language's are used, for every text: stored keys depend on them.
    reprint_words: ReprintWords = field(default_factory=ReprintWords)
    hyphen_words: HyphenWords = field(default_factory=HyphenWords)
    # The default language's too: they are read before a text's language is known.
    page_words: PageWords = field(default_factory=PageWords)
