"""A file of markup, cut into its items as text.

Each item is parsed alone, so a broken or huge one costs one record. No parser sees the DOCTYPE,
so no entity has a definition to be expanded to.
"""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import IO

from protestwire.readers.base import LONGEST_RECORD, CutShortError
from protestwire.readers.files.opening import HEAD, InputFile

_BLOCK = 1 << 18
_LONGEST_TAG = 8192
_NOT_ELEMENTS = re.compile(r"""<!--.*?(?:-->|\Z)|<!ENTITY(?:"[^"]*"|'[^']*'|[^"'>])*>?""", re.S)
_OPENING_TAG = re.compile(r"<(?P<qualified>(?:[\w.-]+:)?(?P<name>[A-Za-z_][\w.-]*))(?:\s[^<>]*)?>")
_ENDS = {"<!--": "-->", "<![CDATA[": "]]>"}


class Document:
    def __init__(self, file: InputFile) -> None:
        self.file = file

    @cached_property
    def head(self) -> str:
        """The start of the text, less comments and entities. Empty unless it is markup."""
        head = self.file.head_text
        return _NOT_ELEMENTS.sub("", head) if head.startswith("<") else ""

    @cached_property
    def tags(self) -> list[re.Match[str]]:
        return list(_OPENING_TAG.finditer(self.head))

    @property
    def root(self) -> str | None:
        return self.tags[0]["name"] if self.tags else None

    def items(self, names: Collection[str], nesting: Collection[str] = ()) -> Iterator[str]:
        """Elements of these names, with any prefix. One past the limit is cut just beyond it."""
        open_tag, depth, pieces, size, between = "", 0, [""], 0, ""
        with self.file.open_text() as text:
            for piece, tag in _pieces(text, names):
                if tag and not tag["closes"]:
                    if open_tag == tag["qualified"] and tag["name"] not in nesting:
                        yield "".join(pieces)
                        depth = 0
                    if not depth:
                        open_tag, pieces, size, between = tag["qualified"], [], 0, ""
                if not open_tag:
                    between = (between + piece)[-HEAD:]
                    continue
                if size <= LONGEST_RECORD:
                    pieces.append(piece)
                    size += len(piece)
                if tag and tag["qualified"] == open_tag:
                    depth += -1 if tag["closes"] else 0 if piece.endswith("/>") else 1
                    if not depth:
                        open_tag = ""
                        yield "".join(pieces)
        is_closed = self.root in names or re.search(rf"</(?:[\w.-]+:)?{self.root}\s*>", between)
        if open_tag or not is_closed or between.rfind("<") > between.rfind(">"):
            raise CutShortError("it is cut short, before its closing tag: copy it again")


def _pieces(file: IO[str], names: Collection[str]) -> Iterator[tuple[str, re.Match[str] | None]]:
    """All of the text, with the tags of these names picked out unless they are quoted."""
    marks = re.compile(
        rf"<!--|<!\[CDATA\[|<(?P<closes>/?)"
        rf"(?P<qualified>(?:[\w.-]+:)?(?P<name>{'|'.join(names)}))(?:\s[^<>]*|/)?>"
    )
    quote_end = None
    for block in _blocks(file):
        start = position = 0
        while True:
            if quote_end:
                if (position := block.find(quote_end, position)) < 0:
                    break
                quote_end = None
            if not (mark := marks.search(block, position)):
                break
            position = mark.end()
            if mark["name"]:
                yield block[start : mark.start()], None
                yield mark[0], mark
                start = position
            quote_end = _ENDS.get(mark[0])
        yield block[start:], None


def _blocks(file: IO[str]) -> Iterator[str]:
    """Blocks end between tags. All that came before a break in gzip data is yielded."""
    parts: list[str] = []
    size = 0
    try:
        while line := file.readline(_LONGEST_TAG):
            parts.append(line)
            size += len(line)
            if size >= _BLOCK:
                block = "".join(parts)
                last_tag = block.rfind("<", -_LONGEST_TAG)
                cut = last_tag if last_tag >= 0 else len(block.rstrip("-]")) or len(block)
                yield block[:cut]
                parts, size = [block[cut:]], 0
    except EOFError:
        yield "".join(parts)
        raise
    yield "".join(parts)
