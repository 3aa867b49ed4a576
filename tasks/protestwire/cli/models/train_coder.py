"""`train-coder`."""

from pathlib import Path
from typing import Any

import click

from protestwire.cli import options
from protestwire.cli.output import program, say
from protestwire.models.coder.recipe import CoderRecipe
from protestwire.settings import Settings

_USUAL = CoderRecipe()


@click.command("train-coder")
@click.argument("files", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@click.option("--name", help="Name of the new coder.  [default: from the date and time]")
@click.option(
    "--from",
    "start",
    metavar="MODEL",
    help="Continue this coder, or start from this sentence model's encoder.",
)
@click.option("--encoder", default=_USUAL.encoder, help="Without --from, the BERT to start from.")
@click.option("--tuned-layers", type=click.IntRange(min=0), default=_USUAL.tuned_layers)
@click.option("--epochs", type=click.IntRange(min=1), default=_USUAL.epochs)
@click.option(
    "--learning-rate", type=click.FloatRange(0, 1, min_open=True), default=_USUAL.learning_rate
)
@click.option(
    "--precision",
    type=click.Choice(["float32", "mixed_bfloat16"]),
    default=_USUAL.precision,
    help="The second is faster on hardware that has bfloat16.",
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=_USUAL.seed)
@click.pass_obj
def train_coder(
    settings: Settings,
    /,
    files: tuple[Path, ...],
    name: str | None,
    start: str | None,
    **recipe: Any,
) -> None:
    """Train an event coder on files of coded events. It is saved after each epoch."""
    from protestwire.cli.progress import progress
    from protestwire.workflows.coder.training import train_from_files
    from protestwire.workflows.models.training import register

    with progress() as report:
        folder, manifest = train_from_files(
            settings, files, name, start, CoderRecipe(**recipe), report
        )
    if figures := manifest.training.get("validation"):
        say(f"Strict F1 on the validation split: {figures['strict_f1']:.3f}")
    say(f"Saved in {folder}. Score it with: {program()} events evaluate --coder {folder.name} FILE")
    if register(settings, folder):
        say(f"To use it from now on: {program()} models promote {folder.name}")
