"""`run`: the pipeline without a scheduler."""

from pathlib import Path
from typing import Any

import click

from protestwire import settings
from protestwire.cli import options


@click.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@options.reading
@options.model
def run(paths: tuple[Path, ...], model_name: str | None, **reading: Any) -> None:
    """Read, split, classify and load files and folders, without Airflow.

    Exits with 0 when every file was read, even if some records were rejected.
    """
    from protestwire.cli.progress import progress
    from protestwire.cli.summary import fail_if_unfinished, print_run
    from protestwire.models.catalogue import find_model
    from protestwire.readers.base import ReadOptions
    from protestwire.readers.finding import require_existing
    from protestwire.stages.pipeline import run_pipeline
    from protestwire.store.database import open_database

    model_name = model_name or settings.model_name()
    require_existing(paths)
    find_model(model_name)
    with open_database() as database:
        with progress() as report:
            done, summary = run_pipeline(
                database, paths, ReadOptions(**reading), model_name, report
            )
        with database.transaction() as cursor:
            print_run(cursor, done, summary)
    fail_if_unfinished(summary)
