"""CSV in UTF-8, as `protestwire sql --csv` prints it."""

import io
from typing import BinaryIO

from protestwire.cli.output import print_csv
from protestwire.exports.table import Table


def write(table: Table, file: BinaryIO, *, verbatim: bool = False) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    rows = (
        [str(cell).lower() if isinstance(cell, bool) else cell for cell in row]
        for row in table.flat_rows()
    )
    try:
        print_csv(table.names, rows, verbatim=verbatim, file=text)
    finally:
        text.detach()
