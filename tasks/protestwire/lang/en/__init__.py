"""English."""

from protestwire.lang.base import Language
from protestwire.lang.en.calendar import CALENDAR, DATE_WORDS
from protestwire.lang.en.furniture import FURNITURE
from protestwire.lang.en.numbers import NUMBERS
from protestwire.lang.en.pages import PAGE_WORDS
from protestwire.lang.en.place_names import PLACE_NAMES
from protestwire.lang.en.reprint_words import REPRINT_WORDS
from protestwire.lang.en.sentence_words import HYPHEN_WORDS, SENTENCE_WORDS
from protestwire.lang.en.stop_words import (
    COUNTER_PROTEST_NAMES,
    ENDINGS,
    GENERIC_PARTICIPANTS,
    OPPOSING_WORDS,
    STOP_WORDS,
)
from protestwire.lang.pipeline import SpacyPipeline

LANGUAGE = Language(
    code="en",
    pipeline=SpacyPipeline("en_core_web_sm", "3.8.0"),
    search_configuration="english",
    calendar=CALENDAR,
    date_words=DATE_WORDS,
    numbers=NUMBERS,
    sentence_words=SENTENCE_WORDS,
    stop_words=STOP_WORDS,
    generic_participants=GENERIC_PARTICIPANTS,
    opposing_words=OPPOSING_WORDS,
    counter_protest_names=COUNTER_PROTEST_NAMES,
    endings=ENDINGS,
    place_names=PLACE_NAMES,
    furniture=FURNITURE,
    reprint_words=REPRINT_WORDS,
    hyphen_words=HYPHEN_WORDS,
    page_words=PAGE_WORDS,
)
