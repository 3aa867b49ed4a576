"""`compare`: the events with a trusted list, or the models of a grid with one another."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from protestwire.cli import options
from protestwire.cli.models.compare import compare_models
from protestwire.cli.output import say, tell
from protestwire.cli.study.event_filters import filtering
from protestwire.schema.study.occurrences import Tolerance
from protestwire.settings import Settings

_GRID = re.compile(rb"""^\W*(?:\[\[\s*["']?models["']?\s*\]\]|models\s*=\s*\[)""", re.MULTILINE)
_OF_GRIDS = {"test_files", "as_csv"}
_OF_BOTH = {"files", "folder", "encoding"}


@click.command(short_help="Compare the events with a trusted list, or the models of a grid.")
@click.argument("files", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@click.option("--days", type=int, default=Tolerance.days, help="Days by which a pair may differ.")
@click.option("--km", type=float, default=Tolerance.km, help="Kilometres by which it may differ.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the results go.  "
    "[default: NAME-comparison/ for the list NAME.csv; comparison/ in the home for a grid]",
)
@click.option("--force", is_flag=True, help="Replace earlier results even if they were edited.")
@options.date_order
@options.encoding
@filtering
@click.option(
    "--test",
    "test_files",
    type=options.FILE,
    multiple=True,
    help="For a grid: also score on every sentence of this file. May be repeated.",
)
@click.option("--csv", "as_csv", is_flag=True, help="For a grid: print all scores as CSV.")
@click.pass_context
def compare(
    context: click.Context,
    /,
    files: tuple[Path, ...],
    folder: Path | None,
    encoding: str | None,
    test_files: tuple[Path, ...],
    as_csv: bool,
    **of_lists: Any,
) -> None:
    """Compare the events with a list that you trust, or the models of a grid with one another.

    \b
    protestwire compare LIST...
      LIST is an ACLED export, a Crowd Counting Consortium file, or a table
      of date and place. Prints precision, recall and correlations, and
      writes a plot and the unmatched events. The database is not changed.
      --from, --to, --country and --kind say what the list covers; the other
      filters choose among our events.

    \b
    protestwire compare GRID.toml [LABELS]...
      Trains the grid's models, and prints the thesis's Tables 4.2 and 4.3.
      Without LABELS, on the labels in the database. Run it again to resume.
      Takes only --test, --csv, --folder and --encoding.
    """
    is_grid = any(map(_is_grid, files))
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_given and option.name not in _OF_BOTH and (option.name in _OF_GRIDS) != is_grid:
            meant = "a list of events" if is_grid else "a grid of models"
            raise click.UsageError(f"{option.opts[0]} is for comparing {meant}.")
    if is_grid:
        compare_models(context.obj, files[0], files[1:], test_files, folder, as_csv, encoding)
    else:
        _compare_list(context.obj, files, folder, encoding, **of_lists)


def _is_grid(path: Path) -> bool:
    if path.suffix.lower() == ".toml":
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _GRID.search(file.read(20_000)) is not None


def _compare_list(
    settings: Settings,
    files: Sequence[Path],
    folder: Path | None,
    encoding: str | None,
    days: int,
    km: float,
    force: bool,
    date_order: Any,
    **given: Any,
) -> None:
    from protestwire.exports.typed_filters import parse_filters
    from protestwire.readers.base import ReadOptions
    from protestwire.store.database import open_database
    from protestwire.workflows.comparing import tables
    from protestwire.workflows.comparing.comparison import compare_list

    filters, tolerance = parse_filters(given), Tolerance(days, km)
    reading = ReadOptions(date_order=date_order, encoding=encoding)
    folder = folder or Path(f"{Path(files[0].name.removesuffix('.gz')).stem}-comparison")
    tables.check_folder(folder, force=force)
    with open_database(settings) as database:
        comparison = compare_list(database, files, filters, tolerance, reading)
    say("\n".join(comparison.lines()))
    for warning in comparison.warnings:
        tell(warning)
    tables.write_folder(comparison, folder, force=force)
    tell(f"Wrote {tables.PLOT}, unmatched.csv and the other tables to {folder}.")
