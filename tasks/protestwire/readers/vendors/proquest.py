"""ProQuest's text export: labelled fields between blank lines, and a rule after each article."""

import re
from collections.abc import Iterable, Iterator

from protestwire.readers.base import Record, Rejected, Story
from protestwire.readers.vendors.exports import checked, closing
from protestwire.readers.vendors.languages import story_date
from protestwire.readers.vendors.paragraphs import blocks_of, body_of, line_by_line, one_line

_NAMES = {
    "text": "full text|volltext|texte intégral|texto completo|testo completo|volledige tekst",
    "title": "title|titel|titre|título|titolo",
    "source": "publication title|titel der publikation|publikationstitel|titre de publication"
    "|titre de la publication|título de publicación|título de la publicación",
    "date": "publication date|publikationsdatum|erscheinungsdatum|date de publication"
    "|fecha de publicación|data di pubblicazione",
    "language": "language of publication|publikationssprache|langue de publication"
    "|idioma de la publicación",
    "id": "proquest document id|proquest-dokument-id|id de document proquest"
    "|id del documento de proquest",
    "citation": "publication info",
    "year": "publication year",
}
_KEYS = {label: key for key, labels in _NAMES.items() for label in labels.split("|")}
_INDEXING = re.compile(
    r"(?:\w+ )?subjects?|.*indexing term|location|people|company.*|identifier.*|classification"
    r"|product name|ethnicity|url|links|credit|author|thema|ort|sujet|lieu|materia|lugar"
)
_RULE = re.compile(r"_{40,}\s*")
_OPENER = re.compile(r"Do[ck]umento? \d+ (?:of|von|sur|de|di|van) (\d{1,9})")
_FIELD = re.compile(r"([^\W\d][\w /()-]{1,40}?)\s?:(?:\s(.*)|$)", re.DOTALL)
_CREDIT = re.compile(
    r"(?:caption|credit|word count):|(?:illustration|photograph)(?:$| caption:)", re.I
)
_NO_TEXT = re.compile(r"(?:not|none) available\.?", re.IGNORECASE)
_EDITION = re.compile(r":\s*\[[^\[\]]*\]$")
_CITED_DAY = re.compile(r"\d\d? \w{3,9} \d{4}")


def starts_export(lines: list[str]) -> bool:
    top = [line.strip() for line in lines if line.strip()][:4]
    keys = {_field(line)[0] for line in lines} & _NAMES.keys()
    if top and (_RULE.fullmatch(top[0]) or _OPENER.fullmatch(top[0])):
        is_named = any("proquest" in line.lower() for line in lines)
        return "Report Information from ProQuest" in top or (is_named and bool(keys))
    # With its first rule gone, the file starts with a headline and a link or a field.
    has_header = any("/docview/" in line or _field(line)[0] for line in top[1:3])
    return has_header and {"text", "source", "id"} <= keys and any(map(_RULE.fullmatch, lines))


def read(lines: Iterable[str]) -> Iterator[Record]:
    found, announced, is_whole = 0, None, True
    for blocks, has_rule in _sections(lines):
        opener = _OPENER.fullmatch(one_line(blocks[0])) if blocks else None
        # Other sections are the cover, the contents, the search, a bibliography and the footer.
        if opener or any(_field(block)[0] in _NAMES for block in blocks):
            found += 1
            is_whole = has_rule or any(_field(block)[0] == "id" for block in blocks)
            if opener and opener[0].split()[1] == "1":
                announced = (announced or 0) + int(opener[1])
            yield _read_article(found, blocks[1:] if opener else blocks)
    yield from closing(found, announced, is_whole)


def _sections(lines: Iterable[str]) -> Iterator[tuple[list[str], bool]]:
    section: list[str] = []
    is_in_text = False
    for line in lines:
        # An article may have a rule of its own between two paragraphs.
        if _RULE.fullmatch(line) and not (is_in_text and section[-1].strip()):
            yield list(blocks_of(section)), True
            section, is_in_text = [], False
        else:
            key = _field(line)[0]
            is_in_text = key == "text" or (is_in_text and key not in ("id", "source"))
            section.append(line)
    yield list(blocks_of(section)), False


def _field(block: str) -> tuple[str, str]:
    """The field's key, or else its label, and the value. Empty for other text."""
    match = _FIELD.match(block)
    if match is None:
        return "", ""
    label = match[1].lower()
    return _KEYS.get(label, f"{label}:"), match[2] or ""


def _read_article(record: int, blocks: list[str]) -> Story | Rejected:
    keys = [_field(block)[0] for block in blocks]
    start = keys.index("text") if "text" in keys else len(blocks)
    end = _text_end(keys, start)
    fields = {key: one_line(value) for key, value in map(_field, blocks[:start] + blocks[end:])}
    lines = "\n\n".join(blocks[start:end]).partition(":")[2].lstrip(" ").split("\n")
    paragraphs = line_by_line(lines)
    credits = (n for n in range(len(paragraphs))[-4:] if n and _CREDIT.match(paragraphs[n]))
    text = body_of(paragraphs[: next(credits, None)])

    citation = fields.get("citation", "")
    cited_day = _CITED_DAY.search(citation)
    written = fields.get("date") or (cited_day and cited_day[0]) or fields.get("year", "")
    cited_source = re.split(r" ,|\[", citation[: cited_day.start() if cited_day else None])[0]
    heading = one_line(blocks[0]) if start and keys[0] not in _NAMES else ""
    own_id = fields.get("id")
    story = Story(
        record,
        text=None if _NO_TEXT.fullmatch(text) else text,
        title=_EDITION.sub("", fields.get("title") or heading),
        date=story_date(written),
        # The place of publication follows the semicolon.
        source=(fields.get("source") or cited_source).split(";")[0].strip(),
        # The export's own link names the user's library and account.
        url=own_id and f"https://www.proquest.com/docview/{own_id}",
        id=own_id,
        language=fields.get("language"),
    )
    return checked(story, "\n\n".join(blocks))


def _text_end(keys: list[str], start: int) -> int:
    """The text may hold a "Title:" or a "Subject:" too, so the fields are walked from below."""
    below = range(start + 1, len(keys))
    end = next((place for place in reversed(below) if keys[place] in _NAMES), len(keys))
    if "source" in keys[start:]:
        end = max(place for place in below if keys[place] == "source")
    seen = set(keys[end:])
    for place in reversed(range(start + 1, end)):
        key = keys[place]
        if not key or key in seen:
            break
        seen.add(key)
        if key in _NAMES or _INDEXING.fullmatch(key.removesuffix(":")):
            end = place
    return end
