"""Excel workbooks. A sheet is read as its CSV export would be."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice

from protestwire.readers.base import Notice, Record, Row
from protestwire.readers.columns import Columns, list_names
from protestwire.readers.files.opening import InputFile
from protestwire.readers.tables.delimited import (
    LINES_ABOVE_HEADER,
    Header,
    check_names,
    choose_header,
    header_of,
)
from protestwire.readers.tables.old_sheets import is_old_workbook, open_old_sheets
from protestwire.readers.tables.sheets import ERROR_CELL, Sheet, open_sheets


def recognises(file: InputFile) -> bool:
    return "xl/workbook.xml" in file.zip_names or is_old_workbook(file)


def read(file: InputFile) -> Iterator[Record]:
    with (open_sheets if file.zip_names else open_old_sheets)(file) as sheets:
        headers = {sheet: found for sheet in sheets if (found := _header(sheet, file.columns))}
        if not headers:
            return
        chosen = _sheets_of_news(headers)
        if not chosen:
            likeliest = max(headers.values(), key=lambda header: header.known)
            raise file.columns.no_text_error(likeliest.names)
        skipped = [sheet for sheet in headers if sheet not in chosen]
        if hidden := list_names(sheet.title for sheet in skipped if not sheet.is_visible):
            yield Notice(f"hidden sheets are not read: {hidden}")
        if others := list_names(sheet.title for sheet in skipped if sheet.is_visible):
            yield Notice(f"sheets that hold no table of texts are not read: {others}")
        last = 0
        for sheet in chosen:
            if offset := last:
                yield Notice(f"in sheet {sheet.title}, a record's number is its row plus {offset}")
            check_names(headers[sheet], file.columns)
            for row in _rows(sheet, headers[sheet]):
                last = row.record + offset
                yield replace(row, record=last)


def _header(sheet: Sheet, columns: Columns) -> Header | None:
    with closing(sheet.rows()) as rows:
        top = islice(rows, LINES_ABOVE_HEADER)
        return choose_header([header_of(number, cells, columns) for number, cells in top])


def _sheets_of_news(headers: dict[Sheet, Header]) -> list[Sheet]:
    sheets = [sheet for sheet, header in headers.items() if header.has_text]
    sheets = [sheet for sheet in sheets if sheet.is_visible] or sheets
    # A codebook has the word "text" too, alone and further down.
    return [
        sheet for sheet in sheets if headers[sheet].known > 1 or headers[sheet].line == 1
    ] or sheets


def _rows(sheet: Sheet, header: Header) -> Iterator[Row]:
    names = header.names
    for number, cells in sheet.rows():
        if number <= header.line:
            continue
        if sorted(filter(None, cells)) == sorted(filter(None, names)):
            # Tables pasted under one another repeat the header, perhaps in another order.
            names = cells
            continue
        cells += [""] * (len(names) - len(cells))
        # Cells outside the named columns are kept for the record of a rejected row.
        labels = [*names, *[""] * (len(cells) - len(names))]
        fields = {
            label or f"column {place}": "" if cell == ERROR_CELL else cell
            for place, (label, cell) in enumerate(zip(labels, cells, strict=True), 1)
            if label or cell
        }
        yield Row(number, fields)
