"""`variables`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from protestwire.cli.output import print_table, program, say, tell
from protestwire.schema.study.variables import written
from protestwire.settings import Settings
from protestwire.text.display import count

if TYPE_CHECKING:
    from protestwire.store.database import Cursor


@contextmanager
def _signed_transaction(settings: Settings) -> Iterator[tuple["Cursor", str]]:
    from protestwire.stages.registry import user_name
    from protestwire.store.database import open_database

    with open_database(settings) as database, database.transaction() as cursor:
        yield cursor, user_name()


@click.group(invoke_without_command=True)
@click.pass_context
def variables(context: click.Context) -> None:
    """List, declare, code or predict your own variables of events."""
    from protestwire.workflows.study.variables import listed

    if context.invoked_subcommand:
        return
    with _signed_transaction(context.obj) as (cursor, _):
        tallies = listed(cursor)
    rows = (
        (
            one.variable.name,
            ", ".join(one.variable.choices) or one.variable.type.replace("_", "-"),
            *(f"{number:,}" for number in (one.answered, one.predicted, one.blank)),
            one.variable.meaning,
        )
        for one in tallies
    )
    print_table(["variable", "values", "answered", "predicted", "blank", "meaning"], rows)
    for one in tallies:
        if one.variable.score:
            say(one.variable.note)
        if one.uncounted:
            answers = count(one.uncounted, "answer")
            say(f"{one.variable.name} also has {answers} for withdrawn, planned or past events.")


@variables.command()
@click.argument("name")
@click.argument("type_name", metavar="yes-no|choice|number")
@click.argument("choices", nargs=-1)
@click.option("--meaning", metavar="TEXT", help="The question, for coders and the codebook.")
@click.pass_obj
def add(
    settings: Settings, name: str, type_name: str, choices: tuple[str, ...], meaning: str | None
) -> None:
    """Declare the variable NAME. Repeat it to change its meaning or its choices."""
    from protestwire.workflows.study.variables import declare

    with _signed_transaction(settings) as (cursor, by):
        variable = declare(cursor, name, type_name, choices, meaning, by)
    say(f"Declared {variable.name}. Code it in the checking queue, or on an event's page.")


@variables.command()
@click.argument("event_id")
@click.argument("values", metavar="NAME=VALUE...", nargs=-1, required=True)
@click.pass_obj
def answer(settings: Settings, event_id: str, values: tuple[str, ...]) -> None:
    """Code variables of one event. NAME= takes an answer back."""
    from protestwire.workflows.study import answering

    if not all("=" in value for value in values):
        raise click.UsageError("Write each answer as NAME=VALUE.")
    typed = dict(value.split("=", 1) for value in values)
    with _signed_transaction(settings) as (cursor, by):
        changed = answering.answer(cursor, {event_id: typed}, by)
    say("Saved." if changed else "It has those answers already.")


@variables.command()
@click.argument("event_id")
@click.pass_obj
def undo(settings: Settings, event_id: str) -> None:
    """Undo the latest answers for one event."""
    from protestwire.workflows.study import answering

    with _signed_transaction(settings) as (cursor, by):
        undone = answering.undo(cursor, event_id, by)
    say(f"Undid {undone}.")


@variables.command()
@click.argument("name")
@click.option("--force", is_flag=True, help="Even if it is little better than guessing.")
@click.pass_obj
def fill(settings: Settings, name: str, force: bool) -> None:
    """Learn NAME from people's answers, and predict it for the other events and for later ones."""
    from protestwire.workflows.study import variables as declaring

    with _signed_transaction(settings) as (cursor, by):
        score, tally = declaring.fill(cursor, name, by, force=force)
    say(f"The classifier is {score}.\n")
    rows = (
        (
            written(one.value),
            f"{one.answers:,}",
            "never predicted" if one.precision is None else f"{one.precision:.2f}",
            f"{one.recall:.2f}",
        )
        for one in score.values
    )
    print_table(["value", "answers", "precision", "recall"], rows)
    say(f"\nPredicted {count(tally.predicted, 'event')}; {tally.answered:,} keep their answers.")
    if tally.blank:
        tell(
            f"Warning: it has no value for {count(tally.blank, 'event')} that the same coder has "
            f"not read. Run `{program()} events rebuild`."
        )


@variables.command()
@click.argument("name")
@click.pass_obj
def unfill(settings: Settings, name: str) -> None:
    """Remove the classifier of NAME and its predictions. People's answers stay."""
    from protestwire.workflows.study import variables as declaring

    with _signed_transaction(settings) as (cursor, _):
        declaring.unfill(cursor, name)
    say(f"{name} now has only people's answers.")


@variables.command()
@click.argument("name")
@click.option("--force", is_flag=True, help="Even if it has answers, which are then lost.")
@click.pass_obj
def remove(settings: Settings, name: str, force: bool) -> None:
    """Remove the variable NAME."""
    from protestwire.workflows.study import variables as declaring

    with _signed_transaction(settings) as (cursor, _):
        declaring.remove(cursor, name, force=force)
    say(f"Removed {name}.")
