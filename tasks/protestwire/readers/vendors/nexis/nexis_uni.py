"""Nexis Uni and Lexis Advance: headline, source, date, Labels:, "Body", "End of Document"."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from protestwire.readers.base import Notice, Record
from protestwire.readers.vendors.exports import closing, is_error_notice
from protestwire.readers.vendors.languages import is_date
from protestwire.readers.vendors.nexis import nexis_fields as fields
from protestwire.readers.vendors.nexis.nexis_fields import field
from protestwire.readers.vendors.nexis.nexis_uni_article import (
    LONGEST_HEADER,
    date_above,
    id_in,
    is_body_heading,
    read_article,
)
from protestwire.readers.vendors.paragraphs import Paragraph, is_copyright, starts_as_prose

ONLY_A_LIST = Notice("it is only the list of a Nexis download, whose articles are in other files")

_END = re.compile(
    r"end of document|ende des dokuments|dokumentende|fin (?:du|de) document"
    r"|einde van (?:het )?document|fin del documento|fine del documento",
    re.IGNORECASE,
)
_COUNT = re.compile(r"Do[ck]ument(?:s|en?|os?|i)? \(([\d,.]{1,9})\)")
_COVER_LINE = re.compile(r"\d+\.\s|[^:]{3,25}:|Do[ck]ument\w* \(|.*\t")
_NUMBER = re.compile(r"^\d+\. ")
_PAGE_NUMBER = re.compile(r"Page \d+ of \d+")
# Without a length, only nearness to the date tells the heading "Body" from a word in the text.
_SHORT_HEADER = 8


def is_export(paragraphs: list[Paragraph]) -> bool:
    lines = [line for paragraph in _spaced(paragraphs) if (line := paragraph.line)]
    has_length = any(map(fields.is_length, lines))
    if any(map(_END.fullmatch, lines)):
        has_body = any(is_body_heading(a) and not _END.fullmatch(b) for a, b in pairwise(lines))
        if has_length or has_body or any(map(is_date, lines[2:4])):
            return True
    return any(_bodies(lines if has_length else lines[:_SHORT_HEADER])) or _has_cover(lines)


def starts_export(lines: list[str]) -> bool:
    lines = [line.strip() for line in lines if line.strip()]
    top = lines[:LONGEST_HEADER]
    has_labels = any(map(fields.is_length, top)) and any(map(is_body_heading, top))
    has_header = any(map(is_date, top[1:5])) and not starts_as_prose(top)
    return _has_cover(top) or (has_header and (has_labels or any(map(_END.fullmatch, lines))))


def is_marker(line: str) -> bool:
    return is_body_heading(line) or _END.fullmatch(line) is not None


def _spaced(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """A header may have line breaks where Nexis has paragraphs."""
    for paragraph in paragraphs:
        lines = [line.strip() for line in paragraph.text.strip().split("\n")]
        is_header = len(lines) > 1 and (
            any(map(is_date, lines[2:4]))
            or any(is_body_heading(a) or fields.is_length(a) or _END.fullmatch(a) for a in lines)
        )
        yield from paragraph.split() if is_header else [paragraph]


def _has_cover(lines: list[str]) -> bool:
    """The count stands right under labelled lines, such as "Job Number:"."""
    count = next((place for place, line in enumerate(lines[:8]) if _COUNT.fullmatch(line)), 0)
    return count > 0 and bool(field(lines[count - 1])[0])


def read(paragraphs: Iterable[Paragraph]) -> Iterator[Record]:
    found = announced = 0
    is_whole = True
    for part, has_end in _parts(paragraphs):
        lines = [paragraph.line for paragraph in part]
        has_cover = _has_cover(lines)
        if has_cover:
            count = next(filter(None, map(_COUNT.fullmatch, lines)))
            announced += int(re.sub(r"\D", "", count[1]) or 0)
        for article in _articles(part, has_cover, has_end):
            found += 1
            is_whole = has_end or is_error_notice(article[-1].text)
            yield read_article(found, article)
    if announced and not found:
        yield ONLY_A_LIST
    else:
        yield from closing(found, announced, is_whole)


def _parts(paragraphs: Iterable[Paragraph]) -> Iterator[tuple[list[Paragraph], bool]]:
    part: list[Paragraph] = []
    for paragraph in _spaced(paragraphs):
        line = paragraph.line
        if _END.fullmatch(line):
            yield part, True
            part = []
        elif line and not _PAGE_NUMBER.fullmatch(line):
            part.append(paragraph)
    yield part, False


def _articles(part: list[Paragraph], has_cover: bool, has_end: bool) -> Iterator[list[Paragraph]]:
    """Usually one. But a cover page or an error notice has no end marker of its own."""
    lines = [paragraph.line for paragraph in part]
    dates = [date for _, date in _bodies(lines)] or _date_above_length(lines)
    starts = [_headline_place(part, date) for date in dates]
    first = starts[0] if starts else len(part)
    notices = [place for place in range(first) if is_error_notice(lines[place])]
    if has_cover:
        if has_end and not starts and not notices:
            starts = [_after_cover(part, len(part) - 1)]
    elif not (notices and starts):
        starts, notices = [0, *starts[1:]], []
    elif len(notices) == 1:
        notices = [0]
    places = sorted({*notices, *starts})
    for start, end in zip(places, [*places[1:], len(part)], strict=False):
        if start < end:
            yield part[start:end]


def _bodies(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The place of each "Body" heading that ends a header, and of that header's date."""
    previous = None
    for place, line in enumerate(lines):
        if is_body_heading(line):
            top = max(place - LONGEST_HEADER, 0 if previous is None else previous + 1)
            lengths = [n for n in range(top, place) if fields.is_length(lines[n])]
            date = date_above(lines, top, lengths[-1] if lengths else place)
            if date is not None and (lengths or previous is None or place - date < _SHORT_HEADER):
                previous = place
                yield place, date


def _date_above_length(lines: list[str]) -> list[int]:
    length = next((place for place, line in enumerate(lines) if fields.is_length(line)), 0)
    date = date_above(lines, max(length - LONGEST_HEADER, 0), length)
    return [] if date is None else [date]


def _headline_place(part: list[Paragraph], date: int) -> int:
    """Headline and source take two lines, or three with an aggregator's name."""
    while date > 2 and (is_copyright(line := part[date - 1].line) or fields.is_notice(line)):
        date -= 1
    usual = max(date - 2, 0)
    if not usual or id_in(part[usual]) or _NUMBER.match(part[usual - 1].line):
        return usual
    above = part[usual - 1]
    entries = (each.line for each in part[: min(usual, LONGEST_HEADER)] if _NUMBER.match(each.line))
    is_listed = above.line in (_NUMBER.sub("", entry) for entry in entries)
    return usual - 1 if id_in(above) or is_listed else usual


def _after_cover(part: list[Paragraph], limit: int) -> int:
    listed = (n for n in reversed(range(limit)) if _COVER_LINE.match(part[n].text.lstrip()))
    return next(listed, -1) + 1
