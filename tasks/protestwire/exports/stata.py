"""Stata's format 118 (`help dta`), for Stata 14 and later.

The libraries that write it hold the whole table in memory, several times over. Here the rows wait
in a temporary file until the width of each column is known.
"""

import pickle
import shutil
import struct
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from tempfile import TemporaryFile
from typing import IO, BinaryIO

from protestwire.exports.table import Column, Row, Table

# Wider text becomes a strL, which is not padded.
WIDEST_FIXED_TEXT = 244
EPOCH = date(1960, 1, 1)

_STRL = 32768
_LARGEST_LONG = 2_147_483_620
# Stata's code for the type, struct's, the missing value and the display format.
_DOUBLE = (65526, "d", 2.0**1023, "%12.0g")
_NUMBERS = {
    "number": _DOUBLE,
    "integer": (65528, "i", _LARGEST_LONG + 1, "%12.0g"),
    "date": (65528, "i", _LARGEST_LONG + 1, "%tdCCYY-NN-DD"),
    "boolean": (65530, "b", 101, "%8.0g"),
}
_PLACES_IN_MAP = 14

Storage = tuple[int, str, float | None, str]


def write(table: Table, file: BinaryIO) -> None:
    with TemporaryFile() as waiting, TemporaryFile() as long_texts:
        extents = _set_aside(table, waiting)
        storage = [_storage(*pair) for pair in zip(table.columns, extents, strict=True)]
        places = [0]

        @contextmanager
        def section(tag: str) -> Iterator[None]:
            places.append(file.tell())
            file.write(f"<{tag}>".encode())
            yield
            file.write(f"</{tag}>".encode())

        file.write(_header(table))
        for tag, content in _descriptions(table.columns, storage).items():
            with section(tag):
                file.write(content)
        with section("data"):
            rows = (pickle.load(waiting) for _ in range(table.size))
            file.writelines(_records(rows, storage, long_texts))
        with section("strls"):
            long_texts.seek(0)
            shutil.copyfileobj(long_texts, file)
        with section("value_labels"):
            pass
    places.append(file.tell())
    file.write(b"</stata_dta>")
    places.append(file.tell())
    file.seek(places[1] + len("<map>"))
    file.write(struct.pack(f"<{_PLACES_IN_MAP}Q", *places))


def _set_aside(table: Table, waiting: IO[bytes]) -> list[int]:
    """Returns each column's longest text in bytes, or its largest integer."""
    extents = [1] * len(table.columns)
    for row in table.flat_rows():
        cells = [_stored(cell) for cell in row]
        for index, cell in enumerate(cells):
            if isinstance(cell, bytes | int):
                extent = len(cell) if isinstance(cell, bytes) else abs(cell)
                extents[index] = max(extents[index], extent)
        pickle.dump(cells, waiting)
    waiting.seek(0)
    return extents


def _stored(cell: object) -> object:
    if isinstance(cell, date):
        return (cell - EPOCH).days
    return cell.encode() if isinstance(cell, str) else cell


def _storage(column: Column, extent: int) -> Storage:
    if column.type in _NUMBERS:
        return _DOUBLE if extent > _LARGEST_LONG else _NUMBERS[column.type]
    if extent > WIDEST_FIXED_TEXT:
        return _STRL, "Q", None, "%-40s"
    return extent, f"{extent}s", None, f"%-{max(9, min(extent, 40))}s"


def _header(table: Table) -> bytes:
    label = f"protestwire {table.name}".encode()
    return (
        b"<stata_dta><header><release>118</release><byteorder>LSF</byteorder>"
        b"<K>%b</K><N>%b</N><label>%b</label><timestamp>\0</timestamp></header>"
    ) % (
        struct.pack("<H", len(table.columns)),
        struct.pack("<Q", table.size),
        struct.pack("<H", len(label)) + label,
    )


def _descriptions(columns: Sequence[Column], storage: Sequence[Storage]) -> dict[str, bytes]:
    def padded(texts: Iterable[str], width: int) -> bytes:
        return b"".join(text.encode().ljust(width, b"\0") for text in texts)

    labels = (textwrap.shorten(column.meaning, 80, placeholder="...") for column in columns)
    return {
        "map": bytes(8 * _PLACES_IN_MAP),
        "variable_types": b"".join(struct.pack("<H", code) for code, *_ in storage),
        "varnames": padded((column.name for column in columns), 129),
        "sortlist": bytes(2 * (len(columns) + 1)),
        "formats": padded((shown for *_, shown in storage), 57),
        "value_label_names": bytes(129 * len(columns)),
        "variable_labels": padded(labels, 321),
        "characteristics": b"",
    }


def _records(
    rows: Iterable[Row], storage: Sequence[Storage], long_texts: IO[bytes]
) -> Iterator[bytes]:
    record = struct.Struct("<" + "".join(layout for _, layout, *_ in storage))
    for observation, row in enumerate(rows, 1):
        cells = []
        for variable, (cell, (code, _, missing, _)) in enumerate(zip(row, storage, strict=True), 1):
            if code == _STRL and cell:
                entry = struct.pack("<IQBI", variable, observation, 130, len(cell) + 1)
                long_texts.write(b"GSO" + entry + cell + b"\0")
                cells.append(variable | observation << 16)
            elif code == _STRL:
                cells.append(0)
            else:
                cells.append((missing or b"") if cell is None else cell)
        yield record.pack(*cells)
