"""Factiva's articles as lines: a header, with or without field codes, the text, "Document ID"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from protestwire.readers.base import Record, Story
from protestwire.readers.vendors.exports import (
    checked,
    closing,
    is_error_notice,
    not_an_article,
    rejected,
)
from protestwire.readers.vendors.factiva import factiva_uncoded as uncoded
from protestwire.readers.vendors.languages import is_date, story_date
from protestwire.readers.vendors.paragraphs import (
    PAGE_BREAK,
    Paragraph,
    body_of,
    one_line,
    starts_as_prose,
    unwrap,
)

NO_HEADER = "the record has no header of a Factiva article"

_ACCESSION = re.compile(
    r"(?:AN )?(?:[^\W\d]{2,12} (?=\w{4,10}(?:19|20)\d{6}\w{5})|Do[ck]umento? (?=[A-Z]+\d{4}))"
    r"([A-Za-z\d]{6,32})"
)
_ABOVE = "SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|DLN"
_BELOW = "CT|RF|ART|CX|CO|IN|NS|RE|IPC|IPD|RST|PUB|AN"
_CODE = re.compile(rf"[ \xa0]*({_ABOVE}|LP|TD|{_BELOW})(?:[ \xa0]*(\t|$)|[ \xa0]+)")
_LONGEST_HEADER = 40
_INDEXING = re.compile(r"\w+ : ")
_FOOTER = re.compile(r"(?:Page \d+(?: of \d+)? )?© \d{4} Factiva, Inc\..*")


def is_export(paragraphs: list[Paragraph]) -> bool:
    lines = [line for paragraph in paragraphs for line in paragraph.split()]
    return _has_header(lines) or any(accession_in(line.text) for line in lines)


def starts_export(lines: list[str]) -> bool:
    top = [line.strip() for line in lines if line.strip()][: _LONGEST_HEADER // 2]
    if starts_as_prose(top):
        return False
    if _is_coded(_coded_fields([Paragraph(line) for line in top])):
        return True
    return any(map(is_date, top[1:8])) and any(map(accession_in, lines))


def accession_in(line: str) -> str | None:
    match = _ACCESSION.fullmatch(one_line(line))
    return match and match[1]


def read(paragraphs: Iterable[Paragraph]) -> Iterator[Record]:
    found, is_whole = 0, True
    for page, own_id, has_end in _pages(paragraphs):
        *unmarked, last = _articles(page)
        for article in [*unmarked, last]:
            article_id = own_id if article is last else None
            # Any other page is a cover, a table of contents or a search summary.
            if article_id or _has_header(article) or _notice_in(article):
                found += 1
                is_whole = has_end or not _has_header(article)
                yield _read_article(found, article, article_id)
    yield from closing(found, is_whole=is_whole)


def _pages(paragraphs: Iterable[Paragraph]) -> Iterator[tuple[list[Paragraph], str | None, bool]]:
    """Each with the accession number that ends it, and whether anything does."""
    page: list[Paragraph] = []
    for paragraph in (line for each in paragraphs for line in each.split()):
        own_id = accession_in(paragraph.text)
        if own_id or paragraph.text == PAGE_BREAK:
            yield page, own_id, True
            page = []
        elif not _FOOTER.fullmatch(paragraph.line):
            page.append(paragraph)
    yield page, None, False


def _articles(page: list[Paragraph]) -> list[list[Paragraph]]:
    """One, unless an accession number is missing or a notice stands in place of an article."""
    if _is_coded(_coded_fields(page)):
        headlines = (n for n, each in enumerate(page) if each.line.split(" ")[0] == "HD")
        starts = [n for n in headlines if _is_coded(_coded_fields(page[n : n + _LONGEST_HEADER]))]
    else:
        starts = uncoded.article_starts(page)
    if starts and not _notice_in(page[: starts[0]]):
        del starts[0]
    return [page[start:end] for start, end in pairwise([0, *starts, len(page)])]


def _notice_in(page: list[Paragraph]) -> str | None:
    return next((paragraph.text for paragraph in page if is_error_notice(paragraph.text)), None)


def story_from_codes(record: int, fields: dict[str, str]) -> Story:
    return Story(
        record,
        text=body_of(unwrap(fields.get("LP", "")) + unwrap(fields.get("TD", ""))),
        title=one_line(fields.get("HD", "")),
        date=story_date(fields.get("PD", "")),
        source=one_line(fields.get("SN", "")),
        id=accession_in(fields.get("AN", "")),
        language=one_line(fields.get("LA", "")),
    )


def _has_header(page: list[Paragraph]) -> bool:
    lines = [line for paragraph in page if (line := paragraph.line)]
    return bool(uncoded.counted_dates(lines)) or _is_coded(_coded_fields(page))


def _is_coded(fields: dict[str, str]) -> bool:
    return "SN" in fields and is_date(fields.get("PD", ""))


def _read_article(record: int, page: list[Paragraph], own_id: str | None) -> Record:
    raw = "\n".join(paragraph.text for paragraph in page)
    fields = _coded_fields(page)
    is_coded = _is_coded(fields)
    story = story_from_codes(record, fields) if is_coded else uncoded.read_story(record, page)
    if story:
        return checked(replace(story, id=own_id), raw)
    notice = _notice_in(page)
    return not_an_article(record, notice, raw) if notice else rejected(record, NO_HEADER, raw)


def _coded_fields(page: list[Paragraph]) -> dict[str, str]:
    fields: dict[str, list[str]] = {}
    current: list[str] = []
    has_cells = False
    for paragraph in page:
        code = _CODE.match(paragraph.text)
        if code and code[1] not in fields and _is_code(code, "LP" in fields, has_cells):
            has_cells = has_cells or code[2] is not None
            current = fields[code[1]] = [paragraph.text[code.end() :]]
        else:
            current.append(paragraph.text)
    return {code: "\n".join(texts) for code, texts in fields.items()}


def _is_code(code: re.Match[str], is_in_text: bool, has_cells: bool) -> bool:
    """A paragraph may start with "IN" or "BY" too."""
    if is_in_text and code[1] in _ABOVE.split("|"):
        return False
    if code[2] is not None:
        return True
    is_word = code[1] in ("CO", "IN", "NS", "RE", "AN")
    return not has_cells and (not is_word or bool(_INDEXING.match(code.string, code.end())))
