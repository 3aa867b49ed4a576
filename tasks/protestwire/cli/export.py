"""`export`."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from protestwire.cli.event_filters import filtering, filters_from
from protestwire.cli.output import count, tell
from protestwire.errors import ProtestwireError
from protestwire.exports import formats
from protestwire.exports.drafts import check_file, drafted
from protestwire.exports.table import Filters

if TYPE_CHECKING:
    from protestwire.store.database import Cursor


def _check_format(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is not None and not formats.format_named(name):
        raise click.BadParameter(f"{name} is not one of {', '.join(formats.FORMATS)}.")
    return name and formats.format_named(name)


@click.command()
@click.argument("file")
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    callback=_check_format,
    help=f"One of {', '.join(formats.FORMATS)}.  [default: FILE's suffix; csv for - or a release]",
)
@click.option(
    "--layout",
    type=click.Choice(["events", "mentions", "acled"], case_sensitive=False),
    default="events",
    help="A row for each event, for each sentence about one, or events in ACLED's columns.",
)
@filtering
@click.option("--release", is_flag=True, help="Make FILE a folder to publish, without news text.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.option(
    "--verbatim", is_flag=True, help="In CSV, put no ' before text that starts like a formula."
)
def export(
    file: str,
    format_name: str | None,
    layout: str,
    release: bool,
    force: bool,
    verbatim: bool,
    **given: Any,
) -> None:
    """Write the events to FILE, or to standard output for -."""
    from protestwire.exports.release import check_folder, write_release
    from protestwire.store import exports
    from protestwire.store.database import open_database
    from protestwire.store.export_layouts import LAYOUTS

    filters = filters_from(given)
    if release and (file == "-" or layout != "events"):
        raise ProtestwireError("--release needs a folder's name, and takes no --layout.")
    chosen = _choose_format(file, format_name, release)
    check = partial(check_folder if release else check_file, force=force)

    with ExitStack() as stack:
        draft = None if file == "-" else stack.enter_context(drafted(Path(file), check))
        cursor = stack.enter_context(exports.snapshot(stack.enter_context(open_database())))
        _warn(cursor, layout, filters)
        if draft and release:
            rows = write_release(cursor, draft, filters, chosen, verbatim=verbatim)
        else:
            table = exports.table(cursor, LAYOUTS[layout], filters)
            output = stack.enter_context(draft.open("wb")) if draft else sys.stdout.buffer
            formats.write_table(table, output, chosen, verbatim=verbatim)
            output.flush()
            rows = table.size
    written = count(rows, "mention" if layout == "mentions" else "event")
    why = "The database has none." if filters == Filters() else "None passes the filters."
    tell(f"Wrote {written}{f' to {file}' if draft else ''}.{'' if rows else f' {why}'}")


def _choose_format(file: str, asked: str | None, release: bool) -> str:
    if not file:
        raise ProtestwireError("FILE is empty. For standard output, write -.")
    if file == "-" and asked not in (None, *formats.TEXT_FORMATS):
        raise ProtestwireError(f"{asked} cannot go to standard output. Name a file.")
    return asked or "csv" if release or file == "-" else formats.format_of(Path(file), asked)


def _warn(cursor: "Cursor", layout: str, filters: Filters) -> None:
    from protestwire.store import exports
    from protestwire.store.export_layouts import ACLED, EVENTS

    unsettled = exports.unsettled(cursor).items()
    if waiting := [f"{count(n, 'article')} in {backlog}" for backlog, n in unsettled if n]:
        tell(
            f"Warning: events may be missing or may change: {', '.join(waiting)}. "
            "See `protestwire status`."
        )
    if layout == "acled":
        left_out = exports.size(cursor, EVENTS, filters) - exports.size(cursor, ACLED, filters)
        if left_out:
            tell(f"ACLED's layout leaves out {count(left_out, 'event')} with no month or day.")
