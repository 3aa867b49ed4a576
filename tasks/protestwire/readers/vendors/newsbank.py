"""NewsBank: headline, a line with source and date, Labels:, the text, and more Labels:."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from protestwire.readers.base import Record, Story
from protestwire.readers.vendors.exports import checked, closing
from protestwire.readers.vendors.languages import is_bare_date, story_date
from protestwire.readers.vendors.paragraphs import (
    body_of,
    is_copyright,
    is_prose,
    line_by_line,
    one_line,
    starts_as_prose,
)

_FIELD = re.compile(
    r"(author/byline|record(?: number)?|readability|index terms|author|byline|edition|section"
    r"|pages?|column|series|dateline|type|word count|caption|memo|correction|copyright|paper"
    r"|title|date|language|url|openurl) ?:(?: (.*)|$)",
    re.IGNORECASE,
)
_FURNITURE = re.compile(
    r"[\d,]+(?: words)?|words|openurl link.*|read news document|browse issues|hide details"
    r"|•? ?citation(?: \(.{1,30}\))?|article \d+ of \d+|[-_=*]{5,}|https?://\S*newsbank\S*",
    re.IGNORECASE,
)
_RECORD = r"record(?: number ?: [\w-]*\d[\w-]*|: (?=.*\d)[\w-]{8,})$"
_SIGN = re.compile(
    rf"{_RECORD}|author/byline ?:|openurl link|readability:.*grade|index terms:|(?-i:Paper: )",
    re.IGNORECASE,
)
_NAME = re.compile(r"from NewsBank|NewsBank(?::|,? [Ii]nc\b)|newsbank[.-]com|^NewsBank\b.{0,40}$")
_ENDING = re.compile(rf"{_RECORD}|•? ?citation \(.{{1,30}}\)$", re.IGNORECASE)
_SEPARATOR = re.compile(r" [-–|] ")
_LONGEST_HEADER = 12


@dataclass(frozen=True)
class _Heading:
    """`top` and `end` are places among the lines that are not blank."""

    top: int
    end: int
    title: str | None
    source: str
    date: str


def is_export(lines: list[str]) -> bool:
    filled = [line for line in map(one_line, lines) if line]
    has_sign = any(_SIGN.match(line) or _NAME.search(line) for line in filled)
    first = next(_headings(filled), None) if has_sign else None
    return first is not None and not starts_as_prose(filled[: first.top])


def is_field(line: str) -> bool:
    return bool(_FIELD.match(line) or _FURNITURE.fullmatch(line))


def source_and_date(line: str) -> tuple[str, str] | None:
    """From "March 7, 2021 | Harbour Post" or "Harbour Post (NJ) - Sunday, March 7, 2021"."""
    line = line.removesuffix("Browse Issues").strip(" |")
    separators = list(_SEPARATOR.finditer(line)) if len(line) < 200 else []
    if not separators:
        return None
    if is_bare_date(date := line[separators[-1].end() :]):
        return line[: separators[-1].start()], date
    if is_bare_date(date := line[: separators[0].start()]) and separators[0][0] == " | ":
        return re.split(r" \| | Author/Byline:", line[separators[0].end() :])[0], date
    return None


def read(written: Iterable[str]) -> Iterator[Record]:
    lines = list(written)
    places = [place for place, line in enumerate(lines) if line.strip()]
    filled = [one_line(lines[place]) for place in places]
    places.append(len(lines))
    headings = list(_headings(filled))
    tops = [*(heading.top for heading in headings), len(filled)]
    for record, (heading, (top, end)) in enumerate(zip(headings, pairwise(tops), strict=True), 1):
        start = next((n for n in range(heading.end, end) if not _is_around(filled[n])), end)
        stop = _text_end(filled, start, end)
        fields = _fields(filled[top:start] + filled[stop:end])
        number = fields.get("record number") or fields.get("record") or ""
        story = Story(
            record,
            text=body_of(line_by_line(lines[places[start] : places[stop]])),
            title=heading.title,
            date=story_date(heading.date),
            source=heading.source,
            # Some papers' short numbers start again each day.
            id=number if re.fullmatch(r"[\w-]{10,}", number) else None,
            language=fields.get("language"),
        )
        yield checked(story, "\n".join(lines[places[top] : places[end]]))
    yield from closing(len(headings))


def _fields(lines: list[str]) -> dict[str, str]:
    return {field[1].lower(): field[2] or "" for field in map(_FIELD.match, lines) if field}


def _is_around(line: str) -> bool:
    return is_field(line) or is_copyright(line)


def _headings(lines: list[str]) -> Iterator[_Heading]:
    floor = 0
    for place in range(len(lines)):
        if place >= floor and (heading := _heading_at(lines, place, floor)):
            floor = heading.end
            yield heading


def _heading_at(lines: list[str], place: int, floor: int) -> _Heading | None:
    line, below = lines[place], lines[place + 1 : place + _LONGEST_HEADER]
    if line.startswith("Paper: "):
        fields = _fields([line, *below[:4]])
        date = fields.get("date")
        return _Heading(place, place + 1, fields.get("title"), line[7:], date) if date else None
    dated, top = source_and_date(line), place
    if dated is None and place > floor and is_bare_date(line := line.rstrip(" |")):
        if below[1:] and not _is_around(below[0]) and below[1].startswith("Author/Byline"):
            return _Heading(place - 1, place + 2, lines[place - 1], below[0], line)
        dated, top = (lines[place - 1], line), place - 1
        if _is_around(dated[0]) or is_prose(dated[0]):
            return None
    if dated is None:
        return None
    has_title = top > floor and not _is_around(lines[top - 1])
    if top < place and (not has_title or is_prose(lines[top - 1])):
        # In the oldest layout, the headline follows section and page.
        title = next((n for n, other in enumerate(below) if not _is_around(other)), None)
        if title is None or not (title or _follows_an_end(lines, top)):
            return None
        if is_prose(below[title]):
            return _Heading(top, place + 1, None, *dated)
        return _Heading(top, place + title + 2, below[title], *dated)
    # A list of dates in the text has no fields under it, and no article's end above it.
    first = _headline_top(lines, top - 1, floor) if has_title else top
    if not (_follows_an_end(lines, first) or any(map(_is_header_field, below[:2]))):
        return None
    return _Heading(first, place + 1, " ".join(lines[first:top]) or None, *dated)


def _is_header_field(line: str) -> bool:
    return is_field(line) and not line.lower().startswith(("record", "copyright", "index", "capt"))


def _headline_top(lines: list[str], last: int, floor: int) -> int:
    """A headline of two lines is told from the text above it by the end of that."""
    is_wrapped = last > floor and len(lines[last - 1]) > 50 and not _is_around(lines[last - 1])
    is_wrapped = is_wrapped and not lines[last - 1].endswith((".", ")"))
    return last - 1 if is_wrapped and _follows_an_end(lines, last - 1) else last


def _follows_an_end(lines: list[str], place: int) -> bool:
    above = lines[max(place - 3, 0) : place]
    return place < 3 or any(_ENDING.match(line) or is_copyright(line) for line in above)


def _text_end(lines: list[str], start: int, end: int) -> int:
    """Fields and a citation follow the text, and a caption or a list of terms may be wrapped."""
    stop = next((n for n in range(start, end) if _ENDING.match(lines[n])), end)
    if stop == end:
        # A saved page goes on, below the publisher's copyright line, down to NewsBank's own.
        stop = next((n for n in range(start, end) if _NAME.search(lines[n])), end)
        near = range(max(start, stop - (4 if stop == end else 2 * _LONGEST_HEADER)), stop)
        stop = next((n for n in reversed(near) if is_copyright(lines[n])), stop)
    for place in reversed(range(max(start, stop - 2 * _LONGEST_HEADER), stop)):
        wraps = lines[place + 1 : stop]
        is_wrapped = len(wraps) < 3 and len(lines[place]) > 60 and max(map(len, [*wraps, ""])) < 100
        if _is_around(lines[place]) and (not wraps or is_wrapped):
            stop = place
    return stop
