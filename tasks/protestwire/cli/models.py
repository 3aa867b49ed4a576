"""`models`."""

import click


@click.group()
def models() -> None:
    """List, promote and roll back models."""
