"""Web archives, such as Common Crawl's CC-NEWS. The day of the crawl only tells versions apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

from protestwire.readers.base import LONGEST_RECORD, CutShortError, Notice, Record, Rejected, Story
from protestwire.readers.files.opening import HEAD, InputFile
from protestwire.readers.web.capture import NotAPageError, page_of_resource, page_of_response

# The fields of a story that `collect` adds to its records.
OWN_HEADERS = {
    "source": "Protestwire-Source",
    "listed_title": "Protestwire-Listed-Title",
    "listed_date": "Protestwire-Listed-Date",
}
_FIRST_LINE = re.compile(rb"WARC/\d\.\d+\r?\n")
_ABOUT_THE_CRAWL = ("warcinfo", "request", "metadata")
_CRAWLERS_OWN = ("dns:", "whois:", "metadata:", "urn:")
_CUT_SHORT = "it is cut short, in the middle of a record: copy it again"
_DAMAGED = "the record's length is wrong, so what follows is skipped up to the next record's start"


@dataclass(frozen=True)
class _Entry:
    """`block` is None if it is past the limit."""

    headers: Any
    block: bytes | None
    is_damaged: bool

    def header(self, name: str) -> str:
        return str(self.headers.get_header(name, ""))


def recognises(file: InputFile) -> bool:
    return _FIRST_LINE.match(file.head.lstrip()) is not None


def read(file: InputFile) -> Iterator[Record]:
    number, has_conversions = 0, False
    with file.open_bytes() as stream:
        for entry in _entries(stream):
            kind, url = entry.header("WARC-Type").lower(), entry.header("WARC-Target-URI")
            url = url.strip("<>")
            if not entry.is_damaged and (kind in _ABOUT_THE_CRAWL or url.startswith(_CRAWLERS_OWN)):
                continue
            if kind == "conversion" and not has_conversions:
                has_conversions = True
                yield Notice("it holds whole pages as text, with their menus and without dates")
            number += 1
            own: dict[str, Any] = {
                name: entry.header(OWN_HEADERS[name]) or None for name in OWN_HEADERS
            }
            try:
                story = _story(number, entry, kind, url)
                yield replace(story, updated=entry.header("WARC-Date"), **own)
            except NotAPageError as error:
                yield Rejected(number, str(error), url)
    if not number:
        yield Notice("it holds no captured pages")


def _story(number: int, entry: _Entry, kind: str, url: str) -> Story:
    content_type = entry.header("Content-Type")
    if entry.is_damaged:
        raise NotAPageError(_DAMAGED)
    if kind == "revisit":
        raise NotAPageError("the record is a revisit, which only points to an earlier capture")
    if entry.header("WARC-Truncated") or entry.header("WARC-Segment-Number"):
        raise NotAPageError("the record holds only a part of the page")
    if entry.block is None:
        raise NotAPageError(f"the record is longer than {LONGEST_RECORD:,} bytes")
    if kind == "conversion" and content_type.startswith("text/plain"):
        title, _, text = entry.block.decode(errors="replace").partition("\n")
        return Story(number, text=re.sub(r"\n+", "\n\n", text), title=title, url=url)
    if kind == "response" and entry.block.startswith(b"HTTP/"):
        return Story(number, html=page_of_response(entry.block), url=url)
    return Story(number, html=page_of_resource(entry.block, content_type), url=url)


def _entries(stream: IO[bytes]) -> Iterator[_Entry]:
    """warcio's own iterator takes a file that is cut short for a whole one."""
    from warcio.limitreader import LimitReader
    from warcio.statusandheaders import StatusAndHeadersParser

    parser = StatusAndHeadersParser(["WARC/"])
    first_line = _next_start(stream)
    while first_line:
        headers = parser.parse(LimitReader(stream, HEAD), first_line)
        length = headers.get_header("Content-Length", "")
        has_length = re.fullmatch(r"[0-9]{1,18}", length) is not None
        block = _block(stream, int(length) if has_length else 0)
        ending = stream.readline(HEAD)
        if not ending and not block:
            raise CutShortError(_CUT_SHORT)
        # Some writers count the blank lines between records into the length.
        first_line = ending if _FIRST_LINE.fullmatch(ending) else None
        yield _Entry(headers, block, not has_length or bool(ending.strip() and not first_line))
        first_line = first_line or _next_start(stream)


def _next_start(stream: IO[bytes]) -> bytes | None:
    while line := stream.readline(HEAD):
        if _FIRST_LINE.fullmatch(line):
            return line
        if line.strip() and not line.endswith(b"\n") and len(line) < HEAD:
            raise CutShortError(_CUT_SHORT)
    return None


def _block(stream: IO[bytes], length: int) -> bytes | None:
    is_kept = length <= LONGEST_RECORD
    pieces = []
    while length:
        if not (piece := stream.read(min(length, HEAD))):
            raise CutShortError(_CUT_SHORT)
        length -= len(piece)
        if is_kept:
            pieces.append(piece)
    return b"".join(pieces) if is_kept else None
