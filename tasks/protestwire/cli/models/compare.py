"""`compare`."""

from pathlib import Path

import click

from protestwire.cli import options
from protestwire.cli.models.train import ask_for_download
from protestwire.cli.output import print_table, say, tell
from protestwire.errors import ProtestwireError
from protestwire.exports.csv_file import write_csv
from protestwire.settings import Settings
from protestwire.text.display import count


@click.command()
@click.argument("grid", type=options.FILE)
@click.argument("labels", type=options.FILE, nargs=-1)
@click.option(
    "--test",
    "test_files",
    type=options.FILE,
    multiple=True,
    help="Also score on every sentence of this file. May be repeated.",
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where models and results are kept.  [default: comparison/ in the home]",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print every model's scores as CSV.")
@options.encoding
@click.pass_obj
def compare(
    settings: Settings,
    grid: Path,
    labels: tuple[Path, ...],
    test_files: tuple[Path, ...],
    folder: Path | None,
    as_csv: bool,
    encoding: str | None,
) -> None:
    """Train the models of a TOML file, and print the thesis's Tables 4.2 and 4.3.

    Without LABELS, on the labels in the database. Run it again to resume.
    """
    from protestwire.cli.progress import progress
    from protestwire.models.baselines.grid import read_grid
    from protestwire.workflows.models.comparison import compare_grid

    for recipe in read_grid(grid):
        ask_for_download(recipe.encoder)
    tables, failed = compare_grid(
        settings, grid, labels, test_files, folder, encoding, progress, tell
    )
    for table in tables:
        if as_csv:
            write_csv(table.headers, table.rows, verbatim=False)
            break
        say(f"\n{table.title} (macro F1, %)")
        print_table(table.headers, table.rows)
    if failed:
        raise ProtestwireError(f"{count(failed, 'model')} could not be trained; see above.")
