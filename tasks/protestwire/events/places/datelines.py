"""Finds the place from which an article was filed."""

import re

from protestwire.events.places.choice import choose, is_contradicted
from protestwire.events.places.hints import Hints
from protestwire.events.places.mentions import Sentence
from protestwire.events.places.place import Place
from protestwire.events.places.spelling import word_set

_DATELINE = re.compile(
    r"""\s{0,3}(?P<names>[^\W\d_][\w .,'’/-]{1,70}?)
    (?:\ ?\([^()]{1,30}\),?){0,2}
    (?:\ ?(?::(?!\d)|[–—―|]|--)|\ -|(?<=[)A-Z])-(?=\ )|(?<=\))-)\ ?""",
    re.VERBOSE,
)
# Scrapers join a headline and a time stamp to the first sentence.
_BURIED = re.compile(r"(?<= )(?!IST |GMT |[AP]M )(?P<names>[A-Z]{3,20}(?: [A-Z]{3,20})?): ")
_SMALL_WORDS = word_set("de del la es al el upon am and of")


def dateline_span(text: str) -> tuple[str, int] | None:
    """The names in a sentence's dateline, if it seems to have one, and where the rest starts."""
    match = _DATELINE.match(text)
    words = match["names"].split() if match else []
    if match and not any(word.islower() and word not in _SMALL_WORDS for word in words):
        return match["names"], match.end()
    match = _BURIED.search(text, 0, 200)
    return (match["names"], match.end()) if match else None


def resolve_dateline(names: str, hints: Hints) -> Place | None:
    sentence = Sentence(names, is_dateline=True)
    mentions = [mention for mention in sentence.mentions if mention.kind == "name"]
    if not mentions:
        return None
    first, *qualifiers = mentions
    if first.first > 0 and sentence.word(first.first - 1) != ",":
        return None
    # "Clinton: ..." is a quotation.
    if not qualifiers and not names.isupper() and first.candidates[0].weight < 4.7:
        return None
    place = choose(first, qualifiers, hints)
    area = choose(qualifiers[0], [first], hints) if qualifiers else None
    if area and (not place or is_contradicted(first, place, area)):
        return area
    return place
