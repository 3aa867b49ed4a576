"""The cells of an xlsx file as text, through openpyxl, a row at a time."""

import re
import tempfile
import warnings
import zipfile
from array import array
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import partial
from typing import IO, Any
from xml.parsers import expat

from lxml import etree

from protestwire.errors import first_line
from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files.opening import HEAD, InputFile
from protestwire.readers.markup import INERT

ERROR_CELL = "#N/A"
LAST_ROW = 1_048_576

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")

# It warns of styles and extensions that it would lose on saving.
warnings.filterwarnings("ignore", module="openpyxl")


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    is_visible: bool
    # The rows that are not empty, with their numbers.
    rows: Callable[[], Generator[tuple[int, list[str]], None, None]]


@contextmanager
def open_sheets(file: InputFile) -> Iterator[list[Sheet]]:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS

    with file.open_bytes() as stream, tempfile.TemporaryFile() as spool:
        with explaining_damage():
            reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
            _refuse_entities(reader.archive)
            reader.read_manifest()
            if part := reader.package.find(SHARED_STRINGS):
                with reader.archive.open(part.PartName[1:]) as strings:
                    reader.shared_strings = _SharedStrings(strings, spool)
            reader.read_strings = lambda: None
            reader.read()
        # openpyxl passes over a sheet whose part is missing.
        if len(reader.wb.sheetnames) < len(reader.parser.sheets):
            raise UnreadableFileError("it is a damaged workbook: a sheet is missing")
        yield [
            Sheet(sheet.title, sheet.sheet_state == "visible", partial(_rows, sheet))
            for sheet in reader.wb.worksheets
        ]


def _rows(sheet: Any) -> Generator[tuple[int, list[str]], None, None]:
    # The stored size is often wrong, and openpyxl would stop at it.
    sheet.reset_dimensions()
    with explaining_damage():
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > LAST_ROW:
                raise UnreadableFileError(f"a sheet has more than Excel's {LAST_ROW:,} rows")
            cells = [_cell_text(cell) for cell in row]
            if any(cell.strip() for cell in cells):
                yield number, cells


class _SharedStrings:
    """All of a workbook's text is in this table, which openpyxl would keep in memory."""

    def __init__(self, markup: IO[bytes], spool: IO[bytes]) -> None:
        self.spool = spool
        self.offsets = array("Q", [0])
        for _, string in etree.iterparse(markup, tag="{*}si", **INERT):
            runs = [*string.iterfind("{*}t"), *string.iterfind("{*}r/{*}t")]
            spool.write("".join(run.text or "" for run in runs).encode())
            self.offsets.append(spool.tell())
            string.clear()
            while string.getprevious() is not None:
                del string.getparent()[0]

    def __getitem__(self, index: int) -> str:
        self.spool.seek(self.offsets[index])
        return self.spool.read(self.offsets[index + 1] - self.offsets[index]).decode()


@contextmanager
def explaining_damage() -> Iterator[None]:
    try:
        yield
    except UnreadableFileError:
        raise
    except Exception as error:
        # Neither openpyxl nor xlrd has one error for a bad file.
        cause = first_line(error.__cause__ or error)
        raise UnreadableFileError(f"it is a damaged workbook ({cause}): save it again") from error


def _refuse_entities(archive: zipfile.ZipFile) -> None:
    """openpyxl's parser would expand them. No spreadsheet program writes a DOCTYPE."""

    def refuse(*declaration: object) -> None:
        raise UnreadableFileError("it declares XML entities, which are not read: save it again")

    def stop(*element: object) -> None:
        raise expat.ExpatError

    for name in archive.namelist():
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler, parser.StartElementHandler = refuse, stop
        with archive.open(name) as part, suppress(expat.ExpatError):
            while block := part.read(HEAD):
                parser.Parse(block)


def _cell_text(cell: Any) -> str:
    if cell.value is None:
        return ""
    if cell.data_type == "e":
        return ERROR_CELL
    return as_text(cell.value, cell.number_format if isinstance(cell.value, date) else "")


def as_text(value: object, date_format: str) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        # Excel stores a typed "April 2021" as the first of the month.
        is_month = value.day == 1 and set("yd") & set(date_format.lower()) == {"y"}
        return value.isoformat()[: 7 if is_month else None]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(value))
