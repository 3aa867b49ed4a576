"""`sources` and `collect`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING

import click

from protestwire.cli import options
from protestwire.cli.output import print_table, program, say
from protestwire.settings import Settings
from protestwire.text.display import count

if TYPE_CHECKING:
    from protestwire.store.database import Cursor, NamedRow

FAILURES_LISTED = 20

country = click.option("--country", metavar="COUNTRY", help="Its home: a code or a name.")
time_zone = click.option("--time-zone", metavar="ZONE", help="Such as Asia/Kolkata.")


@click.group(invoke_without_command=True)
@click.pass_context
def sources(context: click.Context) -> None:
    """List, add, correct or remove the sites whose news is collected."""
    if not context.invoked_subcommand:
        context.invoke(list_sources)


@sources.command()
@click.argument("url")
@click.option("--name", help="The source of its articles.  [default: its host]")
@country
@time_zone
@click.option("--feed", "feeds", metavar="URL", multiple=True, help="Poll this, and seek no other.")
@click.pass_obj
def add(
    settings: Settings,
    url: str,
    name: str | None,
    country: str | None,
    time_zone: str | None,
    feeds: tuple[str, ...],
) -> None:
    """Find the feeds and sitemaps of the site at URL, or take the feed at URL.

    You must have the right to collect it. PROTESTWIRE_CONTACT is sent with every request.
    """
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows.collecting import sources

    with open_database(settings) as database, progress() as report:
        name, found = sources.add(database, url, report, name, country, time_zone, feeds)
    rows = ((one.url, one.kind, len(one.links), _use(one.is_polled)) for one in found)
    print_table(["address", "kind", "links", "use"], rows)
    say(f"\nAdded {name}. `{program()} collect` fetches its news now, and `up` every hour.")


@sources.command("list")
@click.pass_obj
def list_sources(settings: Settings) -> None:
    """Show each source's last success, articles a day, failures and problems."""
    from protestwire.store.collecting.sources import health

    with _transaction(settings) as cursor:
        listed = health(cursor)
    if not listed:
        return _say_none()
    headers = ["source", "last success", "articles a day", "fetched", "waiting", "failed", "state"]
    numbers = ("articles_a_day", "fetched", "waiting", "failed")
    rows = (
        (one["source"], _when(one, "last_success"), *(f"{one[n]:,}" for n in numbers), _state(one))
        for one in listed
    )
    print_table(headers, rows)


@sources.command()
@click.argument("name")
@click.pass_obj
def show(settings: Settings, name: str) -> None:
    """Show a source's feeds, and its latest failures."""
    from protestwire.store.collecting import links, sources
    from protestwire.workflows.collecting.sources import called

    with _transaction(settings) as cursor:
        name = called(cursor, name).name
        feeds = sources.feeds(cursor, name)
        failures = links.failures(cursor, name, FAILURES_LISTED)
    rows = (
        (one["url"], one["kind"], _use(one["is_polled"]), _when(one, "succeeded_at"), one["error"])
        for one in feeds
    )
    print_table(["address", "kind", "use", "last success", "error"], rows)
    if failures:
        say()
        print_table(
            ["failed link", "tries", "again", "error"],
            (
                (one["url"], one["attempts"], "no" if one["is_final"] else "yes", one["error"])
                for one in failures
            ),
        )


@sources.command("set")
@click.argument("name")
@click.option("--add-feed", "added", metavar="URL", multiple=True, help="A feed or a sitemap.")
@click.option("--drop-feed", "dropped", metavar="URL", multiple=True, help="As `show` lists it.")
@country
@time_zone
@click.option("--clear-gaps", is_flag=True, help="Say that what its polls missed has been made up.")
@click.pass_obj
def set_source(
    settings: Settings,
    name: str,
    added: tuple[str, ...],
    dropped: tuple[str, ...],
    country: str | None,
    time_zone: str | None,
    clear_gaps: bool,
) -> None:
    """Correct a source's feeds, country or time zone."""
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows.collecting.sources import change

    if not any((added, dropped, country, time_zone, clear_gaps)):
        raise click.UsageError("Say what to change.")
    with open_database(settings) as database, progress() as report:
        change(database, name, report, added, dropped, country, time_zone, clear_gaps)
    say("Changed.")


@sources.command()
@click.argument("name")
@click.pass_obj
def pause(settings: Settings, name: str) -> None:
    """Stop collecting a source for now."""
    from protestwire.workflows.collecting.sources import set_paused

    with _transaction(settings) as cursor:
        say(f"Paused {set_paused(cursor, name, True)}.")


@sources.command()
@click.argument("name")
@click.pass_obj
def resume(settings: Settings, name: str) -> None:
    """Collect a paused source again."""
    from protestwire.workflows.collecting.sources import set_paused

    with _transaction(settings) as cursor:
        say(f"Resumed {set_paused(cursor, name, False)}.")


@sources.command()
@click.argument("name")
@click.pass_obj
def remove(settings: Settings, name: str) -> None:
    """Stop collecting a source. Its articles stay."""
    from protestwire.workflows.collecting import sources

    with _transaction(settings) as cursor:
        say(f"Removed {sources.remove(cursor, name)}. Its articles stay, unless you `forget` them.")


@click.command()
@click.option(
    "--since",
    metavar="YYYY-MM-DD",
    callback=options.check_day,
    help="Also fetch what the sitemaps list from this day on.",
)
@click.option("--source", "names", metavar="NAME", multiple=True, help="Only this one.")
@click.option("--retry", is_flag=True, help="Try again the links that were given up.")
@click.option("--minutes", type=float, help="Leave the rest for a later run.  [default: 50]")
@click.pass_obj
def collect(
    settings: Settings,
    since: date | None,
    names: tuple[str, ...],
    retry: bool,
    minutes: float | None,
) -> None:
    """Poll the sources once, and write their new articles to the inbox as WARC files."""
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows.collecting import collecting

    with open_database(settings) as database, progress() as report:
        collected = collecting.collect(database, report, names, since, retry, minutes)
    if collected.is_left_to_another:
        return say("Another collect is at work. That one or the next does what you asked for.")
    if not collected.outcomes:
        return _say_none()
    for line in collected.lines():
        say(line)
    if any(one.files for one in collected.outcomes):
        say(f"\nLoad them now, or leave it to `up`: {program()} run {settings.inbox_folder()}")
    collected.require_any_answer()


def print_health(cursor: "Cursor") -> None:
    """For `status`."""
    from protestwire.store.collecting.sources import health

    if listed := health(cursor):
        troubled = [one for one in listed if one["problem"] or one["failed"] or one["is_paused"]]
        say(f"Sources:  {len(listed):,} collected, {len(listed) - len(troubled):,} without trouble")
        for one in troubled:
            failed = f", {count(one['failed'], 'failed article')}" if one["failed"] else ""
            say(f"          {one['source']}: {_state(one)}{failed}")


@contextmanager
def _transaction(settings: Settings) -> Iterator["Cursor"]:
    from protestwire.store.database import open_database

    with open_database(settings) as database, database.transaction() as cursor:
        yield cursor


def _say_none() -> None:
    say(f"There is no source to collect. Add one with `{program()} sources add URL`.")


def _state(source: "NamedRow") -> str:
    if source["is_paused"]:
        return "paused"
    cause = f" (last error: {source['last_error']})" if source["last_error"] else ""
    return f"{source['problem']}{cause}" if source["problem"] else "ok"


def _when(row: "NamedRow", name: str) -> str:
    if not row[name]:
        return "never" if row.get("is_polled", True) else ""
    return f"{row[name].astimezone():%Y-%m-%d %H:%M}"


def _use(is_polled: bool) -> str:
    return "polled" if is_polled else "backfills"
