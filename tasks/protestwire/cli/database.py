"""Commands that look into the database."""

import signal
import sys
from contextlib import suppress

import click

from protestwire.cli.output import print_table, say
from protestwire.errors import ProtestwireError
from protestwire.exports.csv_file import write_csv
from protestwire.settings import Settings
from protestwire.text.display import count

RUNS_LISTED = 10


@click.command()
@click.argument("query")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV with a header row.")
@click.option(
    "--verbatim", is_flag=True, help="In CSV, put no ' before text that starts like a formula."
)
@click.option("--write", is_flag=True, help="Allow the query to change the database.")
@click.pass_obj
def sql(settings: Settings, query: str, as_csv: bool, verbatim: bool, write: bool) -> None:
    """Run QUERY, or standard input for -. Only results go to standard output."""
    from protestwire.store.database import open_database
    from protestwire.store.views import queries

    if query == "-":
        query = sys.stdin.read()
    if not query.strip():
        raise ProtestwireError("The query is empty.")
    with open_database(settings) as database:
        headers, rows = queries.printed_answer(database, query, write=write)
        if headers and as_csv:
            write_csv(headers, rows, verbatim=verbatim)
        elif headers:
            print_table(headers, rows)


@click.command()
@click.pass_obj
def status(settings: Settings) -> None:
    """Show counts, gaps, rejects, the backlog and recent runs."""
    from protestwire.cli import sources, summary
    from protestwire.cli.models import model_tables
    from protestwire.store.database import open_database
    from protestwire.store.runs import progress
    from protestwire.store.views import status

    with open_database(settings) as database, database.transaction() as cursor:
        server = database.connection.info
        place = f"{server.dbname} at {server.host}" if settings.database_url else "embedded"
        say(f"Home:     {settings.home}")
        say(f"Database: {place}")
        model_tables.print_model_in_use(cursor, settings)
        totals = summary.print_totals(cursor)
        summary.print_coverage(cursor, totals)
        sources.print_health(cursor)
        say(f"Rejected: {count(totals.rejected, 'record')}")
        summary.print_rejects(cursor)
        summary.print_warnings(cursor)
        waiting = [f"{count(n, 'article')} to {stage}" for stage, n in status.backlog(cursor)]
        if waiting:
            say(f"Backlog:  {', '.join(waiting)}; any run takes them up")
        elif not status.backfill_backlog(cursor):
            say("Backlog:  empty")
        summary.print_unfinished(cursor)
        if backfill := progress.running_backfill(cursor):
            say(f"Backfill: {progress.of_run(cursor, backfill)}")
        runs = status.recent_runs(cursor, RUNS_LISTED)
    say()
    if runs:
        headers = ["started", "run", "state", "files", "records", "new", "rejected", "error"]
        print_table(headers, ((f"{at.astimezone():%Y-%m-%d %H:%M}", *rest) for at, *rest in runs))
    else:
        say("No runs yet. Start with `protestwire run PATH` or `protestwire demo`.")


@click.command("database")
@click.pass_obj
def database_command(settings: Settings) -> None:
    """Keep the embedded server running until Ctrl-C, and print its URL for other programs."""
    from protestwire.store import embedded
    from protestwire.store.database import open_database

    if settings.database_url:
        raise ProtestwireError("PROTESTWIRE_DATABASE_URL is set: connect to that server.")
    with suppress(KeyboardInterrupt), embedded.running(settings) as url, open_database(settings):
        say(url)
        click.echo(f"psql and pg_dump are in {embedded.programs()}. Ctrl-C stops.", err=True)
        signal.pause()
