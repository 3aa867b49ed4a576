"""`labels`."""

import click


@click.group()
def labels() -> None:
    """Keep labelled sentences in the database."""
