"""An Excel workbook of one sheet, in which text is never a formula."""

import logging
import re
from collections import Counter
from contextlib import suppress
from datetime import date
from tempfile import gettempdir
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml.etree import SerialisationError
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from protestwire.errors import ProtestwireError, first_line
from protestwire.schema.tables import Table

MOST_ROWS = 1_048_575
LONGEST_CELL = 32_767
# Excel takes 1900 for a leap year, so programs disagree on the days before this one.
FIRST_DAY = date(1900, 3, 1)

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Excel would read "_x0041_" as "A".
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")

log = logging.getLogger(__name__)


def write(table: Table, file: BinaryIO) -> None:
    if table.size > MOST_ROWS:
        raise ProtestwireError(
            f"A sheet holds {MOST_ROWS:,} rows, and there are {table.size:,}. "
            "Narrow them with --from, --to or --country, or choose another format."
        )
    workbook = Workbook(write_only=True)
    changes = _fill(workbook.create_sheet(table.name), table)
    # Not `workbook.save`, whose archive stays open after an error and fails again when collected.
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(workbook, archive).write_data()
    for change, cells in changes.items():
        log.warning(f"Warning: in {cells:,} of the cells, {change}. Other formats have no need to.")


def _fill(sheet: Any, table: Table) -> Counter[str]:
    """Until the workbook is saved, the sheet is in a temporary file."""
    changes: Counter[str] = Counter()
    try:
        sheet.freeze_panes = "A2"
        sheet.append(table.names)
        for row in table.flat_rows():
            sheet.append([_cell(sheet, value, changes) for value in row])
        sheet.close()
    except (OSError, SerialisationError) as error:
        # Left open, these would each print a traceback.
        for stream in (sheet._rows, sheet._writer):
            with suppress(Exception):
                stream.close()
        raise ProtestwireError(
            f"Cannot write the sheet's draft in {gettempdir()} ({first_line(error)}). "
            "Make room there, or set TMPDIR."
        ) from error
    return changes


def _cell(sheet: Any, value: object, changes: Counter[str]) -> object:
    if isinstance(value, date) and value < FIRST_DAY:
        changes["a date before March 1900 is written as text"] += 1
        return value.isoformat()
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, _fitted(value, changes))
    cell.data_type = "s"
    if value.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # stays text when it is edited, too
    return cell


def _fitted(text: str, changes: Counter[str]) -> str:
    text, replaced = _NOT_XML.subn("\ufffd", _LIKE_AN_ESCAPE.sub("_x005F_", text))
    if replaced:
        changes["control characters are replaced"] += 1
    # Excel counts in UTF-16.
    if len(units := text.encode("utf-16-le")) > 2 * LONGEST_CELL:
        changes[f"text is cut to {LONGEST_CELL:,} characters"] += 1
        return units[: 2 * LONGEST_CELL - 2].decode("utf-16-le", "ignore") + "…"
    return text
