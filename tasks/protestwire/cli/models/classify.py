"""`classify`: a file of sentences in, JSON Lines out."""

import json
from pathlib import Path

import click

from protestwire.cli import options
from protestwire.cli.output import tell
from protestwire.settings import Settings


@click.command()
@click.argument("file", type=options.FILE)
@options.model
@options.screen
@options.encoding
@click.pass_obj
def classify(settings: Settings, file: Path, model_name: str | None, encoding: str | None) -> None:
    """Classify the `sentence` column of FILE. Prints JSON Lines, in the same order."""
    from protestwire.workflows.models.classifying import classify_file

    for answer in classify_file(settings, file, model_name, encoding, tell):
        click.echo(json.dumps(answer))
