"""A PDF that is no export: one article, or several that each have a headline and a date."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from protestwire.readers.base import Record, Story
from protestwire.readers.dates import is_only_a_day, parse_day
from protestwire.readers.pdf.joining import Block
from protestwire.readers.pdf.text_layer import Pdf
from protestwire.readers.plain import LONGEST_TITLE, SEEMS_MANY, seems_many, split_top
from protestwire.readers.vendors.paragraphs import is_prose, one_line
from protestwire.readers.wires.credits import is_byline, story_text

_LONGEST_HEADER = 25
_SEPARATOR = re.compile(r"\t| [-–—|•·] |; |, (?=\D+\d\d?, \d{4}|\d\d? \w+ \d{4}|[A-Z]\w+day)")
_NOT_PUBLISHED = re.compile(r"updated|modified|accessed|retrieved|printed|download", re.IGNORECASE)
_PUBLISHED = re.compile(r"^(?:first )?(?:published|posted)(?: on)?:? ", re.IGNORECASE)
_OUTLET = re.compile(
    r"\b(?:post|times|news|courier|gazette|herald|journal|tribune|chronicle|daily|observer|press"
    r"|telegraph|guardian|express|mail|standard|star|sun|independent|dispatch|examiner|zeitung)\b",
    re.IGNORECASE,
)
_SECTION = re.compile(r"(?i:(?:local|world|national|breaking|latest|home|city|uk|us) news)")
_OTHER_END = re.compile(r"""[!?:…。！？।۔]["'”’」)]*$""")
_LABELLED = re.compile(r"[A-Z][A-Za-z ]{1,20}: ")


def read(blocks: list[Block], pdf: Pdf) -> Iterator[Record]:
    sizes: Counter[float] = Counter()
    for block in blocks:
        sizes[round(block.first.size, 1)] += len(block.text)
    usual = sizes.most_common(1)[0][0]
    headlines = [place for place, block in enumerate(blocks) if _stands_out(block, usual)]
    starts = _article_starts(blocks, headlines)
    for record, (start, end) in enumerate(pairwise([*starts, len(blocks)]), 1):
        story = _story(record, blocks[start:end], usual, pdf)
        yield story
    # Subheadings are smaller than the headline.
    largest = sorted(blocks[place].first.size for place in headlines)[-2:]
    has_equals = len(largest) == 2 and 1.3 * usual < largest[1] < largest[0] + 0.5
    if len(starts) == 1 and (has_equals or seems_many(story.text or "")):
        yield SEEMS_MANY


def _stands_out(block: Block, usual: float) -> bool:
    is_larger = block.first.size > 1.12 * usual or block.first.is_bold
    return is_larger and 1 < len(block.text) <= LONGEST_TITLE and not is_prose(block.text)


def _article_starts(blocks: list[Block], headlines: list[int]) -> list[int]:
    """Dated headlines in the type of the first, with text between them."""
    dated = [
        place
        for place in headlines
        if any(_dated(block.text) for block in blocks[place + 1 : place + 4])
    ]
    size = max((blocks[place].first.size for place in dated), default=0)
    places = [place for place in dated if blocks[place].first.size > size - 0.5]
    is_first_on_top = bool(places) and not any(is_prose(b.text) for b in blocks[: places[0]])
    later = (b for a, b in pairwise(places) if any(is_prose(each.text) for each in blocks[a:b]))
    return [0, *later] if is_first_on_top else [0]


def _story(record: int, blocks: list[Block], usual: float, pdf: Pdf) -> Story:
    texts = [one_line(block.text) for block in blocks]
    top = range(min(len(texts), _LONGEST_HEADER))
    start = next((n for n in top if _is_text(texts[n], _stands_out(blocks[n], usual) or not n)), 0)
    fields = {
        name: value
        for text in texts[:start]
        if _LABELLED.match(text)
        for name, value in split_top([text])[0].items()
    }
    place = -1 if "title" in fields else _headline_place(blocks[:start], usual, pdf)
    # A standfirst may stand between the headline and the date.
    below = range(place + 1, min(start + 2, len(texts)))
    dates = {n: dated for n in (*below, *range(place)) if (dated := _dated(blocks[n].text))}
    own = (day for n, (day, _) in dates.items() if n > place or not _is_day_of_printing(day, pdf))
    outlets = [outlet for _, outlet in dates.values() if outlet]
    outlets += (texts[n] for n in range(start) if n != place and _is_outlet(texts[n]))
    left_out = {*dates, *(n for n in range(start) if _is_header(texts[n]))}
    return Story(
        record,
        text=story_text([texts[n] for n in range(place + 1, len(texts)) if n not in left_out]),
        title=fields.get("title") if place < 0 else texts[place],
        date=fields.get("date") or next(own, None),
        source=fields.get("source") or next(iter(outlets), None),
        url=fields.get("url"),
    )


def _headline_place(header: list[Block], usual: float, pdf: Pdf) -> int:
    """-1 if there is none."""
    larger = [n for n, block in enumerate(header) if _stands_out(block, usual)]
    short = (n for n, block in enumerate(header) if len(block.text) <= LONGEST_TITLE)
    places = larger or [n for n in short if not _is_credit(header[n].text)][:1]
    return max(places, key=lambda n: _likeness_to_headline(header[n], usual, pdf), default=-1)


def _is_credit(line: str) -> bool:
    return _is_outlet(line) or is_byline(line) or bool(_dated(line) or split_top([line])[0])


def _likeness_to_headline(block: Block, usual: float, pdf: Pdf) -> tuple[float, ...]:
    """A masthead is large too, but has few words."""
    text, size = one_line(block.text), block.first.size
    is_long_and_large = text.count(" ") > 1 and size > 1.3 * usual
    return not _is_credit(text), is_long_and_large, text == one_line(pdf.title), round(size)


def _is_text(line: str, may_be_headline: bool) -> bool:
    is_ended = not may_be_headline and _OTHER_END.search(line[-3:]) is not None
    return (is_prose(line) or is_ended) and not _dated(line)


def _is_header(line: str) -> bool:
    """Of the lines above the first sentence, only a standfirst is kept."""
    is_short = len(line) < 50
    return is_short or is_byline(line.split(",")[0]) or _is_credit(line)


def _dated(line: str) -> tuple[str, str | None] | None:
    """The day and the outlet in a line such as "By Pat Example | Harbour Post | 7 March 2021"."""
    if len(line) > LONGEST_TITLE or (is_prose(line) and line.count(" ") > 9):
        return None
    parts = [_PUBLISHED.sub("", part.strip()) for part in _SEPARATOR.split(line)]
    day = next((n for n, part in enumerate(parts) if is_only_a_day(part)), None)
    if day is None or _NOT_PUBLISHED.search(" ".join(parts[: day + 1])):
        return None
    if is_prose(line) and day < len(parts) - 1 and parts[-1].count(" ") > 1:
        return None  # a dateline and its sentence
    return parts[day], next(filter(_is_outlet, parts), None)


def _is_outlet(name: str) -> bool:
    """Any other name near the date may as well be the author's, a section's or a town's."""
    words = [word for word in name.split() if word not in ("of", "and", "&", "on", "the")]
    is_name = 1 < len(words) < 6 and all(word.lstrip("(")[:1].isupper() for word in words)
    is_other = is_byline(name) or _LABELLED.match(name) or _SECTION.fullmatch(name)
    return is_name and not is_other and _OUTLET.search(name) is not None


def _is_day_of_printing(written: str, pdf: Pdf) -> bool:
    """A site's masthead shows the day on which its page is printed."""
    day, made = parse_day(written, "dmy"), parse_day(pdf.made.removeprefix("D:")[:8], None)
    return day is not None and made is not None and abs((day - made).days) <= 1
