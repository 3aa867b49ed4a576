"""Telling a file's format from its first lines and its name."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from protestwire.errors import first_line
from protestwire.readers.base import Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns
from protestwire.readers.json_rows import read_json_document, read_json_lines
from protestwire.readers.opening import WRONG_ENCODING, open_bytes, open_text
from protestwire.readers.page import read_page
from protestwire.readers.table import LINES_ABOVE_HEADER, find_header, read_table

HEAD = 65_536
UNKNOWN_FORMAT = "it is not JSON Lines, JSON, CSV, TSV or HTML: convert it, or move it away"

_PAGE = re.compile(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_OBJECT_ON_A_LINE = re.compile(r"^\{.*\}[ \t]*$", re.MULTILINE)


def read_rows(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row | Rejected]:
    try:
        yield from _read(path, columns, encoding)
    except (EOFError, zlib.error) as error:
        raise UnreadableFileError("its gzip data is cut short or damaged: copy it again") from error
    except UnicodeError as error:
        raise UnreadableFileError(f"it is not {encoding} text: check --encoding") from error
    except OSError as error:
        raise UnreadableFileError(error.strerror or first_line(error)) from error


def _read(path: Path, columns: Columns, encoding: str | None) -> Iterator[Row | Rejected]:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    with open_text(path, encoding) as file:
        head = file.read(HEAD).lstrip("\ufeff \t\n")
        file.seek(0)
        is_table = suffix in (".csv", ".tsv", ".tab")
        is_page = suffix in (".html", ".htm", ".xhtml")
        if not head:
            if not any(text.strip("\ufeff \t\n") for text in iter(lambda: file.read(HEAD), "")):
                return
            raise UnreadableFileError(UNKNOWN_FORMAT)
        if is_page or (head[0] == "<" and not is_table and _is_page(head)):
            with open_bytes(path) as markup:
                yield from read_page(markup, columns)
        elif head[:200].count("\x00") > len(head[:200]) // 3 and (is_table or ".js" in suffix):
            raise UnreadableFileError(f"it {WRONG_ENCODING}")
        elif _is_json_lines(head, suffix, is_table):
            yield from read_json_lines(file, columns)
        elif re.match(r'\{\s*["}]|\[\s*[{\]]', head) or suffix == ".json":
            yield from read_json_document(file, columns)
        elif (is_table and not head.startswith("PK\x03")) or _has_header(head, columns):
            yield from read_table(file, columns)
        else:
            raise UnreadableFileError(UNKNOWN_FORMAT)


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
    return header is not None and header.known > 1
