"""The words that tell two events of one place and day apart."""

import math
import re
from collections.abc import Iterable, Set
from functools import cache

from protestwire.lang.base import Language
from protestwire.lang.words import any_of

STEM = 6
# Longer texts share one word by chance.
FEW_WORDS = 3

_WORD = re.compile(r"[^\W\d_]{3,}")


def content_words(
    sentences: Iterable[str], place_words: Set[str], language: Language
) -> frozenset[str]:
    words = {word for sentence in sentences for word in _WORD.findall(sentence.lower())}
    telling = words - language.stop_words - place_words
    return frozenset(_ending(language).sub("", word)[:STEM] for word in telling)


@cache
def _ending(language: Language) -> re.Pattern[str]:
    return re.compile(f"(?<=...){any_of(language.endings)}$")


def likeness(one: Set[str], other: Set[str]) -> float:
    """From 0 to 1. The shorter text weighs more, so that a brief can match a full report."""
    if not one or not other:
        return 0.0
    shared, (fewer, more) = len(one & other), sorted((len(one), len(other)))
    if shared == 1 and fewer > FEW_WORDS:
        return 0.0
    return shared / (math.pow(fewer, 0.75) * math.pow(more, 0.25))
