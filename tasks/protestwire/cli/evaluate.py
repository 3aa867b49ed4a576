"""`evaluate`."""

from pathlib import Path

import click

from protestwire import settings
from protestwire.cli import options
from protestwire.cli.output import count, print_table, say
from protestwire.errors import ProtestwireError
from protestwire.models.labels import SPLITS, LabelledSentence


@click.command()
@click.argument("labels", type=options.FILE)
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
