"""The words that tell two events of one place and day apart."""

import math
import re
from collections.abc import Iterable, Set

STEM = 6
# Longer texts share one word by chance.
FEW_WORDS = 3

_WORD = re.compile(r"[^\W\d_]{3,}")
# Grammar, and what every report of an event says.
_EMPTY = """
    the and for with from that this these those their them they its his her him she who whom which
    what when where while was were are has have had been being will would could may might not but
    after before during over under against about into onto out off near outside inside through
    across around between among along amid than then there here also more most some many several
    other another least nearly almost all both any one two three four five six seven eight nine ten
    dozen dozens scores hundred hundreds thousand thousands tens million millions number part
    said say says told according reported report reports news official officials spokesman witnesses
    monday tuesday wednesday thursday friday saturday sunday today yesterday morning afternoon
    evening night day days week month year years last early late earlier local time first second
    january february april june july august september october november december
    protest protests protested protesting protesters protestors demonstration demonstrators
    demonstrated march marched marches marchers marching rally rallied rallies strike strikes
    striking strikers walkout walked went gathered gather crowd crowds people staged stage held hold
    took take place joined demand demands demanded demanding calling called call street streets
    city town capital centre center central northern southern eastern western north south east west
    province state district region country police government authorities new higher better
    attack attacks attacked killed kill kills killing dead died injured injuring injures wounded
    wounding others including
    reuters afp xinhua pti ians sapa associated press agency correspondent reporters
    carried carrying chanted chanting shouted shouting waved waving holding slogans signs banners
    placards flags urged urging organisers organizers activists supporters members workers peaceful
    plan plans planned proposed recent group main front angry anger support
"""
_EMPTY_WORDS = frozenset(_EMPTY.split())


def content_words(sentences: Iterable[str], place_words: Set[str]) -> frozenset[str]:
    words = {word for sentence in sentences for word in _WORD.findall(sentence.lower())}
    return frozenset(map(_stem, words - _EMPTY_WORDS - place_words))


def likeness(one: Set[str], other: Set[str]) -> float:
    """From 0 to 1. The shorter text weighs more, so that a brief can match a full report."""
    if not one or not other:
        return 0.0
    fewer, more = sorted((len(one), len(other)))
    if len(one & other) == 1 and fewer > FEW_WORDS:
        return 0.0
    return len(one & other) / (math.pow(fewer, 0.75) * math.pow(more, 0.25))


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:ing|ers?|ed|es|e|s)$", "", word)[:STEM]
