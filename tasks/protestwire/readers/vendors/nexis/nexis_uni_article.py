"""One article of a Nexis Uni export: its header, its text, and what follows the text."""

import re
from urllib.parse import unquote

from protestwire.readers.base import Rejected, Story
from protestwire.readers.vendors.exports import checked, not_an_article
from protestwire.readers.vendors.languages import is_date, story_date
from protestwire.readers.vendors.nexis import nexis_fields as fields
from protestwire.readers.vendors.nexis.nexis_fields import field
from protestwire.readers.vendors.paragraphs import (
    Paragraph,
    body_of,
    is_copyright,
    is_sentence,
    line_by_line,
)

_BODY = {"body", "textkörper", "hauptteil", "corps", "texte", "tekst", "hoofdtekst", "cuerpo"}
_CLASSIFICATION = {"Classification", "Klassifizierung", "Classificatie", "Clasificación"}
_APPENDICES = {"Graphic", "Grafik", "Graphique", "Gráfico", "Notes", "Correction"}
_DOCUMENT_ID = re.compile(r"urn:contentItem:([\w-]+)")
LONGEST_HEADER = 20


def is_body_heading(line: str) -> bool:
    return line[:1].isupper() and line.lower() in _BODY


def date_above(lines: list[str], top: int, place: int) -> int | None:
    return next((n for n in reversed(range(top, place)) if is_date(lines[n])), None)


def id_in(paragraph: Paragraph) -> str | None:
    match = _DOCUMENT_ID.search(unquote(paragraph.link))
    return match and match[1]


def read_article(record: int, article: list[Paragraph]) -> Story | Rejected:
    lines = [paragraph.line for paragraph in article]
    raw = "\n".join(paragraph.text for paragraph in article)
    date, start = _header(lines)
    if start is None:
        return not_an_article(record, raw, raw)
    end = _body_end(article, start)
    names = lines[: min(2, start - 1) if date is None else date]
    title_end = int(len(names) > 1 or bool(id_in(article[0])))
    while 0 < title_end < len(names) - 1 and (
        names[title_end - 1].endswith(";") or id_in(article[title_end])
    ):
        title_end += 1
    own_id = id_in(article[0])
    story = Story(
        record,
        text=body_of(line_by_line([paragraph.text for paragraph in article[start:end]])),
        title=fields.headline(names[:title_end]),
        date=None if date is None else story_date(lines[date]),
        source=fields.source_in([name for name in names[title_end:] if not _is_field(name)]),
        # The export's own link may lead through the user's library.
        url=own_id and f"https://advance.lexis.com/api/document?id=urn:contentItem:{own_id}",
        id=own_id,
        language=fields.value_of(fields.LANGUAGE, lines[end:]),
    )
    return checked(story, raw)


def _header(lines: list[str]) -> tuple[int | None, int | None]:
    """The place of the date, and of the text. A headline may itself start with a date."""
    top = lines[: 2 * LONGEST_HEADER]
    body = next((place for place, line in enumerate(top) if is_body_heading(line)), None)
    length = next((place for place, line in enumerate(top[:body]) if fields.is_length(line)), None)
    date = date_above(lines, 1, length or body or min(len(lines), 5))
    if body is not None:
        return date, body + 1
    if length is None:
        if date is None:
            return None, None
        below = (n for n in range(date + 1, len(lines)) if not is_copyright(lines[n]))
        return date, next((n for n in below if is_sentence(lines[n])), len(lines))
    while length < len(lines) and (_is_field(lines[length]) or is_copyright(lines[length])):
        length += 1
    return date, length


def _is_field(line: str) -> bool:
    return field(line)[0].upper() in fields.ABOVE


def _body_end(article: list[Paragraph], start: int) -> int:
    lines = [paragraph.line for paragraph in article]
    labels = [*(field(line)[0].upper() for line in lines), ""]
    trailer = (
        place
        for place in range(start, len(lines))
        if labels[place] in fields.ONLY_BELOW | (fields.LOAD_DATE - {"UPDATE"})
        or (lines[place] in _CLASSIFICATION and labels[place + 1] in fields.BELOW)
    )
    end = next(trailer, len(lines))
    while start < end < len(lines) and labels[end - 1] in fields.LANGUAGE:
        end -= 1
    # Nexis sets its own headings off by a line break. Once that is lost, only nearness tells.
    has_breaks = any(paragraph.text.startswith("\n") for paragraph in article[end:])
    for place in range(start, end):
        is_set_off = article[place].text.startswith("\n") or (not has_breaks and end - place <= 6)
        if lines[place] in _APPENDICES and is_set_off:
            return place
    return end
