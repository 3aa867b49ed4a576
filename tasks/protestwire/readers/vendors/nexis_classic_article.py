"""One article of a LexisNexis export: its header, its text, and the fields below it."""

import re

from protestwire.readers.base import Rejected, Story
from protestwire.readers.vendors import nexis_fields as fields
from protestwire.readers.vendors.exports import checked, is_error_notice, not_an_article
from protestwire.readers.vendors.languages import is_date, is_language, story_date
from protestwire.readers.vendors.nexis_fields import field
from protestwire.readers.vendors.paragraphs import (
    body_of,
    is_copyright,
    one_line,
    unwrap,
)

_EDITION = re.compile(r"(?i:.{0,40}\b(?:edition|ausgabe|édition|editie)\b.{0,20})| {12,}\S.*")
LONGEST_HEADER = 14
# Others, such as "Source:" and "State:", are labels only in capitals.
_IN_ANY_CASE = (
    fields.LENGTH
    | fields.HEADLINE
    | fields.LANGUAGE
    | fields.ONLY_BELOW
    | {"BYLINE", "SECTION", "DATELINE"}
)


def label_of(block: str) -> str:
    label = field(block)[0]
    return label.upper() if label.upper() in _IN_ANY_CASE else label


def read_article(record: int, blocks: list[str], raw: str) -> Story | Rejected:
    above, written, rest = _split_at_date(blocks)
    header_end = _header_end(rest)
    header, rest = rest[:header_end], rest[header_end:]
    if written is None and not any(label_of(block) in fields.ABOVE for block in header):
        return not_an_article(record, "\n".join(blocks), raw)
    if rest and label_of(rest[0]) in fields.BODY:
        rest = [field(rest[0])[1], *rest[1:]]
    body_end = _body_end(rest)

    names = [one_line(block) for block in header if label_of(block) not in fields.ABOVE]
    editions = [one_line(block) for block in header[:1] if _EDITION.fullmatch(block.split("\n")[0])]
    if written is None:
        above, names = names[:1], names[1:]
    elif len(names) > 1:
        names = [name for name in names if name not in editions]
    labelled = [block for block in header if label_of(block) in fields.HEADLINE]
    story = Story(
        record,
        text=body_of([paragraph for block in rest[:body_end] for paragraph in unwrap(block)]),
        title=fields.value_of(fields.HEADLINE, labelled) or fields.headline(names),
        date=written and story_date(written),
        source=fields.source_in(above),
        language=fields.value_of(fields.LANGUAGE, rest[body_end:]),
    )
    return checked(story, raw)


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
    labels = [label_of(block) for block in blocks[:LONGEST_HEADER]]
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
    starts = (n for n in range(len(blocks)) if _starts_trailer(blocks[n : n + LONGEST_HEADER]))
    end = next(starts, len(blocks))
    while end and (label_of(blocks[end - 1]) in fields.BELOW or is_copyright(blocks[end - 1])):
        end -= 1
    return end


def _starts_trailer(blocks: list[str]) -> bool:
    """The text itself may say "UPDATE:" or "LANGUAGE:", so the value and what follows must fit."""
    label, value = label_of(blocks[0]), field(blocks[0])[1]
    if label in fields.ONLY_BELOW:
        return True
    is_load_date = label in fields.LOAD_DATE and len(value) < 30 and is_date(value)
    names_language = label in fields.LANGUAGE and is_language(value.split(";")[0])
    if not (is_load_date or names_language):
        return False
    for block in blocks[1:]:
        label = label_of(block)
        # Some of these fields run over several paragraphs.
        if is_copyright(block) or label in (fields.BELOW - fields.LANGUAGE) | {"CORRECTION"}:
            return True
        if not label.isupper():
            return False
    return True


def has_ended(article: list[str]) -> bool:
    is_notice = len(article) == 1 and is_error_notice(article[0])
    return is_notice or _body_end(article) < len(article)
