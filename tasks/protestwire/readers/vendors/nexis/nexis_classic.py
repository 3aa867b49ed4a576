"""LexisNexis Academic and nexis.com: "1 of 10 DOCUMENTS", source, date, headline, LABELS:."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from protestwire.readers.base import Record
from protestwire.readers.vendors.exports import closing, is_error_notice
from protestwire.readers.vendors.languages import is_date
from protestwire.readers.vendors.nexis import nexis_fields as fields
from protestwire.readers.vendors.nexis import nexis_uni
from protestwire.readers.vendors.nexis.nexis_classic_article import (
    LONGEST_HEADER,
    has_ended,
    label_of,
    read_article,
)
from protestwire.readers.vendors.nexis.nexis_fields import field
from protestwire.readers.vendors.nexis.nexis_uncounted import article_starts
from protestwire.readers.vendors.paragraphs import blocks_of, starts_as_prose

_OPENER = re.compile(
    r"\s*(?:(?:FOCUS - )?[\d,]+ (?:of|OF|van|de|di) [\d,]+ (?:DOCUMENT(?:S|EN|OS?|I)?|Documents?)"
    r"|(?:LEVEL \d+|FOCUS) - [\d,]+ OF [\d,]+ STOR(?:Y|IES)"
    r"|\d+(?:ST|ND|RD|TH) (?:STORY|DOCUMENT) of (?:Level \d+|Focus) printed in [A-Z]+ format\.?"
    r"|Do[ck]umento? \d+ (?:von|de|sur|van|di|of) \d+)[^\S\n]*(?:\n|$)"
)
_REQUEST = re.compile(r"^\s*(?:Download|Print|Email) Request:(?:[^:\n]*:([\d, -]+)$)?", re.M)


def is_export(blocks: list[str]) -> bool:
    for place, block in enumerate(blocks):
        if _OPENER.match(block):
            header = "\n".join(blocks[place : place + LONGEST_HEADER]).split("\n")
            has_label = any(label_of(line) in fields.ABOVE | fields.BELOW for line in header)
            if has_label and any(is_date(line) or fields.is_length(line) for line in header):
                return True
            if block.lstrip()[0].isdigit() and any(map(is_date, header[1:5])):
                return True
    return next(article_starts(list(_spaced(blocks))), None) is not None


def starts_export(blocks: list[str]) -> bool:
    """Only a cover page or a title may stand above the first article, not prose that quotes it."""
    first = next((place for place, block in enumerate(blocks) if _OPENER.match(block)), None)
    cover = "\n".join(blocks[:first]).strip().split("\n")
    if _REQUEST.search("\n".join(cover[:3])) and "Time Of Request:" in "".join(cover[:6]):
        return True
    if _starts_uncounted(list(_spaced(blocks[:first]))):
        return True
    is_title = len(cover) == 1 and len(cover[0]) < 80 and not cover[0].endswith((".", ":"))
    is_cover = sum(bool(field(line)[0]) for line in cover[:4]) > 1
    return first is not None and (is_title or is_cover) and is_export(blocks)


def _starts_uncounted(blocks: list[str]) -> bool:
    start = next(article_starts(blocks), None)
    is_uni = any(nexis_uni.is_marker(block.strip()) for block in blocks)
    return start is not None and start < 3 and not is_uni and not starts_as_prose(blocks[:1])


def is_opener(line: str) -> bool:
    return _OPENER.fullmatch(line) is not None


def starts_field(line: str) -> bool:
    return label_of(line) in fields.ABOVE | fields.BELOW


def read(blocks: Iterable[str]) -> Iterator[Record]:
    found = announced = 0
    article: list[str] = []
    for part, is_cover in _parts(blocks):
        announced += sum(map(requested_count, part))
        starts = list(article_starts(part))
        if not is_cover:
            labelled = next((n for n, block in enumerate(part) if starts_field(block)), 0)
            starts = [0, *(start for start in starts if start > labelled)]
        for start, end in pairwise([*starts, len(part)]):
            found, article = found + 1, part[start:end]
            yield read_article(found, article, "\n\n".join(article))
    yield from closing(found, announced, is_whole=has_ended(article))


def _parts(blocks: Iterable[str]) -> Iterator[tuple[list[str], bool]]:
    """What stands between the opening lines, and whether it is above the first."""
    part: list[str] = []
    is_cover = True
    for block in _spaced(blocks):
        # An error notice has no opening line of its own.
        if _OPENER.match(block) or (is_error_notice(block) and (is_cover or has_ended(part))):
            yield part, is_cover
            part, is_cover = [], False
        if rest := without_opener(block):
            part.append(rest)
    yield part, is_cover


def _spaced(blocks: Iterable[str]) -> Iterator[str]:
    """Where the blank lines around fields are gone, they are put back."""
    for block in blocks:
        lines = block.split("\n")
        has_field = any(fields.is_length(a) or label_of(a) in fields.ONLY_BELOW for a in lines)
        if len(lines) > 1 and (has_field or any(map(_OPENER.match, lines[1:]))):
            spaced = (f"\n{line}\n" if _stands_alone(line) else line for line in lines)
            yield from blocks_of("\n".join(spaced).split("\n"))
        else:
            yield block


def _stands_alone(line: str) -> bool:
    is_day = is_date(line) and len(line.split()) < 8
    return is_day or bool(_OPENER.match(line)) or starts_field(line)


def without_opener(block: str) -> str:
    opener = _OPENER.match(block)
    return block[opener.end() :] if opener else block


def requested_count(cover: str) -> int:
    """From "Download Request: Selected Items: 1-10, 14"."""
    request = _REQUEST.search(cover)
    ranges = re.findall(r"(\d{1,9})(?:-(\d{1,9}))?", (request and request[1]) or "")
    return sum(int(last or first) - int(first) + 1 for first, last in ranges)
