"""What a page sets around its story. It stays in the stored text, and is in no sentence.

Bylines and buttons would push the lead out of the opening, and the caption of a file photo tells
of an event from another time as if it were news.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise

from protestwire.lang.base import Language
from protestwire.text.paragraphs import Span, paragraphs
from protestwire.text.sentences import split_sentences

_LONGEST_HEADER_LINE = 160
_MOST_HEADER_LINES = 100
_LONGEST_CAPTION = 600
# The label that opens a caption does not close it.
_OWN_LABEL = 4
# A line of this many words that ends as a sentence does is the story's.
_STORY_WORDS = 10

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?][\"”’]?(?= +[\"“]?[A-Z]|$)")

_pattern = cache(re.compile)


def story_sentences(texts: Sequence[str], language: Language) -> list[list[Span]]:
    """The offsets of each article's sentences."""
    return split_sentences([_story_only(text, language) for text in texts], language)


def _story_only(text: str, language: Language) -> str:
    """With blank lines in the furniture's place, so that offsets hold. Never all of the text."""
    pieces, position = [], 0
    for start, end in sorted([*_header_lines(text, language), *_file_captions(text, language)]):
        start = max(start, position)
        pieces += [text[position:start], "\n" * (end - start)]
        position = max(end, position)
    story = "".join([*pieces, text[position:]])
    return story if story.strip() else text


def _header_lines(text: str, language: Language) -> Iterator[Span]:
    has_capitals = not text.islower()
    for line in islice(_LINE.finditer(text), _MOST_HEADER_LINES):
        if len(line[0]) > _LONGEST_HEADER_LINE:
            return
        # "By Monday" may be the first line of a wrapped sentence.
        goes_on = text[line.end() : line.end() + 5].lstrip()[:1].islower() and has_capitals
        if _pattern(language.furniture.header_line).fullmatch(line[0]) and not goes_on:
            yield line.span()
        elif _SENTENCE_END.search(text, line.start(), line.end()) and (
            len(text[: line.end()].split()) >= _STORY_WORDS
        ):
            return


def _file_captions(text: str, language: Language) -> Iterator[Span]:
    words = language.furniture
    for above, (start, end) in pairwise([(0, 0), *paragraphs(text, language)]):
        opening = text[start : min(end, start + _LONGEST_CAPTION)].replace("\n", " ")
        closing = _pattern(words.file_caption_end).search(opening)
        is_opened = _pattern(words.file_caption_start).match(opening)
        if closing and not closing.start() and (closing.end() == end - start or not is_opened):
            # A bare label belongs to the words behind it or above it, or to none.
            label, rest = (start, start + closing.end()), opening[closing.end() :]
            yield label
            beside = (label[1], end) if rest else above
            is_short = beside[1] - beside[0] <= _LONGEST_CAPTION and end < len(text)
            is_bare = not _SENTENCE_END.search(closing[0])
            if is_short and is_bare and not _pattern(words.news).search(text, *beside):
                yield beside
        elif is_opened:
            # A scraper may run the story on after the caption.
            closing = _pattern(words.file_caption_end).search(opening, _OWN_LABEL)
            if closing := closing or _pattern(words.credit).search(opening, 1):
                yield start, start + closing.end()
                continue
            first = _SENTENCE_END.search(opening)
            has_news = first and _pattern(words.news).search(opening, first.end())
            if end - start <= _LONGEST_CAPTION and end < len(text) and not has_news:
                yield start, end
            elif first:
                yield start, start + first.end()
        elif closing:
            caption = opening[: closing.start()].rstrip(" |")
            ends = [one.end() for one in _SENTENCE_END.finditer(caption)]
            last = max((place for place in ends if place < len(caption)), default=0)
            follows_news = _pattern(words.news).search(caption, 0, last)
            if not (follows_news and _pattern(words.news).search(caption, last)):
                yield start + (last if follows_news else 0), start + closing.end()
