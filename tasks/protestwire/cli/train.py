"""`train`."""

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import click

from protestwire.cli import options
from protestwire.cli.evaluate import _print_scores
from protestwire.cli.output import program, say
from protestwire.models.recipe import Recipe

POSITIVE = click.IntRange(min=1)


@click.command()
@click.argument("labels", type=options.FILE, nargs=-1, required=True)
@click.option("--name", help="Name of the new model.  [default: from the date and time]")
@click.option("--encoder", default=Recipe.encoder, help="Hugging Face name or folder.")
@click.option("--tuned-layers", type=POSITIVE, help="Tune only the last layers.  [default: all]")
@click.option("--epochs", type=POSITIVE, default=Recipe.epochs)
@click.option(
    "--learning-rate", type=click.FloatRange(0, 1, min_open=True), default=Recipe.learning_rate
)
@click.option("--batch-size", type=POSITIVE, default=Recipe.batch_size)
@click.option("--seed", type=click.IntRange(0, 2**31), default=Recipe.seed)
@options.encoding
def train(labels: tuple[Path, ...], name: str | None, encoding: str | None, **recipe: Any) -> None:
    """Fine-tune a model on labelled sentences.

    Each file has `sentence` and `label`, and may have `kind`, `article_id` and `split`.
    """
    from protestwire.cli.progress import progress
    from protestwire.models.catalogue import folder_for_new_model
    from protestwire.readers.sentences import read_labelled

    folder = folder_for_new_model(name or f"model-{datetime.now():%Y%m%d-%H%M%S}")
    labelled = [row for file in labels for row in read_labelled(file, encoding)]

    from protestwire.models import training

    with progress() as report:
        training.train(labelled, Recipe(**recipe), folder, partial(report, "Training steps"))
    if held_out := [sentence for sentence in labelled if sentence.split == "test"]:
        _print_scores(folder, held_out)
    say(f"\nSaved in {folder}. Use it with: {program()} run --model {folder.name} PATH")
