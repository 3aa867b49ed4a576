"""`distil`."""

import json
from pathlib import Path

import click

from protestwire.cli import options
from protestwire.cli.output import tell
from protestwire.settings import Settings


@click.command()
@click.argument("news", type=options.FILE, nargs=-1, required=True)
@click.option("--teacher", metavar="MODEL", required=True, help="The model that labels.")
@click.option("--sentences", "most", type=click.IntRange(min=1), default=20_000)
@click.option(
    "--except",
    "avoided_files",
    type=options.FILE,
    multiple=True,
    help="Leave out articles that share a sentence with this test set. May be repeated.",
)
@click.option("--seed", type=int, default=0)
@options.encoding
@click.pass_obj
def distil(
    settings: Settings,
    news: tuple[Path, ...],
    teacher: str,
    most: int,
    avoided_files: tuple[Path, ...],
    seed: int,
    encoding: str | None,
) -> None:
    """Print a large model's labels for sentences of NEWS, as JSON Lines for `train`.

    A small model that trains on them learns the teacher's probabilities.
    """
    from protestwire.cli.progress import progress
    from protestwire.workflows.models.distillation import label_news

    for label in label_news(
        settings, news, teacher, most, avoided_files, seed, encoding, progress, tell
    ):
        click.echo(json.dumps(label))
