"""CSV in UTF-8, as `protestwire sql --csv` prints it."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence
from typing import BinaryIO, TextIO

from protestwire.schema.tables import Table

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d.:]*(?:e[+-]?\d+)?(?: \w+)?")


def write(table: Table, file: BinaryIO, *, verbatim: bool = False) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    rows = (
        [str(cell).lower() if isinstance(cell, bool) else cell for cell in row]
        for row in table.flat_rows()
    )
    try:
        write_csv(table.names, rows, verbatim=verbatim, file=text)
    finally:
        text.detach()


def write_csv(
    headers: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    verbatim: bool,
    file: TextIO | None = None,
) -> None:
    writer = csv.writer(file or sys.stdout, lineterminator="\n")
    writer.writerow(headers)
    writer.writerows(rows if verbatim else (map(_not_a_formula, row) for row in rows))


def _not_a_formula(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
