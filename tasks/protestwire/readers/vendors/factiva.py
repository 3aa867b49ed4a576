"""Factiva's articles as lines: a header, with or without field codes, the text, "Document ID"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from protestwire.readers.base import Record, Story
from protestwire.readers.vendors.exports import checked, closing, rejected
from protestwire.readers.vendors.languages import is_date, is_language, story_date
from protestwire.readers.vendors.paragraphs import (
    PAGE_BREAK,
    Paragraph,
    body_of,
    is_copyright,
    one_line,
    starts_as_prose,
    unwrap,
)

NO_HEADER = "the record has no header of a Factiva article"

_ACCESSION = re.compile(r"(?:AN )?[^\W\d]{2,12} ([A-Za-z\d]{4,10}(?:19|20)\d{6}[A-Za-z\d]{5,12})")
_WORD_COUNT = re.compile(
    r"\d[\d,.' ]{0,8} ?(?:words?|mots?|wörter|palabras|parole|palavras|woorden|слов[ао]?|字|語)",
    re.I,
)
_TIME = re.compile(r"\d\d?:\d\d\b.{0,12}")
_ABOVE = "SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|DLN"
_BELOW = "CT|RF|ART|CX|CO|IN|NS|RE|IPC|IPD|RST|PUB|AN"
_CODE = re.compile(rf"[ \xa0]*({_ABOVE}|LP|TD|{_BELOW})(?:[ \xa0]*(\t|$)|[ \xa0]+)")
_INDEXING = re.compile(r"\w+ : ")
_BYLINE = re.compile(r"(?:By|Von|Par|Por|Door|Di) [A-Z]")
_FOOTER = re.compile(r"(?:Page \d+(?: of \d+)? )?© \d{4} Factiva, Inc\..*")
# Without codes, the publisher's name and a wire's time stamp look like last paragraphs.
_SIGN_OFF = re.compile(
    r"(?:(?:[A-Z][\w.,'’-]*|&|of|and|\(\w+\)) ){1,8}"
    r"(?:Inc|Ltd|Limited|LLC|[Pp]lc|PLC|Company|Corporation|Group|AG|GmbH|SA|S\.A|Pty)\.?"
    r"|Released: \d{4}-\S+"
)


def is_export(paragraphs: list[Paragraph]) -> bool:
    return _has_header(paragraphs)


def starts_export(lines: list[str]) -> bool:
    top = [line.strip() for line in lines if line.strip()][:12]
    has_header = _has_header([Paragraph(line) for line in top]) and not starts_as_prose(top)
    return has_header and any(map(accession_in, lines))


def accession_in(line: str) -> str | None:
    match = _ACCESSION.fullmatch(one_line(line))
    return match and match[1]


def read(paragraphs: Iterable[Paragraph]) -> Iterator[Record]:
    found = 0
    page: list[Paragraph] = []
    for paragraph in paragraphs:
        own_id = accession_in(paragraph.text)
        if own_id or paragraph.text == PAGE_BREAK:
            # Any other page is a cover, a table of contents or a search summary.
            if own_id or _has_header(page):
                found += 1
                yield _read_article(found, page, own_id)
            page = []
        elif not _FOOTER.fullmatch(paragraph.line):
            page.append(paragraph)
    is_cut = _has_header(page)
    if is_cut:
        found += 1
        yield _read_article(found, page, None)
    yield from closing(found, is_whole=not is_cut)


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


def story_from_header(record: int, lines: list[str]) -> Story:
    """The word count is followed by date, time, source, source code, pages and language."""
    count = _word_count_place(lines)
    if count is None:
        count = next((place - 1 for place, line in enumerate(lines) if is_date(line)), len(lines))
    written, *rest = [line for line in lines[count + 1 :] if not _TIME.fullmatch(line)] or [""]
    language = next(filter(is_language, rest[1:]), None)
    return Story(record, date=story_date(written), source=next(iter(rest), None), language=language)


def _word_count_place(lines: list[str]) -> int | None:
    for place, (line, below) in enumerate(pairwise(lines)):
        if _WORD_COUNT.fullmatch(line) and is_date(below):
            return place
    return None


def _has_header(page: list[Paragraph]) -> bool:
    lines = [line for paragraph in page if (line := paragraph.line)]
    return _word_count_place(lines) is not None or _is_coded(_coded_fields(page))


def _is_coded(fields: dict[str, str]) -> bool:
    return "SN" in fields and is_date(fields.get("PD", ""))


def _read_article(record: int, page: list[Paragraph], own_id: str | None) -> Record:
    raw = "\n".join(paragraph.text for paragraph in page)
    fields = _coded_fields(page)
    story = story_from_codes(record, fields) if _is_coded(fields) else _uncoded(record, page)
    return checked(replace(story, id=own_id), raw) if story else rejected(record, NO_HEADER, raw)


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


def _uncoded(record: int, page: list[Paragraph]) -> Story | None:
    places = [place for place, paragraph in enumerate(page) if paragraph.line]
    lines = [page[place].line for place in places]
    count = _word_count_place(lines)
    if count is None:
        return None
    end = _header_end(lines, places, count)
    body = unwrap("\n".join(paragraph.text for paragraph in page[places[end - 1] + 1 :]))
    while len(body) > 1 and _SIGN_OFF.fullmatch(body[-1]):
        body.pop()
    story = story_from_header(record, lines[count:end])
    return replace(story, title=_headline(page[: places[count]]), text=body_of(body))


def _header_end(lines: list[str], places: list[int], count: int) -> int:
    """After the language and the copyright line under it, or else at the first empty line."""
    near = range(count + 3, min(count + 11, len(lines)))
    language = next((n for n in near if is_language(lines[n])), None)
    if language is None:
        return next((n for n in near if places[n] > places[n - 1] + 1), near.stop)
    end = language + 1
    if end < len(lines) and places[end] == places[language] + 1:
        end += 1
    while end < len(lines) and is_copyright(lines[end]):
        end += 1
    return end


def _headline(above: list[Paragraph]) -> str:
    """A section's name may stand right above it. The byline stands right above the word count."""
    runs: list[list[Paragraph]] = [[]]
    for paragraph in above:
        if paragraph.line:
            runs[-1].append(paragraph)
        elif runs[-1]:
            runs.append([])
    for run in reversed(runs[-3:]):
        if bold := [place for place, paragraph in enumerate(run) if paragraph.is_bold]:
            end = bold[-1] + 1 if run is runs[-1] else len(run)
            return " ".join(paragraph.line for paragraph in run[bold[0] : end])
    lines = [paragraph.line for paragraph in runs[-2:][0]]
    if len(lines) > 1 and _BYLINE.match(lines[-1]):
        lines.pop()
    return lines[-1] if lines else ""
