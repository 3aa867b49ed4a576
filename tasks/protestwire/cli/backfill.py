"""`backfill`: an archive through the DAG `backfill_archive`."""

from datetime import date
from typing import Any

import click

from protestwire.cli import options
from protestwire.cli.output import say
from protestwire.errors import ProtestwireError
from protestwire.settings import Settings


@click.command()
@click.argument("path", required=False)
@options.days
@options.model
@options.reading
@click.pass_obj
def backfill(
    settings: Settings,
    /,
    path: str | None,
    first: date | None,
    last: date | None,
    model_name: str | None,
    **reading: Any,
) -> None:
    """Load an archive under Airflow, without holding up the nightly run.

    PATH is a file, a folder or an fsspec URL. Repeat the command to resume.
    With --model, stored articles are switched to that model too: those of PATH, or else all.
    """
    from protestwire.cli.progress import status_line
    from protestwire.cli.summary import print_run
    from protestwire.launcher import dag_runs
    from protestwire.readers.base import ReadOptions
    from protestwire.store.database import open_database

    conf = dag_runs.backfill_conf(path, first, last, model_name, ReadOptions(**reading))
    with open_database(settings) as database:
        dag_run, state = dag_runs.run_backfill(database, conf, status_line())
        say(f"Airflow:  {dag_run.dag_id}, run {dag_run.run_id}: {state}")
        run, summary = dag_run.outcome()
        with database.transaction() as cursor:
            print_run(cursor, run, summary)
    summary.require_success()
    if state != "success":
        raise ProtestwireError("The DAG run failed. See its logs in Airflow.")
