"""`export`."""

import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from protestwire.cli.output import tell
from protestwire.cli.study.event_filters import filtering
from protestwire.errors import ProtestwireError
from protestwire.exports import formats
from protestwire.settings import Settings
from protestwire.text.display import count


def check_format(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is not None and not formats.format_named(name):
        raise click.BadParameter(f"{name} is not one of {', '.join(formats.FORMATS)}.")
    return name and formats.format_named(name)


table_format = click.option(
    "--format",
    "format_name",
    metavar="NAME",
    callback=check_format,
    help="csv, dta, parquet or xlsx.  [default: FILE's suffix; csv for -]",
)


def target_of(file: str) -> Path | BinaryIO:
    if not file:
        raise ProtestwireError("FILE is empty. For standard output, write -.")
    return sys.stdout.buffer if file == "-" else Path(file)


@click.command()
@click.argument("file")
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    callback=check_format,
    help=f"One of {', '.join(formats.FORMATS)}.  [default: FILE's suffix; csv for - or a release]",
)
@click.option(
    "--layout",
    type=click.Choice(["events", "mentions", "spans", "acled"], case_sensitive=False),
    default="events",
    help="A row for each event, for each sentence about one, or events in ACLED's columns.",
)
@filtering
@click.option("--release", is_flag=True, help="Make FILE a folder, as `release make` does.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.option(
    "--verbatim", is_flag=True, help="In CSV, put no ' before text that starts like a formula."
)
@click.pass_obj
def export(
    settings: Settings,
    /,
    file: str,
    format_name: str | None,
    layout: str,
    release: bool,
    force: bool,
    verbatim: bool,
    **given: Any,
) -> None:
    """Write the events to FILE, or to standard output for -."""
    from protestwire.exports.typed_filters import parse_filters
    from protestwire.store.database import open_database
    from protestwire.workflows.exporting import export_or_release
    from protestwire.workflows.study.scopes import scoped

    filters = parse_filters(given)
    asked = export_or_release(
        target_of(file),
        filters,
        layout,
        format_name,
        release=release,
        force=force,
        verbatim=verbatim,
    )
    with open_database(settings) as database:
        rows = asked.write(database, tell)
        with database.transaction() as cursor:
            is_narrowed = scoped(cursor, filters).is_narrowing
    written = count(rows, {"mentions": "mention", "spans": "span"}.get(layout, "event"))
    why = "None passes the filters." if is_narrowed else "The database has none."
    tell(f"Wrote {written}{'' if file == '-' else f' to {file}'}.{'' if rows else f' {why}'}")
