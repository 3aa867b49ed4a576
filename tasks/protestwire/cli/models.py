"""Commands that work on files of sentences and need no database."""

import json
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import click

from protestwire import settings
from protestwire.cli import options
from protestwire.cli.output import count, print_table, program, say
from protestwire.errors import ProtestwireError
from protestwire.models.labels import SPLITS, LabelledSentence
from protestwire.models.recipe import Recipe

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
POSITIVE = click.IntRange(min=1)
SENTENCES_AT_ONCE = 10_000


@click.command()
@click.argument("labels", type=FILE, nargs=-1, required=True)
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


@click.command()
@click.argument("labels", type=FILE)
@options.model
@click.option("--split", type=click.Choice(SPLITS), help="Score this split alone.")
@options.encoding
def evaluate(labels: Path, model_name: str | None, split: str | None, encoding: str | None) -> None:
    """Score a model on labelled sentences."""
    from protestwire.models.catalogue import find_model
    from protestwire.readers.sentences import read_labelled

    folder = find_model(model_name or settings.model_name())
    labelled = [row for row in read_labelled(labels, encoding) if split in (None, row.split)]
    if not labelled:
        raise ProtestwireError(f"{labels} has no sentences to score.")
    _print_scores(folder, labelled)


def _print_scores(folder: Path, labelled: list[LabelledSentence]) -> None:
    from protestwire.models.classifier import Classifier
    from protestwire.models.metrics import score

    classifier = Classifier.load(folder)
    scores = score(labelled, classifier.predict([sentence.text for sentence in labelled]))
    say(f"{classifier.version} on {count(len(labelled), 'sentence')}")
    print_table(["score", "value"], ((name, f"{value:.3f}") for name, value in scores.items()))


@click.command()
@click.argument("file", type=FILE)
@options.model
@options.encoding
def classify(file: Path, model_name: str | None, encoding: str | None) -> None:
    """Classify the `sentence` column of FILE. Prints JSON Lines, in the same order."""
    from protestwire.models.catalogue import find_model
    from protestwire.readers.sentences import read_sentences

    folder = find_model(model_name or settings.model_name())
    rows = read_sentences(file, encoding)

    from protestwire.models.classifier import Classifier

    classifier = Classifier.load(folder)
    for start in range(0, len(rows), SENTENCES_AT_ONCE):
        chunk = rows[start : start + SENTENCES_AT_ONCE]
        predictions = classifier.predict([row.text for row in chunk])
        for row, prediction in zip(chunk, predictions, strict=True):
            given = {} if row.article_id is None else {"article_id": row.article_id}
            answer = {"sentence": row.text, **asdict(prediction), "model": classifier.version}
            click.echo(json.dumps(given | answer))
