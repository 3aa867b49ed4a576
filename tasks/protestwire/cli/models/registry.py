"""`models`: the registry, and what the DAGs `retrain_model` and `evaluate_models` do."""

from functools import partial
from typing import TYPE_CHECKING

import click

from protestwire.cli.output import program, say
from protestwire.settings import Settings
from protestwire.text.display import count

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
@click.pass_obj
def list_models(settings: Settings) -> None:
    """List the models, and say which is in use."""
    from protestwire.cli.models.model_tables import print_models
    from protestwire.store.database import open_database

    with open_database(settings) as database, database.transaction() as cursor:
        print_models(cursor, settings)


@models.command()
@click.argument("name", default="current")
@click.pass_obj
def show(settings: Settings, name: str) -> None:
    """Show how a model was trained, and its scores over time."""
    from protestwire.cli.models.model_tables import print_model
    from protestwire.store.database import open_database

    with open_database(settings) as database:
        print_model(database, name)


@models.command()
@click.pass_obj
def history(settings: Settings) -> None:
    """List the promotions and rollbacks: who, when and why."""
    from protestwire.cli.models.model_tables import print_history
    from protestwire.store.database import open_database

    with open_database(settings) as database, database.transaction() as cursor:
        print_history(cursor)


@models.command()
@click.argument("model", metavar="FOLDER")
@click.option("--name", help="Its name in the registry.  [default: its own]")
@click.option("--candidate", is_flag=True, help="List it among the candidates that wait.")
@click.pass_obj
def add(settings: Settings, model: str, name: str | None, candidate: bool) -> None:
    """Copy a model into the registry, where every worker can reach it.

    FOLDER may also be the name of a model in the home.
    """
    from protestwire.store.database import open_database
    from protestwire.workflows.models import promotion

    with open_database(settings) as database:
        added = promotion.add(database, model, name, is_candidate=candidate)
    say(f"{added.version} is in the registry as {added.name}. Its state: {added.state}.")


@models.command()
@click.argument("name")
@reason_option
@click.pass_obj
def promote(settings: Settings, name: str, reason: str | None) -> None:
    """Use a sentence model or a coder from now on, and queue the stored articles for it."""
    from protestwire.store.database import open_database
    from protestwire.workflows.models import promotion

    with open_database(settings) as database:
        is_change = promotion.promote(database, name, reason)
        say(f"Promoted {name}." if is_change else f"{name} is the current model already.")
        _say_what_follows(database, name, is_change)


@models.command()
@click.argument("name", required=False)
@reason_option
@click.pass_obj
def rollback(settings: Settings, name: str | None, reason: str | None) -> None:
    """Undo the last promotion, or that of the current model NAME. Repeat it to go further back."""
    from protestwire.store.database import open_database
    from protestwire.workflows.models import promotion

    with open_database(settings) as database:
        undone, restored = promotion.roll_back(database, reason, name)
        say(f"Rolled back from {undone} to {restored}.")
        _say_what_follows(database, restored, True)


def _say_what_follows(database: "Database", name: str, is_change: bool) -> None:
    from protestwire.models.saved import CODER
    from protestwire.stages.registry import override_notice
    from protestwire.workflows.models.promotion import look_up

    task = look_up(database, name).task
    with database.transaction() as cursor:
        notice = override_notice(cursor, database.settings, task)
    if notice:
        say(f"Warning: {notice}")
    elif is_change and task == CODER:
        say(f"The next run codes the stored articles again, as does `{program()} events rebuild`.")
    elif is_change:
        say(f"The next run reads the stored articles again, as does `{program()} reclassify`.")


@models.command()
@click.argument("name")
@click.pass_obj
def remove(settings: Settings, name: str) -> None:
    """Delete a model's files from the registry. Its predictions and history are kept."""
    from protestwire.models.catalogue import trained_here
    from protestwire.store.database import open_database
    from protestwire.workflows.models import promotion

    with open_database(settings) as database:
        removed = promotion.remove(database, name)
    say(f"Removed {removed.version} from the registry.")
    if folder := trained_here(removed.name, settings.home):
        say(f"The folder {folder} is left for you to delete.")


@models.command()
@click.option(
    "--spec", help="Such as bert+A.  [default: PROTESTWIRE_RETRAIN_SPEC, else the current model's]"
)
@click.pass_obj
def retrain(settings: Settings, spec: str | None) -> None:
    """Train a sentence model on new labels and a coder on new checks, without Airflow."""
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows.coder import retraining as coder
    from protestwire.workflows.models import retraining
    from protestwire.workflows.models.candidates import Skipped

    with open_database(settings) as database:
        for train in (
            partial(retraining.retrain, database, spec),
            partial(coder.retrain, database),
        ):
            with progress() as report:
                result = train(on_step=partial(report, "Training steps"))
            if isinstance(result, Skipped):
                say(f"Skipped. {result.reason}")
            else:
                advice = f"`{program()} models evaluate` compares it"
                say(f"{result.name} is a candidate. {advice}.")


@models.command()
@click.pass_obj
def evaluate(settings: Settings) -> None:
    """Compare new models with the current ones, and record drift, without Airflow."""
    from protestwire.cli.models.model_tables import print_model_in_use
    from protestwire.store.database import open_database
    from protestwire.store.models.drift import record
    from protestwire.workflows.models.evaluation import evaluate_models

    with open_database(settings) as database:
        weeks = record(database)
        evaluate_models(database, say)
        say(f"Drift:    {count(len(weeks), 'week')} recorded; see `{program()} models drift`")
        with database.transaction() as cursor:
            print_model_in_use(cursor, settings)


@models.command()
@click.option("--weeks", type=click.IntRange(1, 10_000), default=4, help="How many to show.")
@click.option("--source", metavar="NAME", help="Only this outlet.")
@click.pass_obj
def drift(settings: Settings, weeks: int, source: str | None) -> None:
    """Count and show the event rate and mean score of the newest weeks, by source."""
    from protestwire.cli.models.model_tables import print_drift
    from protestwire.store.database import open_database
    from protestwire.store.models.drift import WEEKS_RECORDED, newest, record

    with open_database(settings) as database:
        record(database, max(weeks, WEEKS_RECORDED))
        with database.transaction() as cursor:
            print_drift(newest(cursor, weeks, source))
