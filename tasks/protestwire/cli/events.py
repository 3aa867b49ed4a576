"""`events`."""

from pathlib import Path

import click

from protestwire.cli import options
from protestwire.cli.models import coded_texts
from protestwire.cli.output import print_table, say
from protestwire.settings import Settings


@click.group()
def events() -> None:
    """Look up, rebuild and score the events, and import texts that you coded."""


events.add_command(coded_texts.import_command)
events.add_command(coded_texts.imported)


@events.command()
@click.argument("event_id")
@click.pass_obj
def show(settings: Settings, event_id: str) -> None:
    """Show the event that EVENT_ID means today, with its sentences."""
    from protestwire.store.database import open_database
    from protestwire.store.views import event_views
    from protestwire.workflows.stored_events import look_up

    with open_database(settings) as database, database.transaction() as cursor:
        citation = look_up(cursor, event_id)
        cited = citation.row
        if cited["state"] == "withdrawn":
            unreported = "No article is held any longer to report"
            why = "A person rejected" if citation.is_rejected else unreported
            say(f"{why} this event. It was:\n")
            print_table(["field", "value"], cited.items())
            return
        current = str(cited["event_id"])
        if cited["state"] == "merged":
            say(f"{cited['cited_id']} is now part of {current}.\n")
        if cited["status"] != "new":
            say(f"This event is {cited['status']}, so it is not counted or exported.\n")
        print_table(["field", "value"], event_views.fields(cursor, current).items())
        say()
        print_table(["published", "source", "sentence"], event_views.sentences(cursor, current))


@events.command()
@click.pass_obj
def rebuild(settings: Settings) -> None:
    """Have the coder read all stored articles again. Their events' ids are kept."""
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows import stored_events

    with open_database(settings) as database, progress() as report:
        total = stored_events.rebuild(database, report)
    say(f"Events:   {total:,}")


@events.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.FILE)
@options.model
@click.option(
    "--coder",
    "coder_name",
    metavar="NAME",
    help="A coder's name or folder.  "
    "[default: PROTESTWIRE_CODER, else the promoted one, else the shipped one]",
)
@options.screen
@click.option("--keep-seen", is_flag=True, help="Also score texts that the coder has learnt.")
@click.pass_obj
def evaluate(
    settings: Settings,
    files: tuple[Path, ...],
    model_name: str | None,
    coder_name: str | None,
    keep_seen: bool,
) -> None:
    """Score the pipeline on texts whose `events` were coded, and list its mistakes.

    Each FILE runs in a database of its own, which is then thrown away.
    """
    from protestwire.cli.models.event_scores import print_evaluation
    from protestwire.cli.progress import progress
    from protestwire.models.saved import CODER
    from protestwire.stages.registry import locate_model
    from protestwire.workflows.event_evaluation import evaluate_events

    model, coder = locate_model(model_name, settings), locate_model(coder_name, settings, CODER)
    with progress() as report:
        evaluation = evaluate_events(files, model, coder, settings, report, keeps_seen=keep_seen)
    print_evaluation(evaluation, keeps_seen=keep_seen)
