"""The date that a reader sees with the story. The masthead's is the day of the crawl."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from protestwire import lang
from protestwire.readers import dates
from protestwire.readers.web.outline import Line, Outline, names_of

_WORDS = lang.default().page_words
_LONGEST_STAMP = 200
# A standfirst and a summary may come between the headline and the byline.
_MOST_PROSE = 3
_MOST_LINES = 40
_LINES_ABOVE = 4

_PUBLISHED, _UPDATED, _OF_THE_VISIT = (
    re.compile(label, re.VERBOSE | re.IGNORECASE)
    for label in (_WORDS.published, _WORDS.updated, _WORDS.of_the_visit)
)
_DATE_NAME = re.compile(r"(?<!up)date|time|byline|publish|posted|meta")
_PUBLISHED_NAME = re.compile(r"published|pub[-_]?date|(?:entry|post|article|story)[-_]*date")
_UPDATED_NAME = re.compile(r"update|modified")
_STORY_NAME = re.compile(r"article|story|post|entry")


@dataclass(frozen=True)
class Stamp:
    date: str
    is_update: bool
    line: Line


def stamps(outline: Outline) -> list[Stamp]:
    """The likeliest first."""
    end = prose = 0
    for line in outline.below[:_MOST_LINES]:
        prose += line.is_prose
        if prose == _MOST_PROSE:
            break
        end += 1
    # Without a headline, nothing tells the story's top from the masthead.
    near = outline.below[:end] if outline.headline else []
    story = _story_element(outline)
    inside = set() if story is None else set(story.iter())
    above = outline.above[: -_LINES_ABOVE - 1 : -1]
    near += [line for line in above if line.block in inside]
    near.sort(key=lambda line: not _PUBLISHED.search(line.text))
    far = [*outline.below, *above]
    labelled = [
        line
        for line in far
        if len(line.text) <= _LONGEST_STAMP
        and (
            _PUBLISHED.search(line.text)
            or _PUBLISHED_NAME.search(line.names)
            or _is_timed(line, inside)
        )
        and (line.block in inside or story is None or line in above)
    ]
    return [stamp for line in [*near, *labelled[:_MOST_LINES]] for stamp in _stamps_in(line)]


def _is_timed(line: Line, story: set[Any]) -> bool:
    return line.block in story and any(part.tag == "time" for part in line.inline)


def _story_element(outline: Outline) -> Any:
    around = list(outline.headline.block.iterancestors())[:-2] if outline.headline else []
    named = (
        part for part in around[:3] if part.tag == "main" or _STORY_NAME.search(names_of(part))
    )
    whole = next((part for part in around if part.tag == "article"), None)
    if whole is not None:
        return whole
    # A wrapper of the headline alone is not the story's.
    return next((part for part in named if len(part.text_content()) > 2 * _LONGEST_STAMP), None)


def _stamps_in(line: Line) -> Iterator[Stamp]:
    if len(line.text) > _LONGEST_STAMP or _OF_THE_VISIT.search(line.text) or not _is_stamp(line):
        return
    spaced = " ".join(" ".join(line.pieces).split())
    first, *later = _UPDATED.split(spaced)
    if later and (label := _PUBLISHED.search(spaced)) and label.start() > len(first):
        first = spaced[label.start() :]
    is_named_update = _UPDATED_NAME.search(line.names) and not _PUBLISHED_NAME.search(line.names)
    exact = [
        day
        for part in line.inline
        if part.tag in ("time", "abbr")
        and (day := whole_day(part.get("datetime") or part.get("title")))
    ]
    # Parts of a line may lack spaces between them, or be parts of one word, as in 7<sup>th</sup>.
    first = re.sub(r"(?<=\d) (?=(?:st|nd|rd|th)\b)", "", first)
    if day := whole_day(first) or (None if later else whole_day(line.text)):
        is_update = bool(is_named_update and not later and not _PUBLISHED.search(spaced))
        # The attribute may be in UTC, where the text has the publisher's own day.
        yield Stamp(day, is_update, line)
    elif day := next(iter(exact), None) or whole_day(" ".join(later)):
        is_update = bool(later or is_named_update) and not _PUBLISHED.search(spaced)
        yield Stamp(day, is_update, line)


def _is_stamp(line: Line) -> bool:
    """Not a sentence that names a day, nor another story's headline with its date."""
    linked = [link.text_content() for link in line.links]
    if any(len(text.split()) > 4 and not whole_day(text) for text in linked):
        return False
    words = re.findall(r"[^\W\d_]+", line.text)
    others = [word for word in words if word.islower() and word not in _WORDS.in_stamps]
    if line.is_heading:
        return dates.is_only_a_day(line.text)
    is_marked = _DATE_NAME.search(line.names) or any(part.tag == "time" for part in line.inline)
    is_labelled = _PUBLISHED.match(line.text) or line.text.lower().startswith("by ")
    is_list = re.search("[|·•]", line.text)
    is_likely = (is_marked or is_labelled or is_list) and not line.is_prose
    return len(others) <= (4 if is_likely else 0)


def whole_day(written: str | None) -> str | None:
    """As ISO. A time in UTC stays as it is, for the outlet's time zone to settle the day."""
    written = (written or "").strip()
    # Only with full stops is the day always first.
    order: Any = "dmy" if re.search(r"\d\.\d\d?\.\d{4}", written) else None
    is_number = written.isdigit() and len(written) < 8
    day = None if is_number else dates.parse_day(written, order) or dates.heading_day(written)
    if day is None or day.year < 1800:
        return None
    moment = dates.utc_moment(written)
    return moment.isoformat() if moment else day.isoformat()
