"""`train`."""

import sys
from pathlib import Path
from typing import Any

import click

from protestwire.cli import options
from protestwire.cli.models.evaluate import print_evaluation
from protestwire.cli.output import program, say
from protestwire.models.recipe import MOST_TOKENS, OPTIMISERS, Recipe
from protestwire.settings import Settings

POSITIVE = click.IntRange(min=1)


@click.command()
@click.argument("labels", type=options.FILE, nargs=-1)
@click.option("--name", help="Name of the new model.  [default: from the date and time]")
@click.option(
    "--spec",
    help="Such as bert+A, elmo+G+article, tfidf+svm or safaya. It sets the defaults of the "
    f"options below.  [default: {Recipe().spec}]",
)
@click.option("--from", "start", metavar="MODEL", help="Continue this model, with its settings.")
@click.option("--encoder", help="The BERT, ELMo or word vectors to use: a name or a path.")
@click.option("--tuned-layers", type=click.IntRange(min=0), help="Tune only BERT's last layers.")
@click.option("--layers", type=POSITIVE, help="Cut BERT to so many layers, for speed.")
@click.option("--neurons", type=POSITIVE, help="Cut each layer's feed-forward part to so many.")
@click.option("--epochs", type=POSITIVE)
@click.option("--optimiser", "--optimizer", type=click.Choice(OPTIMISERS, case_sensitive=False))
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True))
@click.option("--batch-size", type=POSITIVE)
@click.option("--max-tokens", type=click.IntRange(8, MOST_TOKENS))
@click.option("--seed", type=click.IntRange(0, 2**31))
@click.option(
    "--search", is_flag=True, default=None, help="Grid-search a tree, forest or SVM's parameters."
)
@click.option(
    "--event-articles-only", is_flag=True, default=None, help="Drop articles without an event."
)
@click.option("--max-sentences", type=POSITIVE, help="Learn from a random sample of articles.")
@options.encoding
@click.pass_obj
def train(
    settings: Settings,
    /,
    labels: tuple[Path, ...],
    name: str | None,
    spec: str | None,
    start: str | None,
    encoding: str | None,
    **changes: Any,
) -> None:
    """Train a model on labelled sentences.

    Each file has `sentence` and `label`, and may have `kind`, `article_id` and `split`.
    Without files, it learns from the labels in the database.
    """
    from protestwire.cli.progress import progress
    from protestwire.workflows.models import scoring, training

    given = {setting: value for setting, value in changes.items() if value is not None}
    plan = training.plan(settings, labels, name, spec, start, encoding, given)
    if not plan.start_from:
        ask_for_download(plan.recipe.encoder)
    with progress() as report:
        training.train(settings, plan, report)
    folder = plan.folder
    if (held_out := scoring.Scoring(folder, plan.held_out)).has_unseen:
        print_evaluation(held_out.report(settings))
    say(f"\nSaved in {folder}. Use it with: {program()} run --model {folder.name} PATH")
    if training.register(settings, folder):
        say(f"To use it from now on: {program()} models promote {folder.name}")


def ask_for_download(encoder: str) -> None:
    """With nobody to ask, training itself refuses, and says how to agree."""
    from protestwire.models.encoders import elmo_consent

    if elmo_consent.is_wanting(encoder) and sys.stdin.isatty():
        click.confirm(f"{elmo_consent.WARNING} Go on?", abort=True, err=True)
        elmo_consent.give()
