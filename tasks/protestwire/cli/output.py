"""Printing text that came from users' files, so that it stays text."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from protestwire.text.display import printable

NARROWEST_WRAPPED_COLUMN = 30
# rich lays out a few thousand cells a second.
MOST_CELLS_TO_WRAP = 2_000
GAP = "  "

Rows = Iterable[Sequence[object]]


def say(line: str = "") -> None:
    click.echo(printable(line))


def tell(line: str) -> None:
    """On standard error, apart from the results."""
    click.echo(printable(line), err=True)


def program() -> str:
    """How to call this command again from the user's shell."""
    script = Path(sys.argv[0])
    if script.name != "protestwire" or shutil.which("protestwire") == str(script):
        return "protestwire"
    is_nearby = script.is_relative_to(Path.cwd())
    return shlex.quote(os.path.relpath(script) if is_nearby else str(script))


def print_table(headers: Sequence[str], rows: Rows, width: int | None = None) -> None:
    """The widest column is wrapped to fit `width`, or the terminal. Nothing is ever cut."""
    from rich.cells import cell_len

    cells = [[_on_one_line(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if sys.stdout.isatty():
        width = shutil.get_terminal_size().columns
    should_wrap = width and len(cells) * len(widths) <= MOST_CELLS_TO_WRAP
    if width and should_wrap:
        widest = widths.index(max(widths))
        room = width - sum(widths) - len(GAP) * (len(widths) - 1) + widths[widest]
        widths[widest] = min(widths[widest], max(room, NARROWEST_WRAPPED_COLUMN))
    cells.insert(1, ["-" * each for each in widths])
    lines = _wrapped(cells, widths) if should_wrap else _aligned(cells, widths)
    say("\n".join(line.rstrip() for line in lines))


def _wrapped(cells: list[list[str]], widths: list[int]) -> Iterator[str]:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(width=each, overflow="fold") for each in widths]
    table = Table.grid(*columns, padding=(0, len(GAP), 0, 0))
    for row in cells:
        table.add_row(*map(Text, row))
    # Given less room, rich would drop columns.
    console = Console(width=sum(widths) + len(GAP) * len(widths), height=1)
    for line in console.render_lines(table, pad=False):
        yield "".join(segment.text for segment in line)


def _aligned(cells: list[list[str]], widths: list[int]) -> Iterator[str]:
    from rich.cells import set_cell_size

    return (GAP.join(map(set_cell_size, row, widths)) for row in cells)


def _on_one_line(cell: object) -> str:
    return "" if cell is None else printable(" ".join(str(cell).split()))
