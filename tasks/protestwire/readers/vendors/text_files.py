"""Exports as plain text, including Word and RTF exports that were saved as text."""

from collections.abc import Iterator

from protestwire.readers.base import Record
from protestwire.readers.files.opening import InputFile, numbered_lines
from protestwire.readers.tables.delimited import LINES_ABOVE_HEADER, find_header
from protestwire.readers.vendors.layouts import Reader, reader_of


def recognises(file: InputFile) -> bool:
    return _reader_of_file(file) is not None


def read(file: InputFile) -> Iterator[Record]:
    if reader := _reader_of_file(file):
        with file.open_text() as text:
            yield from reader(line.rstrip("\n") for _, line in numbered_lines(text))


def _reader_of_file(file: InputFile) -> Reader | None:
    lines = file.head_text.split("\n")
    return None if _is_structured(file, lines) else reader_of(lines)


def _is_structured(file: InputFile, lines: list[str]) -> bool:
    """A cell of a table, or an item of a feed, may hold a whole export."""
    if file.head_text.startswith(("{", "[{", "<")):
        return True
    first = find_header([(1, lines[0])], file.columns)
    if file.suffix in (".csv", ".tsv", ".tab") and first and first.known:
        return True
    header = find_header(list(enumerate(lines[:LINES_ABOVE_HEADER], 1)), file.columns)
    return header is not None and header.known > 1
