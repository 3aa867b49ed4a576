"""How much two texts have in common, whatever their spacing, case and punctuation."""

import re
import unicodedata
import zlib
from collections.abc import Set
from itertools import pairwise

from protestwire import lang

# A long text is judged by its opening.
CHARACTERS_COMPARED = 20_000
MARK_LENGTH = 40
SENTENCE_MARKS = 3

# Chinese and Japanese have no spaces, so there a character counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_STOP = re.compile(r"[.!?…。।]")


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text[:CHARACTERS_COMPARED]).casefold())


def letters(text: str) -> str:
    return "".join(words(text))


def overlap(one: str, other: str) -> float:
    """From 0 to 1: about 0.2 for two stories on a subject, 0.5 for a rewrite, 0.8 for an edit."""
    first, second = words(one), words(other)
    usual = lang.default().stop_words
    telling = [{word for word in each if len(word) > 2} - usual for each in (first, second)]
    wording = _shared(set(pairwise(first)), set(pairwise(second)))
    return (wording + _shared(*telling)) / 2 if all(telling) else wording


def share_within(part: str, whole: str) -> float:
    """How much of `part` stands in `whole`, counting only sentences that do so word for word."""
    sentences, held = _sentences(part), letters(whole)
    found = sum(len(sentence) for sentence in sentences if sentence in held)
    return found / max(sum(map(len, sentences)), 1)


def marks(text: str) -> list[str]:
    """The opening, and the ends of a few sentences. Texts that are nearly the same share one."""
    ends = {sentence[-MARK_LENGTH:] for sentence in _sentences(text) if len(sentence) > 20}
    chosen = sorted(ends, key=lambda end: (zlib.crc32(end.encode()), end))[:SENTENCE_MARKS]
    return [letters(text)[:MARK_LENGTH], *chosen]


def _sentences(text: str) -> list[str]:
    return [letters(sentence) for sentence in _STOP.split(text[:CHARACTERS_COMPARED])]


def _shared(first: Set[object], second: Set[object]) -> float:
    return len(first & second) / max(min(len(first), len(second)), 1)
