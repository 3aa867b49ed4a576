"""ProQuest's text export: labelled fields between blank lines, and a rule after each article."""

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
from protestwire.readers.vendors.proquest_sections import (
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
_NO_TEXT = re.compile(r"(?:not|none) available\.?", re.IGNORECASE)
_EDITION = re.compile(r":\s*\[[^\[\]]*\]$")
_CITED_DAY = re.compile(r"\d\d? \w{3,9} \d{4}")


def starts_export(lines: list[str]) -> bool:
    top = [line.strip() for line in lines if line.strip()][:4]
    keys = {field(line)[0] for line in lines} & NAMES.keys()
    has_article = "text" in keys and bool(keys & (MAIN_KEYS - {"text"}))
    if top and (RULE.fullmatch(top[0]) or OPENER.fullmatch(top[0])):
        is_named = any("proquest" in line.lower() for line in lines)
        return "Report Information from ProQuest" in top or has_article or (is_named and bool(keys))
    # With its first rule gone, the file starts with a headline and a link or a field.
    has_header = any("/docview/" in line or field(line)[0] for line in top[1:3])
    is_prose = starts_as_prose(top) and not any(field(line)[0] in NAMES for line in top[:2])
    return has_header and has_article and not is_prose


def read(lines: Iterable[str]) -> Iterator[Record]:
    found, announced, is_whole = 0, None, True
    for blocks, has_rule in sections(lines):
        opener = OPENER.fullmatch(one_line(blocks[0])) if blocks else None
        keys = {field(block)[0] for block in blocks} & NAMES.keys()
        notice = None if keys else next(filter(is_error_notice, blocks), None)
        # Other sections are the cover, the contents, the search, a bibliography and the footer.
        if opener or keys or notice:
            found += 1
            is_whole = has_rule or "id" in keys
            if opener and opener[0].split()[1] == "1":
                announced = (announced or 0) + int(opener[1])
            if notice:
                yield not_an_article(found, notice, "\n\n".join(blocks))
            else:
                yield _read_article(found, blocks[1:] if opener else blocks)
    yield from closing(found, announced, is_whole)


def _read_article(record: int, blocks: list[str]) -> Story | Rejected:
    keys = [field(block)[0] for block in blocks]
    start = keys.index("text") if "text" in keys else len(blocks)
    end = _text_end(keys, start)
    fields = {key: one_line(value) for key, value in map(field, blocks[:start] + blocks[end:])}
    lines = "\n\n".join(blocks[start:end]).partition(":")[2].lstrip(" ").split("\n")
    paragraphs = line_by_line(lines)
    credits = (n for n in range(len(paragraphs))[-4:] if n and _CREDIT.match(paragraphs[n]))
    text = body_of(paragraphs[: next(credits, None)])

    citation = fields.get("citation", "")
    cited_day = _CITED_DAY.search(citation)
    written = fields.get("date") or fields.get("date:") or (cited_day and cited_day[0])
    cited_source = re.split(r" ,|\[", citation[: cited_day.start() if cited_day else None])[0]
    heading = one_line(blocks[0]) if start and keys[0] not in NAMES else ""
    own_id = fields.get("id")
    story = Story(
        record,
        text=None if _NO_TEXT.fullmatch(text) else text,
        title=_EDITION.sub("", fields.get("title") or heading),
        date=story_date(written or fields.get("year", "")),
        # The place of publication follows the semicolon.
        source=(fields.get("source") or cited_source or fields.get("source:", ""))
        .split(";")[0]
        .strip(),
        # The export's own link names the user's library and account.
        url=own_id and f"https://www.proquest.com/docview/{own_id}",
        id=own_id,
        language=fields.get("language"),
    )
    return checked(story, "\n\n".join(blocks))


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
