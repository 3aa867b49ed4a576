"""Commands that run the pipeline without a scheduler."""

from datetime import date
from typing import TYPE_CHECKING, Any

import click

from protestwire.cli import options
from protestwire.cli.output import say
from protestwire.errors import ProtestwireError
from protestwire.settings import Settings

if TYPE_CHECKING:
    from protestwire.workflows.running import RunRequest


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.reading
def inspect(paths: tuple[str, ...], **reading: Any) -> None:
    """Show what `run` would make of files, folders and fsspec URLs. Nothing is stored.

    Exits with 0 when every file can be read.
    """
    from protestwire.cli.progress import progress
    from protestwire.readers.base import ReadOptions
    from protestwire.workflows import inspecting

    with progress() as report:
        found = inspecting.inspect(paths, ReadOptions(**reading), report)
    say(str(found))
    if failing := sum(file.error is not None for file in found.files):
        raise ProtestwireError(f"{failing} of the files cannot be read.")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.reading
@options.model
@options.screen
@click.pass_obj
def run(
    settings: Settings, /, paths: tuple[str, ...], model_name: str | None, **reading: Any
) -> None:
    """Read, split, classify, load and code files, folders and fsspec URLs, without Airflow.

    Exits with 0 when every file was read, even if some records were rejected.
    """
    from protestwire.readers.base import ReadOptions
    from protestwire.workflows import running

    _show(settings, running.load(paths, ReadOptions(**reading), model_name))


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@options.reading
@options.model
@options.screen
@click.pass_obj
def retry(
    settings: Settings, /, paths: tuple[str, ...], model_name: str | None, **reading: Any
) -> None:
    """Try rejected records, files and articles again, after a fix.

    Reads the files that have rejects again, or else all those under PATH.
    """
    from protestwire.readers.base import ReadOptions
    from protestwire.workflows import running

    _show(settings, running.retry(paths, ReadOptions(**reading), model_name))


@click.command()
@options.days
@options.model
@options.screen
@click.pass_obj
def reclassify(
    settings: Settings, first: date | None, last: date | None, model_name: str | None
) -> None:
    """Switch stored articles to a model, without Airflow and without reading any file."""
    from protestwire.workflows import running

    _show(settings, running.reclassify(first, last, model_name))


def _show(settings: Settings, request: "RunRequest") -> None:
    from protestwire.cli.progress import progress
    from protestwire.cli.summary import print_run
    from protestwire.store.database import open_database

    with open_database(settings) as database:
        done, summary = request.carry_out(database, progress)
        with database.transaction() as cursor:
            print_run(cursor, done, summary)
    summary.require_success()
