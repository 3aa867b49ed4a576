"""`backfill`: an archive through the DAG `backfill_archive`."""

import logging
import time
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from protestwire.cli import options
from protestwire.cli.output import program, say
from protestwire.errors import ProtestwireError

if TYPE_CHECKING:
    from protestwire.launcher.services import Airflow
    from protestwire.store.database import Database

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 4


@click.command()
@click.argument("path", required=False)
@options.days
@options.model
@options.reading
def backfill(
    path: str | None, first: date | None, last: date | None, model_name: str | None, **reading: Any
) -> None:
    """Load an archive under Airflow, without holding up the nightly run.

    PATH is a file, a folder or an fsspec URL. Repeat the command to resume.
    With --model, stored articles are switched to that model too: those of PATH, or else all.
    """
    from protestwire.cli.summary import fail_if_unfinished, print_run
    from protestwire.launcher.names import BACKFILL, run_name
    from protestwire.launcher.services import for_one_run
    from protestwire.readers.finding import locate
    from protestwire.stages.pipeline import backfill_job
    from protestwire.stages.registry import portable_name
    from protestwire.store import runs
    from protestwire.store.database import open_database
    from protestwire.text.sentences import spacy_model_folder

    backfill_job(path is not None, first, last, model_name)
    conf = {
        "path": None if path is None else str(locate([path])[0]),
        "from_date": first and first.isoformat(),
        "to_date": last and last.isoformat(),
        **reading,
    }
    with open_database() as database:
        model = portable_name(database, model_name)
        # Naming it would also switch the stored articles.
        conf["model"] = model if model_name else None
        spacy_model_folder()
        with for_one_run(database, BACKFILL) as airflow:
            run_id = airflow.api.trigger("archive", conf)
            name = run_name(BACKFILL, run_id)
            try:
                state = _follow(database, airflow, run_id, name)
            except KeyboardInterrupt:
                _leave(database, airflow, run_id, name)
                raise
        say(f"Airflow:  {BACKFILL}, run {run_id}: {state}")
        with database.transaction() as cursor:
            run = runs.latest_named(cursor, name)
            summary = runs.summary(cursor, run)
            print_run(cursor, run, summary)
    fail_if_unfinished(summary)
    if state != "success":
        raise ProtestwireError("The DAG run failed. See its logs in Airflow.")


def _follow(database: "Database", airflow: "Airflow", run_id: str, name: str) -> str:
    from protestwire.cli.progress import status_line
    from protestwire.store import progress, runs

    with status_line() as show:
        while (state := airflow.api.run_state(run_id)) not in ("success", "failed"):
            airflow.check()
            with database.transaction() as cursor:
                if run := runs.find_latest(cursor, name):
                    show(str(progress.of_run(cursor, run)))
                elif earlier := progress.running_backfill(cursor):
                    show(f"waiting for an earlier backfill: {progress.of_run(cursor, earlier)}")
            time.sleep(SECONDS_BETWEEN_LOOKS)
    return state


def _leave(database: "Database", airflow: "Airflow", run_id: str, name: str) -> None:
    from protestwire.cli.airflow import abandon

    if airflow.processes:
        abandon(database, airflow, run_id, name)
        log.info("Finished work is kept. Repeat the command to resume.")
    else:
        log.info(
            "The backfill goes on: see `%s status`. To stop it, mark it as failed at %s",
            program(),
            airflow.api.address,
        )
