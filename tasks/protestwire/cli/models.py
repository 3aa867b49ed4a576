"""`models`: the registry, and what the DAGs `retrain_model` and `evaluate_models` do."""

from functools import partial
from typing import TYPE_CHECKING

import click

from protestwire.cli.output import count, program, say

if TYPE_CHECKING:
    from protestwire.store.database import Database

reason_option = click.option("--reason", help="Why. Kept in the history.")


@click.group(invoke_without_command=True)
@click.pass_context
def models(context: click.Context) -> None:
    """List, promote and roll back models. Alone, it lists them."""
    if context.invoked_subcommand is None:
        context.invoke(list_models)


@models.command("list")
def list_models() -> None:
    """List the models, and say which is in use."""
    from protestwire.cli.model_tables import print_models
    from protestwire.store.database import open_database

    with open_database() as database, database.transaction() as cursor:
        print_models(cursor)


@models.command()
@click.argument("name", default="current")
def show(name: str) -> None:
    """Show how a model was trained, and its scores over time."""
    from protestwire.cli.model_tables import print_model
    from protestwire.store.database import open_database

    with open_database() as database:
        print_model(database, name)


@models.command()
def history() -> None:
    """List the promotions and rollbacks: who, when and why."""
    from protestwire.cli.model_tables import print_history
    from protestwire.store.database import open_database

    with open_database() as database, database.transaction() as cursor:
        print_history(cursor)


@models.command()
@click.argument("model", metavar="FOLDER")
@click.option("--name", help="Its name in the registry.  [default: its own]")
@click.option("--candidate", is_flag=True, help="Let an evaluation promote it if it is better.")
def add(model: str, name: str | None, candidate: bool) -> None:
    """Copy a model into the registry, where every worker can reach it.

    FOLDER may also be the name of a model in the home.
    """
    from protestwire.stages import registry
    from protestwire.store.database import open_database

    with open_database() as database:
        folder = registry.locate_model(model, database)
        added = registry.register(database, folder, name, is_candidate=candidate)
    say(f"{added.version} is in the registry as {added.name}. Its state: {added.state}.")


@models.command()
@click.argument("name")
@reason_option
def promote(name: str, reason: str | None) -> None:
    """Make a model the one that later runs use, whatever its scores."""
    from protestwire.stages import promotion
    from protestwire.store.database import open_database

    with open_database() as database:
        is_change = promotion.promote(database, name, reason)
        say(f"Promoted {name}." if is_change else f"{name} is the current model already.")
        _say_what_follows(database, is_change)


@models.command()
@reason_option
def rollback(reason: str | None) -> None:
    """Undo the last promotion. Repeat it to go further back."""
    from protestwire.stages import promotion
    from protestwire.store.database import open_database

    with open_database() as database:
        undone, restored = promotion.roll_back(database, reason)
        say(f"Rolled back from {undone} to {restored}.")
        _say_what_follows(database, True)


def _say_what_follows(database: "Database", is_change: bool) -> None:
    from protestwire.stages.registry import override_notice

    with database.transaction() as cursor:
        notice = override_notice(cursor)
    if notice:
        say(f"Warning: {notice}")
    elif is_change:
        say(f"Stored articles keep their predictions until `{program()} reclassify`.")


@models.command()
@click.argument("name")
def remove(name: str) -> None:
    """Delete a model's files from the registry. Its predictions and history are kept."""
    from protestwire.models.catalogue import trained_here
    from protestwire.stages import promotion
    from protestwire.store.database import open_database

    with open_database() as database:
        removed = promotion.remove(database, name)
    say(f"Removed {removed.version} from the registry.")
    if folder := trained_here(removed.name):
        say(f"The folder {folder} is left for you to delete.")


@models.command()
@click.option(
    "--spec", help="Such as bert+A.  [default: PROTESTWIRE_RETRAIN_SPEC, else the current model's]"
)
def retrain(spec: str | None) -> None:
    """Train a candidate if the database has new labels, without Airflow."""
    from protestwire.cli.progress import progress
    from protestwire.stages import retraining
    from protestwire.store.database import open_database

    with open_database() as database, progress() as report:
        result = retraining.retrain(database, spec, partial(report, "Training steps"))
    if isinstance(result, retraining.Skipped):
        say(f"Skipped. {result.reason}")
    else:
        say(f"{result.name} is a candidate. `{program()} models evaluate` promotes it if better.")


@models.command()
def evaluate() -> None:
    """Promote a candidate if it is better, and record drift, without Airflow."""
    from protestwire.cli.model_tables import print_model_in_use
    from protestwire.stages.evaluation import evaluate_models
    from protestwire.store.database import open_database
    from protestwire.store.drift import record

    with open_database() as database:
        weeks = record(database)
        evaluate_models(database, say)
        say(f"Drift:    {count(len(weeks), 'week')} recorded; see `{program()} models drift`")
        with database.transaction() as cursor:
            print_model_in_use(cursor)


@models.command()
@click.option("--weeks", type=click.IntRange(1, 10_000), default=4, help="How many to show.")
@click.option("--source", metavar="NAME", help="Only this outlet.")
def drift(weeks: int, source: str | None) -> None:
    """Count and show the event rate and mean score of the newest weeks, by source."""
    from protestwire.cli.model_tables import print_drift
    from protestwire.store.database import open_database
    from protestwire.store.drift import WEEKS_RECORDED, newest, record

    with open_database() as database:
        record(database, max(weeks, WEEKS_RECORDED))
        with database.transaction() as cursor:
            print_drift(newest(cursor, weeks, source))
