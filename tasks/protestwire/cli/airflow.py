"""Commands that run Airflow."""

import subprocess
import sys
from contextlib import suppress
from typing import Any

import click

from protestwire.cli import options
from protestwire.cli.output import program, say, tell
from protestwire.errors import ProtestwireError
from protestwire.settings import Settings


@click.command()
@click.argument("path", required=False)
@options.reading
@options.model
@click.pass_obj
def demo(settings: Settings, /, path: str | None, model_name: str | None, **reading: Any) -> None:
    """Run the nightly DAG once under Airflow, and show what it found.

    PATH is a file, folder or fsspec URL of news. Without it, fictional sample articles are used.
    """
    from protestwire.cli.summary import print_findings, print_run
    from protestwire.launcher import dag_runs
    from protestwire.readers.base import ReadOptions
    from protestwire.store.database import open_database
    from protestwire.workflows.reporting import write_overview

    conf = dag_runs.demo_conf(path, ReadOptions(**reading))
    if path is None:
        tell("Using the sample articles, which are fictional and never kept beside real news")
    with open_database(settings) as database:
        dag_run, state = dag_runs.run_demo(database, conf, model_name)
        say(f"\nAirflow:  {dag_run.dag_id}, run {dag_run.run_id}: {state}")
        if state != "success":
            logs = dag_run.airflow.api.logs
            say(f"Logs:     {logs}/dag_id={dag_run.dag_id}/run_id={dag_run.run_id}")
        run, summary = dag_run.outcome()
        with database.transaction() as cursor:
            print_run(cursor, run, summary)
            print_findings(cursor)
        say(f"\nReport:   {write_overview(database, settings.in_home('report.html'))}")
    summary.require_success()
    if state != "success":
        raise ProtestwireError("The DAG run failed. See its logs, above.")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8080, help="Port of the UI.")
@click.option(
    "--watch/--no-watch", default=True, help="Also run as soon as files arrive in the inbox."
)
@click.pass_obj
def up(settings: Settings, port: int, watch: bool) -> None:
    """Start Airflow's scheduler and UI, and keep loading the inbox until Ctrl-C."""
    from protestwire import lang
    from protestwire.launcher import logins
    from protestwire.launcher.inbox import keep_loading
    from protestwire.launcher.names import PAGES
    from protestwire.launcher.services import serving
    from protestwire.stages.registry import locate_model
    from protestwire.store.database import open_database

    roles = logins.roles(settings)
    settings.inbox_folder().mkdir(parents=True, exist_ok=True)
    with suppress(KeyboardInterrupt), open_database(settings) as database:
        locate_model(None, database)
        lang.download_pipelines()
        with serving(database, port) as airflow:
            say(f"Airflow:   {airflow.api.address}")
            airflow.api.wake_pages()
            say(f"Events:    {airflow.api.address}{PAGES}/")
            say_logins(settings, roles)
            say(f"Inbox:     {settings.inbox_folder()}")
            say(f"Put news files in the inbox, then see `{program()} status`. Ctrl-C stops.")
            keep_loading(airflow, settings.inbox_folder(), watch=watch)
    say("Stopped.")


def say_logins(settings: Settings, roles: dict[str, str]) -> None:
    """Output that is not a terminal's ends up in a log, which others may read."""
    from protestwire.launcher import logins

    passwords, file = logins.passwords(settings), logins.password_file(settings)
    is_shown = sys.stdout.isatty()
    say(f"User:      {logins.ADMIN}")
    admins = f"{passwords[logins.ADMIN]}  (kept in {file})" if is_shown else f"in {file}"
    say(f"Password:  {admins}")
    for name in sorted(roles.keys() - {logins.ADMIN}):
        password = f", password {passwords[name]}" if is_shown else ""
        say(f"Also:      {name} ({roles[name]}){password}")


@click.command("airflow", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.pass_obj
def airflow_command(settings: Settings, arguments: tuple[str, ...]) -> None:
    """Call Airflow's own command line on this installation."""
    from protestwire.launcher import environment
    from protestwire.store.database import open_database

    with open_database(settings) as database:
        environment.prepare(database)
        called = subprocess.run(
            [*environment.AIRFLOW, *arguments], env=environment.variables(database)
        )
    sys.exit(called.returncode)
