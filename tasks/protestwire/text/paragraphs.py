"""Paragraphs: the stretches of text that no sentence crosses.

A blank line always ends one. A single line break does too, unless the line was wrapped.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

Span = tuple[int, int]

WIDEST_WRAPPED_LINE = 132
# Wrapping leaves ragged lines; a line that stops well short of the others was ended on purpose.
FULL_LINE_SHARE = 0.75

_BLOCK = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_LIST_ITEM = re.compile(r"(?:[-*•·▪]|\(?(?:\d{1,2}|[a-z])[.)])\s")
_ENDS_SENTENCE = re.compile(r"[.!?:…][\"'”’)\]]*$")
_ENDS_MID_PHRASE = re.compile(
    r"(?:,|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|that|was|were|said)"
    r"|\b(?:Mr|Mrs|Ms|Dr|Prof|St)\.)$"
)
_OPENS_SENTENCE = re.compile(
    r"[\"“]|(?:The|A|An|In|On|At|About|After|More|Some|This|It|He|She|They|Police|By"
    r"|Hundreds|Thousands|Dozens)\s|[A-Z][A-Z ,.]{2,40}(?::|\s[-–—(])"
)


def paragraphs(text: str) -> Iterator[Span]:
    for block in _BLOCK.finditer(text):
        lines = list(_LINE.finditer(text, *block.span()))
        width = max(len(line[0]) for line in lines)
        start = lines[0].start()
        for line, following in pairwise(lines):
            if not _is_wrapped(line[0], following[0], width):
                yield start, line.end()
                start = following.start()
        yield start, lines[-1].end()


def _is_wrapped(line: str, following: str, width: int) -> bool:
    ending = line[-20:]
    if _LIST_ITEM.match(following):
        return False
    if _ENDS_MID_PHRASE.search(ending) or following[0].islower():
        return True
    next_word = following.split(maxsplit=1)[0]
    is_full = len(line) + 1 + len(next_word) >= FULL_LINE_SHARE * width
    if width > WIDEST_WRAPPED_LINE or not is_full:
        return False
    if _ENDS_SENTENCE.search(ending):
        # Perhaps an abbreviation: the sentence splitter decides.
        return ending.endswith(".")
    # A headline can fill a line too.
    return not _OPENS_SENTENCE.match(following)
