"""`threshold`."""

import math

import click

from protestwire.cli.output import print_table, say
from protestwire.settings import Settings
from protestwire.text.display import count

SHOWN = (0.0, 0.5, 0.7, 0.85, 0.95, 0.99)


@click.command()
@click.argument("value", type=click.FloatRange(0, 1), required=False)
@click.pass_obj
def threshold(settings: Settings, value: float | None) -> None:
    """Show or set the score that makes an event article: higher for precision, lower for recall.

    It applies at once to stored articles and to event_sentences. At 0, any event sentence is
    enough. Events do not depend on it: the coder reads every article with an event sentence.
    """
    from protestwire.cli.summary import print_unscored
    from protestwire.store import threshold as stored
    from protestwire.store.database import open_database

    if value is not None and math.isnan(value):
        raise click.BadParameter("Give a number from 0 to 1.", param_hint="VALUE")
    with open_database(settings) as database:
        if value is not None:
            with database.transaction() as cursor:
                before, changed = stored.current(cursor), stored.change(cursor, value)
            say(f"From {before:g} to {value:g}: {count(changed, 'article')} changed sides.\n")
        with database.transaction() as cursor:
            now = stored.current(cursor)
            rows = [
                (f"{at:g}", f"{articles:,}", f"{sentences:,}", "in use" if at == now else "")
                for at, articles, sentences in stored.counts_at(cursor, sorted({*SHOWN, now}))
            ]
            print_table(["threshold", "event articles", "event sentences", ""], rows)
            print_unscored(cursor)
