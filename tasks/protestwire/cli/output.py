"""Printing text that came from users' files, so that it stays text."""

import csv
import os
import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

import click

NARROWEST_WRAPPED_COLUMN = 30

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d[\d.:]*(?:e[+-]?\d+)?(?: \w+)?")

Rows = Iterable[Sequence[object]]


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def say(line: str = "") -> None:
    click.echo(printable(line))


def tell(line: str) -> None:
    """On standard error, apart from the results."""
    click.echo(printable(line), err=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def program() -> str:
    """How to call this command again from the user's shell."""
    script = Path(sys.argv[0])
    if script.name != "protestwire" or shutil.which("protestwire") == str(script):
        return "protestwire"
    is_nearby = script.is_relative_to(Path.cwd())
    return shlex.quote(os.path.relpath(script) if is_nearby else str(script))


def print_table(headers: Sequence[str], rows: Rows, width: int | None = None) -> None:
    """The widest column is wrapped to fit `width`, or the terminal."""
    from tabulate import tabulate

    cells = [[_on_one_line(cell) for cell in row] for row in rows]
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
    if width and cells:
        widths = [max(map(len, column)) + 4 for column in zip(headers, *cells, strict=True)]
        widest = widths.index(max(widths))
        room = max(width - sum(widths) + widths[widest], NARROWEST_WRAPPED_COLUMN)
        for row in cells:
            row[widest] = textwrap.fill(row[widest], room)
    say(tabulate(cells, headers, disable_numparse=True))


def _on_one_line(cell: object) -> str:
    return "" if cell is None else printable(" ".join(str(cell).split()))


def print_csv(
    headers: Sequence[str], rows: Rows, *, verbatim: bool, file: TextIO | None = None
) -> None:
    writer = csv.writer(file or sys.stdout, lineterminator="\n")
    writer.writerow(headers)
    writer.writerows(rows if verbatim else (map(_not_a_formula, row) for row in rows))


def _not_a_formula(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
