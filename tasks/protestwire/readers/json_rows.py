"""JSON Lines, and JSON documents."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from protestwire.readers.base import LARGEST_JSON_DOCUMENT, Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns, Fields, names, normalise
from protestwire.readers.opening import (
    WRONG_ENCODING,
    fault_in,
    has_undecoded_bytes,
    numbered_lines,
)

DEEPEST_WRAPPER = 3
ENVELOPE_KEYS = names(
    "articles data docs entries items news posts records response results stories"
)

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
            yield from (_row(number, item) for item in _unwrap(value, columns))


def read_json_document(file: IO[str], columns: Columns) -> Iterator[Row | Rejected]:
    text = file.read(LARGEST_JSON_DOCUMENT + 1)
    if len(text) > LARGEST_JSON_DOCUMENT:
        raise UnreadableFileError(
            f"it is JSON of over {LARGEST_JSON_DOCUMENT:,} characters: save it as JSON Lines"
        )
    if has_undecoded_bytes(text):
        raise UnreadableFileError(f"it {WRONG_ENCODING}")
    items = (item for value in _values(text) for item in _unwrap(value, columns))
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


def _unwrap(value: Any, columns: Columns) -> list[Any]:
    """The records of an array, of an envelope like {"articles": [...]}, or of one object."""
    if isinstance(value, list):
        return value
    return _enclosed(value, columns, DEEPEST_WRAPPER) or [value]


def _enclosed(value: Any, columns: Columns, depth: int) -> list[Any]:
    if not isinstance(value, dict) or depth == 0:
        return []
    fields = Fields(value)
    if fields.text(columns.text) is not None:
        return []
    children = list(value.values())
    is_keyed = bool(children) and all(isinstance(child, dict) for child in children)
    if is_keyed and fields.has(columns.text):
        # pandas' default: {"text": {"0": ..., "1": ...}, "date": {"0": ...}}.
        keys = dict.fromkeys(key for child in children for key in child)
        return [{name: cells.get(key) for name, cells in value.items()} for key in keys]

    # Inside what looks like an article, other lists are its comments or captions.
    is_article = fields.has(columns.url + columns.id + columns.title + columns.date)
    found = []
    for name, child in value.items():
        if is_article and normalise(name) not in ENVELOPE_KEYS:
            continue
        if isinstance(child, list) and any(_has_text(item, columns) for item in child):
            found += child
        else:
            found += _enclosed(child, columns, depth - 1)
    if not found and is_keyed and any(_has_text(child, columns) for child in children):
        return children
    return found


def _has_text(value: Any, columns: Columns) -> bool:
    return isinstance(value, dict) and Fields(value).text(columns.text) is not None


def _row(number: int, item: Any) -> Row | Rejected:
    if isinstance(item, dict):
        return Row(number, item)
    return Rejected(number, "not a JSON object", json.dumps(item, ensure_ascii=False))


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
