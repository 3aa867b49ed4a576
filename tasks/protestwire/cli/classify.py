"""`classify`: a file of sentences in, JSON Lines out."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from protestwire import settings
from protestwire.cli import options

SENTENCES_AT_ONCE = 10_000


@click.command()
@click.argument("file", type=options.FILE)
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
