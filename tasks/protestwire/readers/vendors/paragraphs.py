"""From an export's lines to an article's paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from protestwire.text.hyphens import rejoin_words

PAGE_BREAK = "\f"

_NARROWEST_COLUMN = 55
_WIDEST_COLUMN = 100
_LONGEST_COPYRIGHT = 400
_SMALL_WORD = re.compile(r"\s*[a-zß-ÿ][a-zß-ÿ'’-]*[.,;:!?]?(?:\s|$)")
_SENTENCE = re.compile(r""".{200}|.*? [a-z].*[.!?]["'”’]?$""")
_FULL_STOP = re.compile(r"""(?<!\.[A-Z])(?<!\b(?:Inc|Ltd))(?<!\bCo)\.["'”’)]*$""")
_CAPTION = re.compile(r"PHOTOS?: ")
_COPYRIGHT = re.compile(
    r"(?i:(?:tm & )?(?:(?:copyright|©|\(c\))\W{0,3}){1,2}(?:19|20)\d\d\b|(?:copyright )?©)"
    r"|Copyright(?: [A-Z][\w.,&-]*){2,6}$"
    r"|(?i:.*(?:all rights reserved|alle rechte vorbehalten|tous droits réservés"
    r"|alle rechten voorbehouden|todos los derechos reservados)\W*$)"
)


@dataclass(frozen=True)
class Paragraph:
    """Of a Word file, or a line of a text file. Tabs part the cells of a table's row."""

    text: str
    link: str = ""
    is_bold: bool = False
    is_centred: bool = False

    @property
    def line(self) -> str:
        return one_line(self.text)

    def split(self) -> list["Paragraph"]:
        """At its line breaks."""
        return [replace(self, text=text) for text in self.text.split("\n")]


def one_line(text: str) -> str:
    return " ".join(text.split())


def blocks_of(lines: Iterable[str]) -> Iterator[str]:
    """Each run of lines between blank lines."""
    for has_text, run in groupby(lines, key=lambda line: bool(line.strip())):
        if has_text:
            yield "\n".join(run)


def unwrap(text: str) -> list[str]:
    """The paragraphs of text whose lines may be hard-wrapped."""
    blocks = blocks_of(rejoin_words(text).split("\n"))
    return [paragraph for block in blocks for paragraph in _unwrap(block)]


def _unwrap(block: str) -> list[str]:
    lines = [line.rstrip() for line in block.split("\n")]
    width = max([_NARROWEST_COLUMN, *(len(line) for line in lines if len(line) <= _WIDEST_COLUMN)])
    margin = min(map(_indent, lines))
    is_plainly_wrapped = any(_continues(above, line) for above, line in pairwise(lines))
    paragraphs = [[lines[0]]]
    for above, line in pairwise(lines):
        had_no_room = len(above) + 1 + len(line.split()[0]) > 0.75 * width
        # A wire's first line is short where its dateline was taken out.
        goes_on = had_no_room or (is_plainly_wrapped and above[-1].islower() and len(above) > 24)
        if _continues(above, line) or (
            goes_on and len(above) <= width and _indent(line) <= margin + 1
        ):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [one_line(" ".join(paragraph)) for paragraph in paragraphs]


def line_by_line(lines: list[str]) -> list[str]:
    """The paragraphs of text that has one on each line, unless it is plainly hard-wrapped."""
    is_narrow = all(len(line.rstrip()) <= _WIDEST_COLUMN for line in lines)
    if is_narrow and any(_continues(above, line) for above, line in pairwise(lines)):
        return unwrap("\n".join(lines))
    paragraphs: list[list[str]] = []
    for paragraph in (paragraph for line in lines for paragraph in unwrap(line)):
        if paragraphs and _continues(paragraphs[-1][-1], paragraph):
            paragraphs[-1].append(paragraph)
        else:
            paragraphs.append([paragraph])
    return [" ".join(pieces) for pieces in paragraphs]


def _continues(above: str, line: str) -> bool:
    last = above.rstrip()[-1:]
    return (last.isalnum() or last == ",") and _SMALL_WORD.match(line) is not None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_sentence(line: str) -> bool:
    """As no name, code or date in a header is."""
    return _SENTENCE.match(line) is not None


def is_prose(line: str) -> bool:
    """As few headlines are, whatever the case of its letters."""
    return len(line) > 300 or (line.count(" ") > 2 and _FULL_STOP.search(line[-6:]) is not None)


def starts_as_prose(lines: list[str]) -> bool:
    """With a sentence, or with words that lead up to a quotation, and not with a headline."""
    is_prose = any(line.endswith(".") and line.count(" ") > 6 for line in lines[:1])
    return is_prose or any(line.endswith(":") for line in lines[:2])


def is_copyright(text: str) -> bool:
    line = one_line(text)
    return len(line) <= _LONGEST_COPYRIGHT and _COPYRIGHT.match(line) is not None


def body_of(paragraphs: list[str]) -> str:
    """Publishers put captions and a copyright line at the end, sometimes above a filing code."""
    ending = [text for text in paragraphs[-3:] if not (is_copyright(text) or _CAPTION.match(text))]
    return "\n\n".join(paragraphs[:-3] + ending)
