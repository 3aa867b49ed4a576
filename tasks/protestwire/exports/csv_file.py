"""CSV in UTF-8, as `protestwire sql --csv` prints it."""

import csv
import io
from typing import BinaryIO

from protestwire.cli.output import not_a_formula
from protestwire.exports.table import Table


def write(table: Table, file: BinaryIO, *, verbatim: bool = False) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(table.names)
        for row in table.flat_rows():
            cells = (str(cell).lower() if isinstance(cell, bool) else cell for cell in row)
            writer.writerow(cells if verbatim else map(not_a_formula, cells))
    finally:
        text.detach()
