"""Telling a file's format from its content. The name decides only where that leaves a doubt."""

import logging
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from protestwire.errors import first_line
from protestwire.readers import plain, vendors, wires
from protestwire.readers.base import (
    CutShortError,
    Notice,
    Record,
    Rejected,
    Row,
    UnreadableFileError,
)
from protestwire.readers.columns import Columns
from protestwire.readers.files.expansion import unpacked_size
from protestwire.readers.files.opening import HEAD, WRONG_ENCODING, Format, InputFile
from protestwire.readers.pdf import pdf_files
from protestwire.readers.tables import parquet, workbook
from protestwire.readers.tables.delimited import LINES_ABOVE_HEADER, find_header, read_table
from protestwire.readers.tables.json_rows import read_json_document, read_json_lines
from protestwire.readers.web import warc
from protestwire.readers.web.page import read_page
from protestwire.readers.wires import agencies, feeds

log = logging.getLogger(__name__)

UNKNOWN_FORMAT = "it is in no format that protestwire reads: convert it, or move it away"

_TABLES: tuple[Format, ...] = (workbook, parquet)
_NEWS: tuple[Format, ...] = (pdf_files, *_TABLES, warc, *vendors.FORMATS, *wires.FORMATS)
_NAMES: dict[Format, str] = {
    pdf_files: "PDF",
    workbook: "Excel workbook",
    parquet: "Parquet",
    warc: "WARC",
    **dict.fromkeys(vendors.FORMATS, "a newspaper database's export"),
    feeds: "RSS or Atom",
    agencies: "an agency's XML",
}
WEB_PAGE = "web page"
_ROW_READERS = {"JSON Lines": read_json_lines, "JSON": read_json_document, "CSV or TSV": read_table}
_PAGE = re.compile(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_OBJECT_ON_A_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)


def read_records(file: InputFile) -> Iterator[Record]:
    """The records of a file of news, in any format."""
    with explaining_errors():
        yield from _read(file, _NEWS, last_resorts=(plain,))


def name_of_format(file: InputFile) -> str | None:
    unpacked_size(file.path)
    if found := next((candidate for candidate in _NEWS if candidate.recognises(file)), None):
        return _NAMES.get(found, "another format")
    layout = _layout(file) or ("plain text" if plain.recognises(file) else None)
    return layout and f"{layout} in {file.encoding}"


def is_streamed(file: InputFile) -> bool:
    """Whether its records are found quickly and one by one, so that workers can share it."""
    with explaining_errors():
        return (name_of_format(file) or "").startswith(("JSON Lines", "CSV", "Parquet", "WARC"))


def is_export(file: InputFile) -> bool:
    with explaining_errors():
        return any(export.recognises(file) for export in vendors.FORMATS)


def read_rows(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row | Rejected]:
    """The rows of a table, of JSON or of a page."""
    with explaining_errors():
        for record in _read(InputFile(path, columns, encoding), _TABLES, last_resorts=()):
            if isinstance(record, Row | Rejected):
                yield record
            elif isinstance(record, Notice):
                log.warning("%s: %s", path, record.message)


@contextmanager
def explaining_errors() -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise CutShortError("its compressed data is cut short: copy it again") from error
    except zlib.error as error:
        raise UnreadableFileError("its compressed data is damaged: copy it again") from error
    except UnicodeError as error:
        raise UnreadableFileError(f"it {WRONG_ENCODING}") from error
    except OSError as error:
        raise UnreadableFileError(error.strerror or first_line(error)) from error


def _read(
    file: InputFile, formats: Sequence[Format], last_resorts: Sequence[Format]
) -> Iterator[Record]:
    unpacked_size(file.path)
    if found := next((candidate for candidate in formats if candidate.recognises(file)), None):
        yield from found.read(file)
        return
    head, layout, columns = file.head_text, _layout(file), file.columns
    with file.open_text() as text:
        if not head:
            if any(part.strip("\ufeff \t\n") for part in iter(lambda: text.read(HEAD), "")):
                raise UnreadableFileError(UNKNOWN_FORMAT)
        elif file.suffix == ".xls" and head[0] == "<":
            raise UnreadableFileError("it is markup named .xls: open it, and save it as xlsx")
        elif layout == WEB_PAGE:
            with file.open_bytes() as markup:
                yield from read_page(markup, columns)
        elif layout:
            yield from _ROW_READERS[layout](text, columns)
        elif found := next((other for other in last_resorts if other.recognises(file)), None):
            yield from found.read(file)
        else:
            raise UnreadableFileError(UNKNOWN_FORMAT)
    if not (file.named_encoding or file.encoding.startswith("utf") or head.startswith("<")):
        yield Notice(f"it is read as {file.encoding}: if accents look wrong, name its --encoding")


def _layout(file: InputFile) -> str | None:
    """Of a text that no format has claimed."""
    head, suffix = file.head_text, file.suffix
    is_table = suffix in (".csv", ".tsv", ".tab")
    if not head:
        return None
    if suffix in (".html", ".htm", ".xhtml") or (head[0] == "<" and _is_page(head)):
        return WEB_PAGE
    if _is_json_lines(head, suffix, is_table):
        return "JSON Lines"
    if re.match(r'\{\s*["}]|\[\s*(?:[{\]]|\[\s*")', head) or suffix == ".json":
        return "JSON"
    is_delimited = (is_table and not head.startswith("PK\x03")) or _has_header(head, file.columns)
    return "CSV or TSV" if is_delimited else None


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
