"""`report`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from protestwire.cli.event_filters import filtering, filters_from
from protestwire.cli.output import say
from protestwire.errors import ProtestwireError
from protestwire.exports.drafts import drafted
from protestwire.exports.table import Filters

if TYPE_CHECKING:
    from protestwire.store.database import Database

EVERYTHING = Filters()
# In the first bytes of every report.
MARK = b'<meta name="generator" content="protestwire">'


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default="report.html")
@filtering
@click.option("--force", is_flag=True, help="Replace FILE even if it is not an earlier report.")
def report(file: Path, force: bool, **given: Any) -> None:
    """Write the overview as one HTML file that needs nothing else.  [default: report.html]"""
    from protestwire.store.database import open_database

    filters = filters_from(given)
    with open_database() as database:
        say(str(write_overview(database, file, filters, force=force)))


def write_overview(
    database: "Database", file: Path, filters: Filters = EVERYTHING, *, force: bool = False
) -> Path:
    from protestwire.reports.overview import self_contained
    from protestwire.store.exports import snapshot

    with drafted(file, partial(_check, force=force)) as draft, snapshot(database) as cursor:
        draft.write_text(self_contained(cursor, filters), encoding="utf-8")
    return file.resolve()


def _check(file: Path, *, force: bool) -> None:
    if not file.exists():
        return
    if not file.is_file():
        raise ProtestwireError(f"{file} is not an ordinary file. Name one, such as report.html.")
    with file.open("rb") as earlier:
        if not force and MARK not in earlier.read(1000):
            raise ProtestwireError(f"{file} exists, and is no report. Add --force to replace it.")
