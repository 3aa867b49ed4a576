"""`outlets` and `places`."""

from collections.abc import Iterable
from pathlib import Path

import click

from protestwire.cli import options
from protestwire.cli.output import print_table, program, say, tell
from protestwire.schema.outlets import Outlet
from protestwire.settings import Settings
from protestwire.text.display import count


@click.group(invoke_without_command=True)
@click.pass_context
def outlets(context: click.Context) -> None:
    """List the outlets, or set one's home country and time zone."""
    from protestwire.store.database import open_database
    from protestwire.store.ingest.outlets import with_article_counts

    if not context.invoked_subcommand:
        with open_database(context.obj) as database, database.transaction() as cursor:
            _print_outlets(with_article_counts(cursor))


@outlets.command("set")
@click.argument("name")
@click.option("--country", metavar="COUNTRY", help="A code or a name, `none`, or `learn`.")
@click.option("--time-zone", metavar="ZONE", help="Such as Asia/Kolkata, `none`, or `learn`.")
@click.pass_obj
def set_outlet(settings: Settings, name: str, country: str | None, time_zone: str | None) -> None:
    """Say where the outlet NAME is at home. Its stored articles are dated and coded again.

    The country tells namesakes apart, and places events that name no place. The time zone turns
    times in UTC into days of publication. What you don't set is learned from the articles.
    """
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows import placing

    if country is None and time_zone is None:
        raise click.UsageError("Give --country, --time-zone or both.")
    with open_database(settings) as database, progress() as report:
        outlet, articles = placing.set_outlet(database, name, country, time_zone, report)
    _print_outlets([(outlet, articles)])
    if not articles:
        tell(f"No article has this source yet. `{program()} outlets` shows the names in use.")


def _print_outlets(listed: Iterable[tuple[Outlet, int]]) -> None:
    def shown(value: str | None, is_set: bool) -> str | None:
        return f"{value or 'none'} (set)" if is_set else value

    rows = (
        (
            one.name,
            f"{articles:,}",
            shown(one.country_code, one.is_country_set),
            shown(one.time_zone, one.is_time_zone_set),
        )
        for one, articles in listed
    )
    print_table(["outlet", "articles", "country", "time zone"], rows)


@click.group(invoke_without_command=True)
@click.pass_context
def places(context: click.Context) -> None:
    """List, add or remove your own towns, which the gazetteer lacks."""
    from protestwire.store.database import open_database
    from protestwire.store.events.own_places import listed

    if context.invoked_subcommand:
        return
    with open_database(context.obj) as database, database.transaction() as cursor:
        towns = [(own.place, "; ".join(own.other_names)) for own in listed(cursor)]
    print_table(
        ["name", "country", "region", "district", "latitude", "longitude", "other_names"],
        (
            (
                one.name,
                one.country_code,
                one.region,
                one.district,
                one.latitude,
                one.longitude,
                also,
            )
            for one, also in towns
        ),
    )


@places.command()
@click.argument("file", type=options.FILE)
@options.encoding
@click.pass_obj
def add(settings: Settings, file: Path, encoding: str | None) -> None:
    """Add the towns in FILE, and code the articles that name them again.

    FILE is a table with name, country, latitude and longitude, and optionally region, district
    and other_names.
    """
    from protestwire.cli.progress import progress
    from protestwire.readers.gazetteers import read_towns
    from protestwire.store.database import open_database
    from protestwire.workflows.placing import add_towns

    towns = read_towns(file, encoding)
    with open_database(settings) as database, progress() as report:
        articles = add_towns(database, towns, report)
    say(f"Added {count(len(towns), 'town')}, and coded {count(articles, 'article')} again.")


@places.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.pass_obj
def remove(settings: Settings, names: tuple[str, ...]) -> None:
    """Remove your towns of these names."""
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows.placing import remove_towns

    with open_database(settings) as database, progress() as report:
        articles = remove_towns(database, names, report)
    say(f"Removed, and coded {count(articles, 'article')} again.")
