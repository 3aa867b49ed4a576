"""`events`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from protestwire.cli import options
from protestwire.cli.output import print_table, say
from protestwire.errors import ProtestwireError

if TYPE_CHECKING:
    from protestwire.store.database import Database


@click.group()
def events() -> None:
    """Look up, rebuild and score the events."""


@events.command()
@click.argument("event_id")
def show(event_id: str) -> None:
    """Show the event that EVENT_ID means today, with its sentences."""
    from protestwire.store import event_checks, event_views
    from protestwire.store.database import open_database
    from protestwire.text.cleaning import storable

    with open_database() as database, database.transaction() as cursor:
        cited = event_views.cited(cursor, storable(event_id).strip().lower())
        if cited is None:
            raise ProtestwireError(f"This database has never had an event {event_id}.")
        if cited["state"] == "withdrawn":
            check = event_checks.standing(cursor, [str(cited["cited_id"])]).values()
            is_rejected = any(one.is_rejected for one in check)
            why = "A person rejected" if is_rejected else "No article is held any longer to report"
            say(f"{why} this event. It was:\n")
            print_table(["field", "value"], cited.items())
            return
        current = str(cited["event_id"])
        if cited["state"] == "merged":
            say(f"{cited['cited_id']} is now part of {current}.\n")
        print_table(["field", "value"], event_views.fields(cursor, current).items())
        say()
        print_table(["published", "source", "sentence"], event_views.sentences(cursor, current))


@events.command()
def rebuild() -> None:
    """Find the events of all stored articles again, as after an upgrade. Their ids are kept."""
    from protestwire.stages.verdicts import republish
    from protestwire.store import event_backlog, review_labels
    from protestwire.store.database import open_database

    with open_database() as database:
        with database.transaction() as cursor:
            republish(cursor, review_labels.articles(cursor))
            event_backlog.add_all(cursor)
        settle(database)


@events.command()
@click.argument("file", type=options.FILE)
@options.model
@options.screen
def evaluate(file: Path, model_name: str | None) -> None:
    """Score the pipeline on FILE: JSON Lines of articles, each with a list of its `events`.

    It runs in a database of its own, which is then thrown away.
    """
    from protestwire.stages.event_evaluation import evaluate_events
    from protestwire.stages.registry import locate_model

    figures = evaluate_events(file, locate_model(model_name))
    rows = [
        (name, f"{part:,} of {whole:,}", f"{part / whole:.1%}" if whole else "")
        for name, (part, whole) in figures.items()
    ]
    print_table(["", "count", "share"], rows)


def settle(database: "Database") -> None:
    from protestwire.cli.progress import progress
    from protestwire.stages.events import settle_events
    from protestwire.store import event_views

    with progress() as report:
        settle_events(database, partial(report, "events"))
    with database.transaction() as cursor:
        say(f"Events:   {event_views.totals(cursor)[0]:,}")
