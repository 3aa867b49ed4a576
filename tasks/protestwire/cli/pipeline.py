"""Commands that run the pipeline without a scheduler."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from protestwire import settings
from protestwire.cli import options
from protestwire.errors import ProtestwireError

if TYPE_CHECKING:
    from protestwire.store.runs import Job


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.reading
@options.model
@options.screen
def run(paths: tuple[str, ...], model_name: str | None, **reading: Any) -> None:
    """Read, split, classify and load files, folders and fsspec URLs, without Airflow.

    Exits with 0 when every file was read, even if some records were rejected.
    """
    from protestwire.store.runs import Job

    _run(paths, Job(), model_name, reading)


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@options.reading
@options.model
@options.screen
def retry(paths: tuple[str, ...], model_name: str | None, **reading: Any) -> None:
    """Try rejected records, files and articles again, after a fix.

    Reads the files that have rejects again, or else all those under PATH.
    """
    from protestwire.store.runs import Job

    given = {name for name, value in reading.items() if value is not None}
    if not paths and given - {"encoding", "date_order"}:
        raise ProtestwireError("A column or a source holds for some files only. Give their PATH.")

    _run(paths, Job("retry"), model_name, reading)


@click.command()
@options.days
@options.model
@options.screen
def reclassify(first: date | None, last: date | None, model_name: str | None) -> None:
    """Switch stored articles to a model, without Airflow and without reading any file."""
    from protestwire.stages.pipeline import backfill_job

    job = backfill_job(False, first, last, model_name or settings.CURRENT_MODEL)
    _run((), job, model_name, {})


def _run(paths: Sequence[str], job: "Job", model_name: str | None, reading: dict[str, Any]) -> None:
    from protestwire.cli.progress import progress
    from protestwire.cli.summary import fail_if_unfinished, print_run
    from protestwire.readers.base import ReadOptions
    from protestwire.readers.finding import locate
    from protestwire.stages.pipeline import run_pipeline
    from protestwire.stages.registry import portable_name
    from protestwire.store.database import open_database

    locations = locate(paths)
    with open_database() as database:
        model_name = portable_name(database, model_name)
        with progress() as report:
            done, summary = run_pipeline(
                database, locations, ReadOptions(**reading), model_name, report, job
            )
        with database.transaction() as cursor:
            print_run(cursor, done, summary)
    fail_if_unfinished(summary)
