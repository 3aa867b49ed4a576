"""`compare`, given a grid."""

from pathlib import Path

from protestwire.cli.models.train import ask_for_download
from protestwire.cli.output import print_table, say, tell
from protestwire.errors import ProtestwireError
from protestwire.exports.csv_file import write_csv
from protestwire.settings import Settings
from protestwire.text.display import count


def compare_models(
    settings: Settings,
    grid: Path,
    labels: tuple[Path, ...],
    test_files: tuple[Path, ...],
    folder: Path | None,
    as_csv: bool,
    encoding: str | None,
) -> None:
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
