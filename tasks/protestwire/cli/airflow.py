"""Commands that run Airflow."""

import logging
import subprocess
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from protestwire import settings
from protestwire.cli import options
from protestwire.cli.output import program, say
from protestwire.errors import ProtestwireError

if TYPE_CHECKING:
    from protestwire.launcher.services import Airflow
    from protestwire.store.database import Database

log = logging.getLogger(__name__)

SECONDS_BETWEEN_INBOX_LOOKS = 5


@click.command()
@click.argument("path", required=False)
@options.reading
@options.model
def demo(path: str | None, model_name: str | None, **reading: Any) -> None:
    """Run the nightly DAG once under Airflow, and show what it found.

    PATH is a file, folder or fsspec URL of news. Without it, fictional sample articles are used.
    """
    from protestwire.cli.report import write_overview
    from protestwire.cli.summary import fail_if_unfinished, print_findings, print_run
    from protestwire.launcher.services import for_one_run
    from protestwire.readers.finding import locate
    from protestwire.stages.registry import portable_name
    from protestwire.store import runs
    from protestwire.store.database import open_database
    from protestwire.text.sentences import spacy_model_folder

    conf = {
        "paths": [str(found) for found in locate([path or settings.sample_news()])],
        **reading,
    }
    with open_database() as database:
        conf["model"] = portable_name(database, model_name)
        # Here a failed download is one line; in a task it would be a log to look for.
        spacy_model_folder()
        if path is None:
            log.info(
                "Using the sample articles, which are fictional and never kept beside real news"
            )
        with for_one_run(database) as airflow:
            run_name = airflow.api.trigger("demo", conf)
            try:
                state = _follow(airflow, run_name)
            except KeyboardInterrupt:
                abandon(database, airflow, run_name, run_name)
                raise
        say(f"\nAirflow:  nightly_events, run {run_name}: {state}")
        if state != "success":
            logs = settings.airflow_home() / "logs"
            say(f"Logs:     {logs}/dag_id=nightly_events/run_id={run_name}")
        with database.transaction() as cursor:
            run = runs.latest_named(cursor, run_name)
            summary = runs.summary(cursor, run)
            print_run(cursor, run, summary)
            print_findings(cursor)
        say(f"\nReport:   {write_overview(database, settings.home() / 'report.html')}")
    fail_if_unfinished(summary)
    if state != "success":
        raise ProtestwireError("The DAG run failed. See its logs, above.")


def abandon(database: "Database", airflow: "Airflow", run_id: str, run_name: str) -> None:
    """Or the run would resume, unasked, the next time Airflow starts."""
    from protestwire.store import runs

    airflow.api.abandon(run_id)
    with database.transaction() as cursor:
        if run := runs.find_latest(cursor, run_name):
            runs.close(cursor, run, "Stopped by the user.")


def _follow(airflow: "Airflow", run_name: str) -> str:
    shown = set()
    while (state := airflow.api.run_state(run_name)) not in ("success", "failed"):
        airflow.check()
        for task in airflow.api.active_tasks(run_name):
            if task not in shown:
                log.info("  %s: %s", task[0], task[1].replace("_", " "))
                shown.add(task)
        time.sleep(1)
    return state


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8080, help="Port of the UI.")
@click.option(
    "--watch/--no-watch", default=True, help="Also run as soon as files arrive in the inbox."
)
def up(port: int, watch: bool) -> None:
    """Start Airflow's scheduler and UI, and keep loading the inbox until Ctrl-C."""
    from protestwire.launcher import logins
    from protestwire.launcher.inbox import InboxWatch
    from protestwire.launcher.names import PAGES
    from protestwire.launcher.services import serving
    from protestwire.stages.registry import locate_model
    from protestwire.store.database import open_database
    from protestwire.text.sentences import spacy_model_folder

    roles = logins.roles()
    settings.inbox().mkdir(parents=True, exist_ok=True)
    inbox = InboxWatch(settings.inbox())
    with suppress(KeyboardInterrupt), open_database() as database:
        locate_model(None, database)
        spacy_model_folder()
        with serving(database, port) as airflow:
            say(f"Airflow:   {airflow.api.address}")
            airflow.api.wake_pages()
            passwords = logins.passwords()
            say(f"Events:    {airflow.api.address}{PAGES}/")
            say(f"User:      {logins.ADMIN}")
            say(f"Password:  {passwords.pop(logins.ADMIN)}  (kept in {logins.password_file()})")
            say(f"Inbox:     {settings.inbox()}")
            for name in sorted(passwords.keys() & roles.keys()):
                say(f"Also:      {name} ({roles[name]}), password {passwords[name]}")
            say(f"Put news files in the inbox, then see `{program()} status`. Ctrl-C stops.")
            while True:
                airflow.check()
                if watch and inbox.has_settled_news():
                    _load_inbox(airflow)
                time.sleep(SECONDS_BETWEEN_INBOX_LOOKS)
    say("Stopped.")


def _load_inbox(airflow: "Airflow") -> None:
    try:
        if not airflow.api.has_queued_inbox_run():
            log.info("The inbox has changed: started %s", airflow.api.trigger("inbox", {}))
    except ProtestwireError as error:
        log.warning("%s The next run will load the inbox.", error)


@click.command("airflow", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def airflow_command(arguments: tuple[str, ...]) -> None:
    """Call Airflow's own command line on this installation."""
    from protestwire.launcher import environment
    from protestwire.store.database import open_database

    with open_database() as database:
        environment.prepare(database)
        called = subprocess.run(
            [*environment.AIRFLOW, *arguments], env=environment.variables(database)
        )
    sys.exit(called.returncode)
