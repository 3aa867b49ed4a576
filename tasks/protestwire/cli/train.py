"""`train`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import click

from protestwire.cli import options
from protestwire.cli.evaluate import print_evaluation
from protestwire.cli.output import program, say
from protestwire.errors import ProtestwireError
from protestwire.models.labels import LabelledSentence
from protestwire.models.recipe import MOST_TOKENS, OPTIMISERS, Recipe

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
def train(
    labels: tuple[Path, ...],
    name: str | None,
    spec: str | None,
    start: str | None,
    encoding: str | None,
    **settings: Any,
) -> None:
    """Train a model on labelled sentences.

    Each file has `sentence` and `label`, and may have `kind`, `article_id` and `split`.
    Without files, it learns from the labels in the database.
    """
    from protestwire.cli.progress import progress
    from protestwire.models import training
    from protestwire.models.catalogue import folder_for_new_model
    from protestwire.stages import registry
    from protestwire.store.database import open_database_if_any

    folder = folder_for_new_model(name or f"model-{datetime.now():%Y%m%d-%H%M%S}")
    with open_database_if_any() as database:
        registry.require_free_name(database, folder.name)
        start_from = registry.locate_model(start, database) if start else None
    given = {setting: value for setting, value in settings.items() if value is not None}
    recipe = _recipe(spec, start_from, given)
    labelled = labels_to_learn(labels, encoding)

    with progress() as report:
        on_step = partial(report, "Training steps")
        training.train(labelled, recipe, folder, on_step, start_from=start_from)
    if held_out := [sentence for sentence in labelled if sentence.split == "test"]:
        print_evaluation(folder, held_out)
    say(f"\nSaved in {folder}. Use it with: {program()} run --model {folder.name} PATH")
    with open_database_if_any() as database:
        if database:
            registry.register(database, folder)
            say(f"To use it from now on: {program()} models promote {folder.name}")


def _recipe(spec: str | None, start_from: Path | None, given: dict[str, Any]) -> Recipe:
    from protestwire.models.saved import read_manifest

    if start_from and not spec:
        return replace(Recipe.of_model(read_manifest(start_from).training), **given)
    return Recipe.from_spec(spec or Recipe().spec, **given)


def labels_to_learn(files: Sequence[Path], encoding: str | None) -> list[LabelledSentence]:
    """Those of the files or, without any, those of the database."""
    from protestwire.readers.sentences import read_labelled_files
    from protestwire.stages import labels
    from protestwire.store.database import open_database

    if files:
        return read_labelled_files(files, encoding)
    with open_database() as database, database.transaction() as cursor:
        labelled = labels.in_use(cursor)
    if not labelled:
        raise ProtestwireError(
            f"The database has no labels. Name a file of them, or: {program()} labels import FILE"
        )
    return labelled
