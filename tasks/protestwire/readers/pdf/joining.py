"""From the lines on a PDF's pages to its paragraphs, which may run on over columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from protestwire.readers.pdf.text_layer import Line
from protestwire.readers.vendors.layouts import is_marker, starts_field
from protestwire.text.hyphens import rejoin_words

# The lines around one that show how wide its column is.
_NEIGHBOURS = 25
_SHORTEST_FULL_LINE = 16
_ENDS_SENTENCE = re.compile(r"""[.!?:]["'”’)]*$""")
_ABBREVIATION = re.compile(r"\b[A-Z][a-z]{0,3}\.$")
_DIVIDED = re.compile(r"[^\W\d_]{2}-$")
_FIELD_CODE = re.compile(r"[A-Z]{2,3}(?:\t|$)")


@dataclass(frozen=True)
class Block:
    """A paragraph. It is set off if a gap, and not only a line's end, is above it."""

    text: str
    first: Line
    is_set_off: bool


def blocks_in(pages: list[list[Line]]) -> Iterator[Block]:
    lines = [line for page in pages for line in page]
    tops = {id(page[0]) for page in pages if page}
    leadings = _leadings(lines)
    # The vendors break a line only at a word's own hyphen, and that seldom.
    divides = sum(line.text.endswith(("-", "\xad", "¬")) for line in lines) > 0.025 * len(lines)
    start, is_set_off = 0, True
    for place, (above, line) in enumerate(pairwise(lines), 1):
        step = line.depth - above.depth
        is_on_top = id(line) in tops or step < -line.size
        has_gap = not is_on_top and step > 1.2 * leadings.get(round(line.size), 1.3 * line.size)
        is_parted = has_gap and not (_is_mid_sentence(above, line) and _is_full(lines, place - 1))
        if is_parted or not _goes_on(lines, start, place, is_on_top):
            yield Block(_joined(lines[start:place], divides), lines[start], is_set_off)
            start, is_set_off = place, has_gap
    if lines:
        yield Block(_joined(lines[start:], divides), lines[start], is_set_off)


def _leadings(lines: list[Line]) -> dict[int, float]:
    """For each size of type, the usual step to a line that plainly goes on with a sentence."""
    steps: defaultdict[int, Counter[float]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        step = round(line.depth - above.depth, 1)
        if 0 < step < 3 * line.size and _is_mid_sentence(above, line):
            steps[round(line.size)][step] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def _is_mid_sentence(above: Line, line: Line) -> bool:
    is_small = line.text[0].islower() and not line.text.startswith(("http", "www."))
    return is_small and len(above.text) >= _SHORTEST_FULL_LINE and above.text[-1] not in ".!?"


def _goes_on(lines: list[Line], start: int, place: int, is_on_top: bool) -> bool:
    above, line = lines[place - 1], lines[place]
    if abs(above.size - line.size) > 0.12 * line.size or above.is_bold != line.is_bold:
        return False
    if is_marker(above.text) and place - start == 1:
        return False
    if _is_mid_sentence(above, line) or _DIVIDED.search(above.text[-3:]):
        return True
    if is_marker(line.text) or starts_field(line.text) or _FIELD_CODE.match(line.text):
        return False
    is_ended = bool(_ENDS_SENTENCE.search(above.text[-9:]))
    is_ended = is_ended and not _ABBREVIATION.search(above.text[-9:])
    is_indented = 0.6 * line.size < line.left - above.left < 5 * line.size
    if is_ended and (is_on_top or (is_indented and "\t" not in above.text)):
        return False
    return _is_full(lines, place - 1, is_ended)


def _is_full(lines: list[Line], place: int, is_ended: bool = False) -> bool:
    """Whether the next word had no room. Typed text was wrapped by count, and is more ragged."""
    line, below = lines[place], lines[place + 1]
    column = [
        other
        for other in lines[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
        if other.size >= 0.88 * line.size and other.left - 3 * line.size < line.left < other.right
        if other.size <= 1.12 * line.size or other.is_bold == line.is_bold
    ]
    left = min((other.left for other in column), default=line.left)
    right = max((other.right for other in column), default=line.right)
    word = len(below.text.split()[0]) + 1
    reach = line.right - line.left + word * (below.right - below.left) / len(below.text)
    room = right - min(line.left, max(left, line.left - 3 * line.size))
    return len(line.text) >= _SHORTEST_FULL_LINE and reach > room * (0.97 if is_ended else 0.8)


def _joined(lines: list[Line], divides: bool) -> str:
    """Only a table's first cell keeps its tab: a justified line has wide gaps too."""
    cell, tab, rest = lines[0].text.partition("\t")
    is_label = len(cell) < 30 and "\t" not in rest
    texts = [f"{cell}{tab if is_label else tab and ' '}{rest.expandtabs(1)}"]
    texts += (line.text.expandtabs(1) for line in lines[1:])
    text = "\n".join(texts)
    return re.sub(r"(?<=\w-)\n", "", rejoin_words(text) if divides else text).replace("\n", " ")
