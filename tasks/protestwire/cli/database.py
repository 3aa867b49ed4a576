"""Commands that look into the database."""

import signal
import sys
from contextlib import suppress

import click

from protestwire import settings
from protestwire.cli.output import count, print_csv, print_table, say
from protestwire.errors import ProtestwireError

RUNS_LISTED = 10


@click.command()
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV with a header row.")
@click.option(
    "--verbatim", is_flag=True, help="In CSV, put no ' before text that starts like a formula."
)
@click.option("--write", is_flag=True, help="Allow the query to change the database.")
def sql(query: str, as_csv: bool, verbatim: bool, write: bool) -> None:
    """Run QUERY, or standard input for -. Only results go to standard output."""
    from protestwire.store import reports
    from protestwire.store.database import open_database

    if query == "-":
        query = sys.stdin.read()
    if not query.strip():
        raise ProtestwireError("The query is empty.")
    with open_database() as database:
        headers, rows = reports.ask(database, query, write)
        if headers and as_csv:
            print_csv(headers, rows, verbatim=verbatim)
        elif headers:
            print_table(headers, rows)


@click.command()
def status() -> None:
    """Show counts, gaps, rejects, the backlog and recent runs."""
    from protestwire.cli import model_tables, summary
    from protestwire.store import progress, reports
    from protestwire.store.database import open_database

    with open_database() as database, database.transaction() as cursor:
        server = database.connection.info
        place = f"{server.dbname} at {server.host}" if settings.database_url() else "embedded"
        say(f"Home:     {settings.home()}")
        say(f"Database: {place}")
        model_tables.print_model_in_use(cursor)
        totals = summary.print_totals(cursor)
        summary.print_coverage(cursor, totals)
        say(f"Rejected: {count(totals.rejected, 'record')}")
        summary.print_rejects(cursor)
        summary.print_warnings(cursor)
        waiting = [f"{count(n, 'article')} to {stage}" for stage, n in reports.backlog(cursor)]
        if waiting:
            say(f"Backlog:  {', '.join(waiting)}; any run takes them up")
        elif not reports.backfill_backlog(cursor):
            say("Backlog:  empty")
        summary.print_unfinished(cursor)
        if backfill := progress.running_backfill(cursor):
            say(f"Backfill: {progress.of_run(cursor, backfill)}")
        runs = reports.recent_runs(cursor, RUNS_LISTED)
    say()
    if runs:
        headers = ["started", "run", "state", "files", "records", "new", "rejected", "error"]
        print_table(headers, ((f"{at.astimezone():%Y-%m-%d %H:%M}", *rest) for at, *rest in runs))
    else:
        say("No runs yet. Start with `protestwire run PATH` or `protestwire demo`.")


@click.command("database")
def database_command() -> None:
    """Keep the embedded server running until Ctrl-C, and print its URL for other programs."""
    from protestwire.store import embedded
    from protestwire.store.database import open_database

    if settings.database_url():
        raise ProtestwireError("PROTESTWIRE_DATABASE_URL is set: connect to that server.")
    with suppress(KeyboardInterrupt), embedded.running() as url, open_database():
        say(url)
        click.echo(f"psql and pg_dump are in {embedded.programs()}. Ctrl-C stops.", err=True)
        signal.pause()
