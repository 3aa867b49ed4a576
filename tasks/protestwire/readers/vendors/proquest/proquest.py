"""ProQuest's exports as lines: a headline, and labelled fields, of which the text is one."""

import re
from collections.abc import Iterable, Iterator

from protestwire.readers.base import Record, Rejected, Story
from protestwire.readers.vendors.exports import checked, closing, is_error_notice, not_an_article
from protestwire.readers.vendors.languages import story_date
from protestwire.readers.vendors.paragraphs import (
    body_of,
    line_by_line,
    one_line,
    starts_as_prose,
)
from protestwire.readers.vendors.proquest import proquest_headings as headings
from protestwire.readers.vendors.proquest.proquest_sections import (
    ABOVE_TEXT,
    CITED_DAY,
    LINK,
    MAIN_KEYS,
    NAMES,
    OPENER,
    RULE,
    field,
    sections,
)

_INDEXING = re.compile(
    r"(?:\w+ )?subjects?|.*indexing term|location|people|company.*|identifier.*|classification"
    r"|product name|ethnicity|url|links|credit|author|thema|ort|sujet|lieu|materia|lugar"
)
_CREDIT = re.compile(
    r"(?:caption|credit|word count):|(?:illustration|photograph)(?:$| caption:)", re.I
)
_FOOTER = re.compile(r"\s*(?:Contact ProQuest|Database copyright\b.{0,20}ProQuest)")
_NO_TEXT = re.compile(r"(?:not|none) available\.?", re.IGNORECASE)
_EDITION = re.compile(r":\s*\[[^\[\]]*\]$")
_BELOW_HEADLINE = {*NAMES, *ABOVE_TEXT}


def starts_export(lines: list[str]) -> bool:
    lines = headings.labelled(lines)
    top = [line.strip() for line in lines if line.strip()][:4]
    keys = {field(line)[0] for line in lines} & NAMES.keys()
    has_article = "text" in keys and bool(keys & (MAIN_KEYS - {"text"}))
    # Whatever stands above these, such as a banner or an e-mail's greeting.
    has_link = any(LINK.fullmatch(line.strip()) for line in lines)
    is_named = any("proquest" in line.lower() for line in lines)
    if is_named and len(keys & MAIN_KEYS) + has_link >= 3:
        return True
    if top and (RULE.fullmatch(top[0]) or OPENER.fullmatch(top[0])):
        return "Report Information from ProQuest" in top or has_article or (is_named and bool(keys))
    # With its first rule gone, the file starts with a headline and a link or a field.
    has_header = any("/docview/" in line or field(line)[0] for line in top[1:3])
    is_prose = starts_as_prose(top) and not any(field(line)[0] in NAMES for line in top[:2])
    return has_header and has_article and not is_prose


def is_marker(line: str) -> bool:
    is_heading = headings.is_text_heading(line) or line in ("DETAILS", "LINKS")
    return is_heading or any(mark.fullmatch(line) for mark in (RULE, OPENER, LINK))


def starts_field(line: str) -> bool:
    return field(line)[0] in _BELOW_HEADLINE or headings.starts_field(line)


def read(lines: Iterable[str]) -> Iterator[Record]:
    found, announced, is_whole = 0, None, True
    for blocks, has_rule in sections(headings.labelled(lines)):
        opener = OPENER.fullmatch(one_line(blocks[0])) if blocks else None
        keys = {field(block)[0] for block in blocks} & NAMES.keys()
        notice = None if keys else next(filter(is_error_notice, blocks), None)
        # Other sections are the cover, the contents, the search, a bibliography and the footer.
        if opener or keys or notice:
            found += 1
            is_whole = has_rule or "id" in keys or any(map(_FOOTER.match, blocks[-2:]))
            if opener and opener[0].split()[1] == "1":
                announced = (announced or 0) + int(opener[1])
            if notice:
                yield not_an_article(found, notice, "\n\n".join(blocks))
            else:
                yield _read_article(found, blocks[1:] if opener else blocks)
    yield from closing(found, announced, is_whole)


def _read_article(record: int, blocks: list[str]) -> Story | Rejected:
    footer = (n for n in range(len(blocks))[-3:] if n and _FOOTER.match(blocks[n]))
    blocks = blocks[: next(footer, None)]
    keys = [field(block)[0] for block in blocks]
    start = keys.index("text") if "text" in keys else len(blocks)
    end = _text_end(keys, start)
    fields = {key: one_line(value) for key, value in map(field, blocks[:start] + blocks[end:])}
    lines = "\n\n".join(blocks[start:end]).partition(":")[2].lstrip(" ").split("\n")

    citation = fields.get("citation", "")
    cited_day = CITED_DAY.search(citation)
    written = fields.get("date") or fields.get("date:") or (cited_day and cited_day[0])
    cited_source = re.split(r" ,|\[", citation[: cited_day.start() if cited_day else None])[0]
    own_id = fields.get("id")
    story = Story(
        record,
        text=text_of_paragraphs(line_by_line(lines)),
        title=title_of(fields.get("title") or _headline(blocks)),
        date=story_date(written or fields.get("year", "")),
        # The place of publication follows the semicolon.
        source=(fields.get("source") or cited_source or fields.get("source:", ""))
        .split(";")[0]
        .strip(),
        url=address_of(own_id),
        id=own_id,
        language=fields.get("language"),
    )
    return checked(story, "\n\n".join(blocks))


def text_of_paragraphs(paragraphs: list[str]) -> str | None:
    credits = (n for n in range(len(paragraphs))[-4:] if n and _CREDIT.match(paragraphs[n]))
    text = body_of(paragraphs[: next(credits, None)])
    return None if _NO_TEXT.fullmatch(text) else text


def title_of(headline: str) -> str:
    return _EDITION.sub("", headline)


def address_of(own_id: str | None) -> str | None:
    """The export's own link names the user's library and account."""
    return own_id and f"https://www.proquest.com/docview/{own_id}"


def _headline(blocks: list[str]) -> str:
    """A banner, or the end of the article before, may stand above it."""
    for place, block in enumerate(blocks):
        is_link = LINK.fullmatch(block.strip()) or block.startswith("http")
        if field(block)[0] in _BELOW_HEADLINE or (place and is_link):
            return one_line(blocks[place - 1]) if place else ""
    return ""


def _text_end(keys: list[str], start: int) -> int:
    """The text may hold a "Title:" or a "Subject:" too, so the fields are walked from below."""
    below = range(start + 1, len(keys))
    end = next((place for place in reversed(below) if keys[place] in NAMES), len(keys))
    if "source" in keys[start:]:
        end = max(place for place in below if keys[place] == "source")
    seen = set(keys[end:])
    for place in reversed(range(start + 1, end)):
        key = keys[place]
        if not key or key in seen:
            break
        seen.add(key)
        if key in NAMES or _INDEXING.fullmatch(key.removesuffix(":")):
            end = place
    return end
