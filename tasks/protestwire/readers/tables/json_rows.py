"""JSON Lines, and JSON documents."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from protestwire.readers.base import LARGEST_JSON_DOCUMENT, Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns
from protestwire.readers.files.opening import (
    WRONG_ENCODING,
    fault_in,
    has_undecoded_bytes,
    numbered_lines,
)
from protestwire.readers.tables.envelopes import records_in

_BETWEEN_VALUES = re.compile(r"[\s\ufeff]*")
# Not strict: scrapers leave raw tabs and other control characters inside strings.
_DECODER = json.JSONDecoder(strict=False)


def read_json_lines(file: IO[str], columns: Columns) -> Iterator[Row | Rejected]:
    for number, line in numbered_lines(file):
        if not line.strip():
            continue
        if fault := fault_in(line):
            yield Rejected(number, fault, line)
            continue
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            yield Rejected(number, f"not valid JSON: {_explain(error)}", line)
        else:
            yield from (_row(number, item) for item in records_in(value, columns))


def read_json_document(file: IO[str], columns: Columns) -> Iterator[Row | Rejected]:
    text = file.read(LARGEST_JSON_DOCUMENT + 1)
    if len(text) > LARGEST_JSON_DOCUMENT:
        raise UnreadableFileError(
            f"it is JSON of over {LARGEST_JSON_DOCUMENT:,} characters: save it as JSON Lines"
        )
    if has_undecoded_bytes(text):
        raise UnreadableFileError(f"it {WRONG_ENCODING}")
    items = (item for value in _values(text) for item in records_in(value, columns))
    for number, item in enumerate(items, 1):
        yield _row(number, item)


def _values(text: str) -> Iterator[Any]:
    """Usually one. Scrapy appends a second array to the file of an earlier crawl."""
    position = 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            line = f" of line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise UnreadableFileError(f"it is not valid JSON: {_explain(error)}{line}") from error
        yield value


def _row(number: int, item: Any) -> Row | Rejected:
    if isinstance(item, dict):
        return Row(number, item)
    return Rejected(number, "not a JSON object", json.dumps(item, ensure_ascii=False))


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
