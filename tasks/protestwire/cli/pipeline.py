"""Commands that run the pipeline without a scheduler."""

import logging
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from protestwire import settings
from protestwire.cli import options
from protestwire.cli.output import printable
from protestwire.errors import ProtestwireError

if TYPE_CHECKING:
    from protestwire.readers.finding import Location
    from protestwire.store.database import Database
    from protestwire.store.runs import Job

log = logging.getLogger(__name__)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.reading
@options.model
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
def retry(paths: tuple[str, ...], model_name: str | None, **reading: Any) -> None:
    """Try rejected records, files and articles again, after a fix.

    Files with rejects are read again: those under PATH, or else all.
    """
    from protestwire.store.runs import Job

    _run(paths, Job("retry"), model_name, reading)


@click.command()
@options.days
@options.model
def reclassify(first: date | None, last: date | None, model_name: str | None) -> None:
    """Switch stored articles to a model, without Airflow and without reading any file."""
    from protestwire.stages.pipeline import backfill_job

    model_name = model_name or settings.model_name()
    _run((), backfill_job(False, first, last, model_name), model_name, {})


def _run(paths: Sequence[str], job: "Job", model_name: str | None, reading: dict[str, Any]) -> None:
    from protestwire.cli.progress import progress
    from protestwire.cli.summary import fail_if_unfinished, print_run
    from protestwire.models.catalogue import find_model
    from protestwire.readers.base import ReadOptions
    from protestwire.readers.finding import locate
    from protestwire.stages.pipeline import run_pipeline
    from protestwire.store.database import open_database

    model_name = model_name or settings.model_name()
    locations = locate(paths)
    find_model(model_name)
    with open_database() as database:
        if job.kind == "retry" and not locations:
            locations = _remaining_files_with_rejects(database)
        with progress() as report:
            done, summary = run_pipeline(
                database, locations, ReadOptions(**reading), model_name, report, job
            )
        with database.transaction() as cursor:
            print_run(cursor, done, summary)
    fail_if_unfinished(summary)


def _remaining_files_with_rejects(database: "Database") -> list["Location"]:
    from protestwire.readers.finding import locate
    from protestwire.store import seen

    with database.transaction() as cursor:
        listed = seen.with_rejects(cursor)
    remaining = []
    for location in listed:
        try:
            remaining += locate([location])
        except ProtestwireError as error:
            log.warning("%s Its rejects stay listed.", printable(str(error)))
    return remaining
