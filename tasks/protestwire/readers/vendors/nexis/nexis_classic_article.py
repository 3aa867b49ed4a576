"""One article of a LexisNexis export: its header, its text, and the fields below it."""

import re
from itertools import groupby, takewhile

from protestwire.readers.base import Rejected, Story
from protestwire.readers.vendors.exports import checked, is_error_notice, not_an_article
from protestwire.readers.vendors.languages import is_date, is_language, story_date
from protestwire.readers.vendors.nexis import nexis_fields as fields
from protestwire.readers.vendors.nexis.nexis_fields import field
from protestwire.readers.vendors.paragraphs import (
    body_of,
    is_copyright,
    is_prose,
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
_MOVABLE = fields.ABOVE - fields.BODY - {"SOURCE"}
_AROUND = _MOVABLE | fields.BELOW


def label_of(block: str) -> str:
    label = field(block)[0]
    return label.upper() if label.upper() in _IN_ANY_CASE else label


def read_article(record: int, blocks: list[str], raw: str) -> Story | Rejected:
    above, written, rest = _split_at_date(blocks)
    rest = _with_fields_on_top(rest)
    header_end = _header_end(rest)
    header, rest = rest[:header_end], rest[header_end:]
    if written is None and not any(label_of(block) in fields.ABOVE for block in header):
        return not_an_article(record, "\n".join(blocks), raw)
    if rest and label_of(rest[0]) in fields.BODY:
        rest = [field(rest[0])[1], *rest[1:]]
    body_end = _body_end(rest)

    unlabelled = [block for block in header if label_of(block) not in fields.ABOVE]
    names = [one_line(block) for block in unlabelled if not _is_centred_notice(block)]
    names = names or list(map(one_line, unlabelled[-1:]))
    editions = list(map(one_line, takewhile(_is_edition, header)))
    has_headline = len(names) > len(editions) or fields.HEADLINE & {*map(label_of, header)}
    if written is None:
        above, names = names[:1], names[1:]
    elif not has_headline and (headline := _headline_among(above, rest[body_end:])):
        above, names = [block for block in above if block != headline], [headline]
    elif len(names) > 1:
        names = [name for name in names if name not in editions] or names[-1:]
    labelled = [block for block in header if label_of(block) in fields.HEADLINE]
    story = Story(
        record,
        text=body_of([paragraph for block in rest[:body_end] for paragraph in unwrap(block)]),
        title=fields.value_of(fields.HEADLINE, labelled) or fields.headline(names),
        date=written and story_date(written),
        source=fields.source_in([name for block in above for name in _names(block)]),
        language=fields.value_of(fields.LANGUAGE, rest[body_end:]),
    )
    return checked(story, raw)


def _split_at_date(blocks: list[str]) -> tuple[list[str], str | None, list[str]]:
    """The lines under the date, in its block, name the edition and are left out."""
    above: list[str] = []
    for place, block in enumerate(blocks[:7]):
        if fields.is_length(block):
            break
        lines = [line for line in block.split("\n") if line.strip()]
        for number, line in enumerate(lines):
            if is_date(line):
                return above + _by_alignment(lines[:number]), line.strip(), blocks[place + 1 :]
        above += _by_alignment(lines)
    return [], None, blocks


def _by_alignment(lines: list[str]) -> list[str]:
    """A headline may stand right under the centred name. A notice's full lines only seem flush."""
    if fields.is_notice(one_line(" ".join(lines))):
        return ["\n".join(lines)]
    return ["\n".join(run) for _, run in groupby(lines, _is_centred)]


def _names(block: str) -> list[str]:
    lines = [line.strip() for line in block.split("\n") if line.strip() and not is_copyright(line)]
    # A notice may start right under the name.
    if len(lines) > 1 and not fields.is_notice(lines[0]) and len(lines[0]) < len(lines[1]):
        notice = " ".join(lines[1:])
        if fields.is_notice(notice) and notice[0].isupper():
            return [lines[0], notice]
    return [" ".join(lines)] if fields.is_notice(" ".join(lines)) else unwrap("\n".join(lines))


def _is_edition(block: str) -> bool:
    return label_of(block) not in fields.ABOVE and bool(_EDITION.fullmatch(block.split("\n")[0]))


def _is_centred(block: str) -> bool:
    return any(line.startswith("  ") and line.strip() for line in block.split("\n"))


def _is_centred_notice(block: str) -> bool:
    return block.split("\n")[-1].startswith(" " * 6) and fields.is_notice(one_line(block))


def _headline_among(above: list[str], trailer: list[str]) -> str | None:
    """Of the blocks above the date. Names are centred, and the copyright line may repeat them."""
    named = [block for block in above if _names(block)]
    if any(map(_is_centred, named)):
        return next((block for block in named if not _is_centred(block)), None)
    named = [block for block in named if not fields.is_notice(one_line(block))]
    rights = one_line(" ".join(filter(is_copyright, trailer)))
    others = [block for block in named if one_line(block) not in rights]
    return others[-1] if len(named) > 1 and others else None


def _with_fields_on_top(blocks: list[str]) -> list[str]:
    """Some layouts have SECTION, LENGTH and BYLINE under the text."""
    labels = list(map(label_of, blocks))
    start = _body_end(blocks)
    while start and (labels[start - 1] in _AROUND or is_copyright(blocks[start - 1])):
        start -= 1
    text = [n for n in range(start) if labels[n] not in fields.ABOVE - fields.BODY]
    has_text = any(
        (n > 0 and is_prose(one_line(blocks[n]))) or labels[n] in fields.BODY for n in text
    )
    moved = [blocks[n] for n in range(start, len(blocks)) if labels[n] in _MOVABLE]
    if not (moved and has_text) or any(map(fields.is_length, blocks[:start])):
        return blocks
    is_lead = labels[text[0]] in fields.BODY or bool(fields.HEADLINE & {*labels[: text[0]]})
    is_lead = is_lead or (is_prose(first := one_line(blocks[text[0]])) and len(first) > 60)
    top = text[0] + (not is_lead)
    # An edition's name may stand above the headline.
    top += top == 1 and len(text) > 2 and _is_edition(blocks[0])
    while top < start and labels[top] in fields.ABOVE - fields.BODY:
        top += 1
    # With its length last, the header ends there, whatever the text starts with.
    header = sorted([*blocks[:top], *moved], key=fields.is_length)
    below = [block for block in blocks[start:] if label_of(block) not in _MOVABLE]
    return header + blocks[top:start] + below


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
