"""The cells of an Excel 97-2003 file as text, through xlrd. The whole file is held in memory."""

import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files.expansion import require_within_limit
from protestwire.readers.files.opening import InputFile
from protestwire.readers.tables.sheets import ERROR_CELL, Sheet, as_text, explaining_damage

LARGEST = 200_000_000

# Word and Outlook use the same container. The names of its parts tell them apart.
_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_WORKBOOK, _BOOK, _LOCKED, _WORD = (
    f"{name}\0".encode("utf-16-le")
    for name in ("Workbook", "Book", "EncryptedPackage", "WordDocument")
)


def is_old_workbook(file: InputFile) -> bool:
    if not file.head.startswith(_CONTAINER):
        return False
    if file.suffix in (".xls", ".xlsx"):
        return True
    content = _content(file)
    return (_WORKBOOK in content or _BOOK in content) and _WORD not in content


@contextmanager
def open_old_sheets(file: InputFile) -> Iterator[list[Sheet]]:
    import xlrd

    content = _content(file)
    if len(content) > LARGEST:
        raise UnreadableFileError(f"it is an xls file of over {LARGEST:,} bytes: save it as xlsx")
    if _LOCKED in content:
        raise UnreadableFileError("it is a workbook with a password: save it without one")
    with explaining_damage():
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    # A string is stored once, however many cells have it.
    cells = (cell for sheet in book.sheets() for row in sheet.get_rows() for cell in row)
    size = sum(len(cell.value) for cell in cells if isinstance(cell.value, str))
    require_within_limit(file.path.stat().st_size, size)
    yield [
        Sheet(sheet.name, sheet.visibility == 0, partial(_rows, book, sheet))
        for sheet in book.sheets()
    ]


def _content(file: InputFile) -> bytes:
    with file.open_bytes() as stream:
        return stream.read(LARGEST + 1)


def _rows(book: Any, sheet: Any) -> Generator[tuple[int, list[str]], None, None]:
    with explaining_damage():
        for number, row in enumerate(sheet.get_rows(), 1):
            cells = [_cell_text(book, cell) for cell in row]
            if any(cell.strip() for cell in cells):
                yield number, cells


def _cell_text(book: Any, cell: Any) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return ERROR_CELL
    if cell.ctype == xlrd.XL_CELL_DATE:
        with suppress(OverflowError, ValueError):
            shown = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
            return as_text(xlrd.xldate_as_datetime(cell.value, book.datemode), shown or "")
    return as_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, "")
