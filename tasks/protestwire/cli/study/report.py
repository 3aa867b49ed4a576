"""`report`."""

from pathlib import Path
from typing import Any

import click

from protestwire.cli.output import say
from protestwire.cli.study.event_filters import filtering
from protestwire.settings import Settings


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default="report.html")
@filtering
@click.option("--force", is_flag=True, help="Replace FILE even if it is not an earlier report.")
@click.pass_obj
def report(settings: Settings, /, file: Path, force: bool, **given: Any) -> None:
    """Write the overview as one HTML file that needs nothing else.  [default: report.html]"""
    from protestwire.exports.typed_filters import parse_filters
    from protestwire.store.database import open_database
    from protestwire.workflows.reporting import write_overview

    filters = parse_filters(given)
    with open_database(settings) as database:
        say(str(write_overview(database, file, filters, force=force)))
