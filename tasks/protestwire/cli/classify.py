"""`classify`: a file of sentences in, JSON Lines out."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from protestwire.cli import options

SENTENCES_AT_ONCE = 10_000


@click.command()
@click.argument("file", type=options.FILE)
@options.model
@options.screen
@options.encoding
def classify(file: Path, model_name: str | None, encoding: str | None) -> None:
    """Classify the `sentence` column of FILE. Prints JSON Lines, in the same order."""
    from protestwire.models.classifier import Classifier
    from protestwire.readers.sentences import read_sentences
    from protestwire.stages.registry import locate_model

    folder = locate_model(model_name)
    rows = read_sentences(file, encoding)
    classifier = Classifier.load(folder)

    click.echo(f"Classifying with {classifier.version} on the {classifier.device}", err=True)

    # An article's rows need not be next to each other, so a context model gets them all at once.
    step = max(len(rows), 1) if classifier.uses_context else SENTENCES_AT_ONCE
    if classifier.uses_context and all(row.article is None for row in rows):
        click.echo(
            "Warning: this model reads a sentence's neighbours, and no row has an `article_id`. "
            "Each sentence is taken for a whole article.",
            err=True,
        )
    for start in range(0, len(rows), step):
        chunk = rows[start : start + step]
        for row, prediction in zip(chunk, classifier.predict_labelled(chunk), strict=True):
            given = {} if row.article_id is None else {"article_id": row.article_id}
            answer = {"sentence": row.text, **asdict(prediction), "model": classifier.version}
            click.echo(json.dumps(given | answer))
