"""Telling a file's format from its content. The name decides only where that leaves a doubt."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from protestwire.errors import first_line
from protestwire.readers import parquet, plain, vendors, warc, wires, workbook
from protestwire.readers.base import (
    CutShortError,
    Record,
    Rejected,
    Row,
    UnreadableFileError,
)
from protestwire.readers.columns import Columns
from protestwire.readers.expansion import unpacked_size
from protestwire.readers.json_rows import read_json_document, read_json_lines
from protestwire.readers.opening import HEAD, WRONG_ENCODING, Format, InputFile
from protestwire.readers.page import read_page
from protestwire.readers.table import LINES_ABOVE_HEADER, find_header, read_table

UNKNOWN_FORMAT = "it is in no format that protestwire reads: convert it, or move it away"

_TABLES: tuple[Format, ...] = (workbook, parquet)
_NEWS: tuple[Format, ...] = (*_TABLES, warc, *vendors.FORMATS, *wires.FORMATS)
_PAGE = re.compile(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_OBJECT_ON_A_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)


def read_records(file: InputFile) -> Iterator[Record]:
    """The records of a file of news, in any format."""
    with explaining_errors(file.encoding):
        yield from _read(file, _NEWS, last_resorts=(plain,))


def is_export(file: InputFile) -> bool:
    with explaining_errors(file.encoding):
        return any(export.recognises(file) for export in vendors.FORMATS)


def read_rows(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row | Rejected]:
    """The rows of a table, of JSON or of a page."""
    with explaining_errors(encoding):
        for record in _read(InputFile(path, columns, encoding), _TABLES, last_resorts=()):
            if isinstance(record, Row | Rejected):
                yield record


@contextmanager
def explaining_errors(encoding: str | None = None) -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise CutShortError("its gzip data is cut short: copy it again") from error
    except zlib.error as error:
        raise UnreadableFileError("its gzip data is damaged: copy it again") from error
    except UnicodeError as error:
        raise UnreadableFileError(f"it is not {encoding} text: check --encoding") from error
    except OSError as error:
        raise UnreadableFileError(error.strerror or first_line(error)) from error


def _read(
    file: InputFile, formats: Sequence[Format], last_resorts: Sequence[Format]
) -> Iterator[Record]:
    unpacked_size(file.path)
    if found := next((candidate for candidate in formats if candidate.recognises(file)), None):
        yield from found.read(file)
        return
    head, suffix, columns = file.head_text, file.suffix, file.columns
    is_table = suffix in (".csv", ".tsv", ".tab")
    is_page = suffix in (".html", ".htm", ".xhtml")
    with file.open_text() as text:
        if not head:
            if any(part.strip("\ufeff \t\n") for part in iter(lambda: text.read(HEAD), "")):
                raise UnreadableFileError(UNKNOWN_FORMAT)
        elif is_page or (head[0] == "<" and _is_page(head)):
            with file.open_bytes() as markup:
                yield from read_page(markup, columns)
        elif head[:200].count("\x00") > len(head[:200]) // 3 and _looks_like_utf16(file):
            raise UnreadableFileError(f"it {WRONG_ENCODING}")
        elif _is_json_lines(head, suffix, is_table):
            yield from read_json_lines(text, columns)
        elif re.match(r'\{\s*["}]|\[\s*[{\]]', head) or suffix == ".json":
            yield from read_json_document(text, columns)
        elif (is_table and not head.startswith("PK\x03")) or _has_header(head, columns):
            yield from read_table(text, columns)
        elif found := next((other for other in last_resorts if other.recognises(file)), None):
            yield from found.read(file)
        else:
            raise UnreadableFileError(UNKNOWN_FORMAT)


def _looks_like_utf16(file: InputFile) -> bool:
    return file.suffix in (".csv", ".tsv", ".tab", ".txt") or ".js" in file.suffix


def _is_page(head: str) -> bool:
    """A feed may quote whole pages, so the first element decides."""
    first = re.search(r"<(?:!doctype html|\w+)[\s>]", head, re.IGNORECASE)
    return first is not None and _PAGE.match(first[0]) is not None


def _is_json_lines(head: str, suffix: str, is_table: bool) -> bool:
    if re.match(r"\[\s*[{\]]|\{\s*\n", head) or (is_table and head[0] != "{"):
        return False
    if suffix in (".jsonl", ".ndjson", ".jl"):
        return True
    ends_line = head[0] == "{" and not head.split("\n")[0].rstrip().endswith(("[", "{", ","))
    return ends_line and "\n" in head.rstrip() and _OBJECT_ON_A_LINE.search(head) is not None


def _has_header(head: str, columns: Columns) -> bool:
    header = find_header(list(enumerate(head.split("\n")[:LINES_ABOVE_HEADER], 1)), columns)
    if header is None:
        return False
    # A line of prose can name columns too: "text, title, and all, on Monday."
    is_prose = any(name.startswith("and ") or re.search(r" .*\.$", name) for name in header.names)
    return header.known > 1 and not is_prose
