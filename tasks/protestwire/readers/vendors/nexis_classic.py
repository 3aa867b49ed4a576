"""LexisNexis Academic and nexis.com: "1 of 10 DOCUMENTS", source, date, headline, LABELS:."""

import re
from collections.abc import Iterable, Iterator

from protestwire.readers.base import Record, Rejected, Story
from protestwire.readers.vendors import nexis_fields as fields
from protestwire.readers.vendors.exports import closing
from protestwire.readers.vendors.languages import is_date, is_language, story_date
from protestwire.readers.vendors.nexis_fields import field
from protestwire.readers.vendors.paragraphs import body_of, is_copyright, one_line, unwrap

_OPENER = re.compile(
    r"\s*(?:(?:FOCUS - )?[\d,]+ (?:of|OF|van|de|di) [\d,]+ (?:DOCUMENT(?:S|EN|OS?|I)?|Documents?)"
    r"|Do[ck]umento? \d+ (?:von|de|sur|van|di|of) \d+)[^\S\n]*(?:\n|$)"
)
_REQUEST = re.compile(r"^\s*(?:Download|Print|Email) Request:(?:[^:\n]*:([\d, -]+)$)?", re.M)
_EDITION = re.compile(r"(?i:.{0,40}\b(?:edition|ausgabe|édition|editie)\b.{0,20})| {12,}\S.*")
_LONGEST_HEADER = 14


def is_export(blocks: list[str]) -> bool:
    for place, block in enumerate(blocks):
        if _OPENER.match(block):
            header = "\n".join(blocks[place : place + _LONGEST_HEADER]).split("\n")
            has_label = any(field(line)[0] in fields.ABOVE | fields.BELOW for line in header)
            if has_label and any(is_date(line) or fields.is_length(line) for line in header):
                return True
    return False


def starts_export(blocks: list[str]) -> bool:
    """Only a cover page or a title may stand above the first article, not prose that quotes it."""
    first = next((place for place, block in enumerate(blocks) if _OPENER.match(block)), None)
    cover = "\n".join(blocks[:first]).strip().split("\n")
    if _REQUEST.search("\n".join(cover[:3])) and "Time Of Request:" in "".join(cover[:6]):
        return True
    is_title = len(cover) == 1 and len(cover[0]) < 80 and not cover[0].endswith((".", ":"))
    is_cover = sum(bool(field(line)[0]) for line in cover[:4]) > 1
    return first is not None and (is_title or is_cover) and is_export(blocks)


def read(blocks: Iterable[str]) -> Iterator[Record]:
    found = announced = 0
    article: list[str] | None = None
    for block in blocks:
        announced += requested_count(block)
        opener = _OPENER.match(block)
        # An error notice has no opening line of its own.
        if opener or (fields.is_error_notice(block) and (article is None or _has_ended(article))):
            if article is not None:
                yield read_article(found, article, "\n\n".join(article))
            found, article = found + 1, []
        if article is not None and (rest := without_opener(block)):
            article.append(rest)
    if article is not None:
        yield read_article(found, article, "\n\n".join(article))
    yield from closing(found, announced, is_whole=_has_ended(article or []))


def without_opener(block: str) -> str:
    opener = _OPENER.match(block)
    return block[opener.end() :] if opener else block


def requested_count(cover: str) -> int:
    """From "Download Request: Selected Items: 1-10, 14"."""
    request = _REQUEST.search(cover)
    ranges = re.findall(r"(\d{1,9})(?:-(\d{1,9}))?", (request and request[1]) or "")
    return sum(int(last or first) - int(first) + 1 for first, last in ranges)


def read_article(record: int, blocks: list[str], raw: str) -> Story | Rejected:
    above, written, rest = _split_at_date(blocks)
    header_end = _header_end(rest)
    header, rest = rest[:header_end], rest[header_end:]
    if written is None and not any(field(block)[0] in fields.ABOVE for block in header):
        return fields.not_an_article(record, "\n".join(blocks), raw)
    if rest and field(rest[0])[0] in fields.BODY:
        rest = [field(rest[0])[1], *rest[1:]]
    body_end = _body_end(rest)

    names = [one_line(block) for block in header if field(block)[0] not in fields.ABOVE]
    editions = [one_line(block) for block in header[:1] if _EDITION.fullmatch(block.split("\n")[0])]
    if written is None:
        above, names = names[:1], names[1:]
    elif len(names) > 1:
        names = [name for name in names if name not in editions]
    labelled = [block for block in header if field(block)[0] in fields.HEADLINE]
    story = Story(
        record,
        text=body_of([paragraph for block in rest[:body_end] for paragraph in unwrap(block)]),
        title=fields.value_of(fields.HEADLINE, labelled) or fields.headline(names),
        date=written and story_date(written),
        source=fields.source_in(above),
        language=fields.value_of(fields.LANGUAGE, rest[body_end:]),
    )
    return fields.story_or_notice(story, raw)


def _split_at_date(blocks: list[str]) -> tuple[list[str], str | None, list[str]]:
    """The lines under the date, in its block, name the edition and are left out."""
    above: list[str] = []
    for place, block in enumerate(blocks[:5]):
        if fields.is_length(block):
            break
        lines = [line.strip() for line in block.split("\n") if line.strip()]
        for number, line in enumerate(lines):
            if is_date(line):
                return above + _names(lines[:number]), line, blocks[place + 1 :]
        above += _names(lines)
    return [], None, blocks


def _names(lines: list[str]) -> list[str]:
    return unwrap("\n".join(line for line in lines if not is_copyright(line)))


def _header_end(blocks: list[str]) -> int:
    """All down to LENGTH is header. After it, an unknown label such as "NEW DELHI:" is text."""
    labels = [field(block)[0] for block in blocks[:_LONGEST_HEADER]]
    lengths = (
        place
        for place, label in enumerate(labels)
        if label in fields.LENGTH and fields.is_length(blocks[place])
    )
    known = (place for place, label in enumerate(labels[:3]) if label in fields.ABOVE)
    end = next(lengths, next(known, None))
    if end is None:
        return int(_body_end(blocks) > 1)
    while end < len(labels) and labels[end] in fields.ABOVE - fields.BODY - {*labels[:end]}:
        end += 1
    return end


def _body_end(blocks: list[str]) -> int:
    starts = (n for n in range(len(blocks)) if _starts_trailer(blocks[n : n + _LONGEST_HEADER]))
    end = next(starts, len(blocks))
    while end and (field(blocks[end - 1])[0] in fields.BELOW or is_copyright(blocks[end - 1])):
        end -= 1
    return end


def _starts_trailer(blocks: list[str]) -> bool:
    """The text itself may say "UPDATE:" or "LANGUAGE:", so the value and what follows must fit."""
    label, value = field(blocks[0])
    if label in fields.ONLY_BELOW:
        return True
    is_load_date = label in fields.LOAD_DATE and len(value) < 30 and is_date(value)
    names_language = label in fields.LANGUAGE and is_language(value.split(";")[0])
    if not (is_load_date or names_language):
        return False
    for block in blocks[1:]:
        label = field(block)[0]
        # Some of these fields run over several paragraphs.
        if is_copyright(block) or label in (fields.BELOW - fields.LANGUAGE) | {"CORRECTION"}:
            return True
        if not label.isupper():
            return False
    return True


def _has_ended(article: list[str]) -> bool:
    is_notice = len(article) == 1 and fields.is_error_notice(article[0])
    return is_notice or _body_end(article) < len(article)
