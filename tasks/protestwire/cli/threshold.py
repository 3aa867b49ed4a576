"""`threshold`."""

import math

import click

from protestwire.cli.events import settle
from protestwire.cli.output import count, print_table, say

SHOWN = (0.0, 0.5, 0.7, 0.85, 0.95, 0.99)


@click.command()
@click.argument("value", type=click.FloatRange(0, 1), required=False)
def threshold(value: float | None) -> None:
    """Show or set the score that makes an event article: higher for precision, lower for recall.

    It applies at once to stored articles and their events too. At 0, any event sentence is enough.
    """
    from protestwire.cli.summary import print_unscored
    from protestwire.store import threshold as stored
    from protestwire.store.database import open_database

    if value is not None and math.isnan(value):
        raise click.BadParameter("Give a number from 0 to 1.", param_hint="VALUE")
    with open_database() as database:
        if value is not None:
            with database.transaction() as cursor:
                before, changed = stored.current(cursor), stored.change(cursor, value)
            say(f"From {before:g} to {value:g}: {count(changed, 'article')} changed sides.")
            settle(database)
            say()
        with database.transaction() as cursor:
            now = stored.current(cursor)
            rows = [
                (f"{at:g}", f"{articles:,}", f"{sentences:,}", "in use" if at == now else "")
                for at, articles, sentences in stored.counts_at(cursor, sorted({*SHOWN, now}))
            ]
            print_table(["threshold", "event articles", "event sentences", ""], rows)
            print_unscored(cursor)
