"""Paragraphs: the stretches of text that no sentence crosses.

A line break ends one, unless the line was wrapped. So does a blank line, unless it stands in the
middle of a sentence, as in double-spaced text or between the columns of a scanned page.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from protestwire.lang.base import Language
from protestwire.lang.words import any_of

Span = tuple[int, int]

WIDEST_WRAPPED_LINE = 132
# Wrapping leaves ragged lines; a line that stops well short of the others was ended on purpose.
FULL_LINE_SHARE = 0.75
# Text is double-spaced if this share of its blank lines are plainly inside a sentence.
_BROKEN_SHARE = 0.25
_WIDEST_GAP = 4
_FEWEST_WORDS_BEFORE_GAP = 5

_LOWER_CASE_WORD = re.compile(r"[a-zß-ÿ][a-zß-ÿ'’-]*+[.,;]?(?!\S)")
_BLOCK = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_LIST_ITEM = re.compile(r"(?:[-*•·▪]|\(?(?:\d{1,2}|[a-z])[.)])\s")
_ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)\]]*$")


def paragraphs(text: str, language: Language) -> Iterator[Span]:
    for block_start, block_end in _blocks(text, language):
        lines = list(_LINE.finditer(text, block_start, block_end))
        width = max(len(line[0]) for line in lines)
        start = lines[0].start()
        has_capitals = not text[block_start:block_end].islower()
        for line, following in pairwise(lines):
            if not _is_wrapped(line[0], following[0], width, has_capitals, language):
                yield start, line.end()
                start = following.start()
        yield start, lines[-1].end()


def _blocks(text: str, language: Language) -> Iterator[Span]:
    """The stretches between the blank lines that are meant."""
    blocks = list(_BLOCK.finditer(text))
    has_capitals = not text.islower()
    goes_on = [
        _goes_on(one[0], other[0], has_capitals, language) for one, other in pairwise(blocks)
    ]
    is_double_spaced = sum(goes_on) >= max(2, _BROKEN_SHARE * len(goes_on)) and all(
        len(block[0]) <= WIDEST_WRAPPED_LINE and "\n" not in block[0] for block in blocks
    )
    start = None
    for place, block in enumerate(blocks):
        start = block.start() if start is None else start
        is_joined = (
            place < len(goes_on)
            and (goes_on[place] or is_double_spaced)
            and text.count("\n", block.end(), blocks[place + 1].start()) <= _WIDEST_GAP
        )
        if not is_joined:
            yield start, block.end()
            start = None


def _goes_on(block: str, following: str, has_capitals: bool, language: Language) -> bool:
    ending = block[-100:].rstrip()
    if _ENDS_SENTENCE.search(ending) or _LIST_ITEM.match(following):
        return False
    if has_capitals and _LOWER_CASE_WORD.match(following):
        return True
    # "Strike goes on" is a headline.
    is_long = len(ending.split()) >= _FEWEST_WORDS_BEFORE_GAP
    ending = ending.lower() if ending.isupper() else ending
    is_mid_phrase = is_long and _mid_phrase_ending(language).search(ending) is not None
    # No headline starts in the middle of a sentence.
    is_continued = has_capitals and _LOWER_CASE_WORD.match(block) is not None
    return (is_mid_phrase or (is_long and is_continued)) and not _paragraph_opening(language).match(
        following
    )


def _is_wrapped(
    line: str, following: str, width: int, has_capitals: bool, language: Language
) -> bool:
    ending = line[-20:].lower() if (line + following).isupper() else line[-20:]
    if _LIST_ITEM.match(following):
        return False
    if _mid_phrase_ending(language).search(ending) or (has_capitals and following[0].islower()):
        return True
    next_word = following.split(maxsplit=1)[0]
    is_full = len(line) + 1 + len(next_word) >= FULL_LINE_SHARE * width
    if width > WIDEST_WRAPPED_LINE or not is_full:
        return False
    if _ENDS_SENTENCE.search(ending):
        # Perhaps an abbreviation: the sentence splitter decides.
        return ending.endswith(".")
    # A headline can fill a line too.
    return not _paragraph_opening(language).match(following)


@cache
def _mid_phrase_ending(language: Language) -> re.Pattern[str]:
    return re.compile(rf"(?:,|\b{any_of(language.sentence_words.mid_phrase)})$")


@cache
def _paragraph_opening(language: Language) -> re.Pattern[str]:
    """A quotation, a usual first word or a dateline."""
    opener = any_of(language.sentence_words.paragraph_openers)
    return re.compile(rf"[\"“]|{opener}\s|[A-Z][A-Z ,.]{{2,40}}(?::|\s[-–—(])")
