"""Exports as plain text, including Word and RTF exports that were saved as text."""

from collections.abc import Callable, Iterable, Iterator

from protestwire.readers.base import Record
from protestwire.readers.opening import InputFile, numbered_lines
from protestwire.readers.table import LINES_ABOVE_HEADER, find_header
from protestwire.readers.vendors import factiva, nexis_classic, nexis_uni, proquest
from protestwire.readers.vendors.paragraphs import PAGE_BREAK, Paragraph, blocks_of

_Reader = Callable[[Iterable[str]], Iterator[Record]]


def recognises(file: InputFile) -> bool:
    return _reader_of_file(file) is not None


def read(file: InputFile) -> Iterator[Record]:
    if reader := _reader_of_file(file):
        with file.open_text() as text:
            yield from reader(line.rstrip("\n") for _, line in numbered_lines(text))


def _reader_of_file(file: InputFile) -> _Reader | None:
    lines = file.head_text.split("\n")
    return None if _is_structured(file, lines) else reader_of(lines)


def reader_of(lines: list[str]) -> _Reader | None:
    """Of the vendor whose export starts with these lines."""
    if proquest.starts_export(lines):
        return proquest.read
    if nexis_classic.starts_export(list(blocks_of(lines))):
        return lambda lines: nexis_classic.read(blocks_of(lines))
    if nexis_uni.starts_export(lines):
        return lambda lines: nexis_uni.read(_paragraphs(lines))
    if factiva.starts_export(lines):
        return lambda lines: factiva.read(_paragraphs(lines))
    return None


def _is_structured(file: InputFile, lines: list[str]) -> bool:
    """A cell of a table, or an item of a feed, may hold a whole export."""
    if file.head_text.startswith(("{", "[{", "<")):
        return True
    first = find_header([(1, lines[0])], file.columns)
    if file.suffix in (".csv", ".tsv", ".tab") and first and first.known:
        return True
    header = find_header(list(enumerate(lines[:LINES_ABOVE_HEADER], 1)), file.columns)
    return header is not None and header.known > 1


def _paragraphs(lines: Iterable[str]) -> Iterator[Paragraph]:
    for line in lines:
        if PAGE_BREAK in line:
            yield Paragraph(PAGE_BREAK)
        yield Paragraph(line.replace(PAGE_BREAK, ""))
