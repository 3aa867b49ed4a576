"""A file of markup, cut into its items as text.

Each item is parsed alone, so a broken or huge one costs one record. No parser sees the DOCTYPE,
so no entity has a definition to be expanded to.
"""

import codecs
import io
import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import IO

from protestwire.readers.base import LONGEST_RECORD, CutShortError
from protestwire.readers.charsets import declared_codec
from protestwire.readers.opening import HEAD, InputFile, fault_in, has_undecoded_bytes, open_text

_BLOCK = 1 << 18
_LONGEST_TAG = 8192
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
_NOT_ELEMENTS = re.compile(r"""<!--.*?(?:-->|\Z)|<!ENTITY(?:"[^"]*"|'[^']*'|[^"'>])*>?""", re.S)
_OPENING_TAG = re.compile(r"<(?P<qualified>(?:[\w.-]+:)?(?P<name>[A-Za-z_][\w.-]*))(?:\s[^<>]*)?>")
_ENDS = {"<!--": "-->", "<![CDATA[": "]]>"}


class Document:
    def __init__(self, file: InputFile, usual_encoding: str = "utf-8") -> None:
        self.file = file
        self.declared = _declared_encoding(file.head)
        self.encoding = self.declared or file.encoding or usual_encoding

    @cached_property
    def head(self) -> str:
        """The start of the text, less comments and entities. Empty unless it is markup."""
        text = io.TextIOWrapper(io.BytesIO(self.file.head), self.encoding, errors="replace")
        head = text.read().lstrip("\ufeff \t\n")
        return _NOT_ELEMENTS.sub("", head) if head.startswith("<") else ""

    @cached_property
    def tags(self) -> list[re.Match[str]]:
        return list(_OPENING_TAG.finditer(self.head))

    @property
    def root(self) -> str | None:
        return self.tags[0]["name"] if self.tags else None

    def fault_in(self, item: str) -> str | None:
        if self.declared and has_undecoded_bytes(item):
            return f"the record is not {self.declared} text, as the file declares: correct that"
        return fault_in(item)

    def items(self, names: Collection[str], nesting: Collection[str] = ()) -> Iterator[str]:
        """Elements of these names, with any prefix. One past the limit is cut just beyond it."""
        open_tag, depth, pieces, size, between = "", 0, [""], 0, ""
        with open_text(self.file.path, self.encoding) as text:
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


def _declared_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head.startswith(codecs.BOM_UTF8):
        return "utf-8"
    declaration = _DECLARATION.match(head)
    codec = declaration and declared_codec(declaration[1].decode())
    # A declaration that reads as ASCII is not in UTF-16, whatever it says.
    return codec if codec and "<".encode(codec) == b"<" else None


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
