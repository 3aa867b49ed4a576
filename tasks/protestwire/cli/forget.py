"""`forget`."""

from datetime import date
from typing import TYPE_CHECKING

import click

from protestwire.cli import options
from protestwire.cli.output import print_table, program, say
from protestwire.settings import Settings

if TYPE_CHECKING:
    from protestwire.workflows.forgetting.selection import Selection

FILES_LISTED = 10


@click.command()
@click.option("--source", "sources", metavar="NAME", multiple=True, help="An outlet's articles.")
@click.option(
    "--file",
    "files",
    metavar="PATH",
    multiple=True,
    help="All that was loaded from this file, archive, folder or URL.",
)
@click.option("--article", "articles", metavar="ID", multiple=True, help="An article_id or a URL.")
@options.days
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option("--list", "lists", is_flag=True, help="Show what has been forgotten.")
@click.option("--readmit", metavar="NUMBER", type=int, help="Let runs load it again.")
@click.pass_obj
def forget(
    settings: Settings,
    sources: tuple[str, ...],
    files: tuple[str, ...],
    articles: tuple[str, ...],
    first: date | None,
    last: date | None,
    yes: bool,
    lists: bool,
    readmit: int | None,
) -> None:
    """Remove articles and all their words, and keep them from being loaded again.

    It shows what will go, and asks. Repeat an option for several; different ones must all hold.
    """
    from protestwire.workflows.forgetting.selection import Selection

    if lists + (readmit is not None) + any((sources, files, articles, first, last)) > 1:
        raise click.UsageError("--list and --readmit take no other option.")
    if lists:
        _list(settings)
    elif readmit is not None:
        _readmit(settings, readmit)
    else:
        _forget(settings, Selection(sources, files, articles, first, last), yes)


def _forget(settings: Settings, selection: "Selection", yes: bool) -> None:
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows.forgetting import forget as forgetting

    with open_database(settings) as database:
        shown = None if yes else forgetting.preview(database, selection)
        if shown:
            say(str(shown))
            click.confirm("\nLabels cannot be brought back. Forget all this?", abort=True)
        with progress() as report:
            forgotten = forgetting.forget(database, selection, report, shown)
    if yes:
        say(f"{forgotten}\n")
    say(f"Forgotten. To let runs load them again: {program()} forget --readmit {forgotten.number}")


def _list(settings: Settings) -> None:
    from protestwire.store.database import open_database
    from protestwire.store.forgetting import barring

    with open_database(settings) as database, database.transaction() as cursor:
        print_table(["number", "day", "by", "articles", "chosen"], barring.listed(cursor))


def _readmit(settings: Settings, number: int) -> None:
    from protestwire.store.database import open_database
    from protestwire.workflows.forgetting.forget import readmit

    with open_database(settings) as database:
        files = readmit(database, number)
    say("Readmitted. The next run over their files loads them" + (":" if files else "."))
    for file in files[:FILES_LISTED]:
        say(f"  {file}")
    if more := len(files[FILES_LISTED:]):
        say(f"  and {more:,} more")
