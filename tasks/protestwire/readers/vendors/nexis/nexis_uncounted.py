"""Where LexisNexis's articles start once their lines "1 of 10 DOCUMENTS" are gone."""

from bisect import bisect
from collections.abc import Iterator

from protestwire.readers.vendors.languages import is_date
from protestwire.readers.vendors.nexis import nexis_fields as fields
from protestwire.readers.vendors.nexis.nexis_classic_article import LONGEST_HEADER, label_of
from protestwire.readers.vendors.nexis.nexis_fields import field
from protestwire.readers.vendors.paragraphs import is_copyright, is_prose, one_line

# An aggregator, the outlet, a notice and the headline.
_MOST_NAMES = 4


def article_starts(blocks: list[str]) -> Iterator[int]:
    """A header has names above a date. Nexis's own labels follow it, or come right before it."""
    labelled = [place for place, block in enumerate(blocks) if _is_own_field(block)]
    floor = 0
    for place, block in enumerate(blocks[: labelled[-1] if labelled else 0]):
        line = _date_line(block)
        if line is None:
            continue
        top = _header_top(blocks, place, floor)
        has_length = any(map(_is_word_count, blocks[place : place + LONGEST_HEADER // 2]))
        is_clear = top == 0 or _is_around(blocks[top - 1])
        if floor:
            # The text may have names and dates too, so the article before must have had its end.
            last = labelled[max(bisect(labelled, top) - 1, 0)]
            if not floor <= last < top:
                continue
            is_clear = is_clear and _is_below_text(blocks[max(floor, last - 9) : last + 1])
        if (top < place or line > 0) and (is_clear or has_length):
            floor = place + 1
            yield top


def _header_top(blocks: list[str], date: int, floor: int) -> int:
    # A notice between the name and the date may be one of copyright.
    top = date - (
        date - 2 >= floor and is_copyright(blocks[date - 1]) and _is_name(blocks[date - 2])
    )
    while top > max(floor, date - _MOST_NAMES) and _is_name(blocks[top - 1]):
        top -= 1
    # A notice stands under a name. Above it, a sentence is the end of a text.
    while top < date and is_prose(one_line(blocks[top])) and not _starts_with_name(blocks[top]):
        top += 1
    return top


def _is_below_text(blocks: list[str]) -> bool:
    """Of the last of these, a field."""
    return label_of(blocks[-1]) in fields.ONLY_BELOW or any(map(is_prose, map(one_line, blocks)))


def _date_line(block: str) -> int | None:
    lines = [one_line(line) for line in block.strip().split("\n")[:_MOST_NAMES]]
    if label_of(block) in fields.ABOVE | fields.BELOW or is_prose(lines[-1]):
        return None
    return next((n for n, line in enumerate(lines) if len(line) < 70 and is_date(line)), None)


def _is_own_field(block: str) -> bool:
    label = field(block)[0]
    return label.isupper() and (label in fields.ONLY_BELOW or _is_word_count(block))


def _is_word_count(block: str) -> bool:
    return fields.is_length(block) and fields.is_word_count(field(block)[1])


def _starts_with_name(block: str) -> bool:
    """A notice may follow in the same block, centred as the name is."""
    return block.startswith(" " * 12)


def _is_around(block: str) -> bool:
    return is_copyright(block) or label_of(block) in fields.BELOW | fields.ABOVE


def _is_name(block: str) -> bool:
    # The oldest layout has the copyright line right above the outlet's name.
    has_name = any(not is_copyright(line) for line in block.strip().split("\n")[1:])
    if is_copyright(block.strip().split("\n")[0]) and has_name:
        return not one_line(block).lower().rstrip(".").endswith("reserved")
    is_text = is_prose(one_line(block)) and not fields.is_notice(one_line(block))
    return not is_text and not _is_around(block)
