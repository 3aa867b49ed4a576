"""`release`."""

from pathlib import Path
from typing import Any

import click

from protestwire.cli.output import say, tell
from protestwire.cli.study.event_filters import filtering
from protestwire.cli.study.export import check_format
from protestwire.cli.study.panel import shaping
from protestwire.errors import ProtestwireError
from protestwire.settings import Settings
from protestwire.text.display import count

_RELEASE = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def release() -> None:
    """Make a folder to publish with a paper, check one, or reproduce its tables."""


@release.command()
@click.argument("folder", type=click.Path(path_type=Path))
@shaping
@click.option(
    "--estimates",
    metavar="GROUPING",
    multiple=True,
    help="A table of validated counts, such as country,year. Repeat it for several.  "
    "[default: by kind, by country, and by the panel's cells]",
)
@click.option("--title", help="For CITATION.cff.  [default: FOLDER's name]")
@click.option("--author", multiple=True, help='"Family, Given", or a group\'s name. Repeat it.')
@click.option("--version", help="The release's own.")
@click.option("--doi", help="One that an archive has reserved for it.")
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    callback=check_format,
    help="Of the tables: csv, dta, parquet, xlsx or geojson.  [default: csv]",
)
@filtering
@click.option("--force", is_flag=True, help="Replace an earlier release in FOLDER.")
@click.pass_obj
def make(
    settings: Settings,
    /,
    folder: Path,
    period: str,
    level: str,
    by: tuple[str, ...],
    estimates: tuple[str, ...],
    title: str | None,
    author: tuple[str, ...],
    version: str | None,
    doi: str | None,
    format_name: str | None,
    force: bool,
    **given: Any,
) -> None:
    """Write the events, panel, estimates and corrections to FOLDER, without news text."""
    from protestwire.exports.release.citation import Citation
    from protestwire.exports.typed_filters import parse_filters
    from protestwire.store.counts.panel import Shape
    from protestwire.store.database import open_database
    from protestwire.workflows.releases.making import Counts, Release

    counts, cited = (
        Counts(Shape(period, level, by), estimates),
        Citation(title, author, version, doi),
    )
    asked = Release(folder, parse_filters(given), format_name, force, counts=counts, citation=cited)
    with open_database(settings) as database:
        events = asked.write(database, tell)
    tell(f"Wrote {count(events, 'event')} to {folder}.")


@release.command()
@click.argument("folder", type=_RELEASE)
@click.argument("other", type=_RELEASE, required=False)
def verify(folder: Path, other: Path | None) -> None:
    """Check that FOLDER is as it was released. With OTHER, also say what differs between them."""
    from protestwire.workflows.releases import verifying

    say(repr(verifying.verify(folder, other)))


@release.command("import")
@click.argument("folder", type=_RELEASE)
@click.pass_obj
def import_command(settings: Settings, folder: Path) -> None:
    """Apply FOLDER's corrections to a new database that has the same articles.

    Then compares the events, panel and estimates with the release's, and fails if they differ.
    """
    from protestwire.cli.progress import progress
    from protestwire.store.database import open_database
    from protestwire.workflows.releases.importing import import_release

    with open_database(settings) as database, progress() as report:
        imported = import_release(database, folder, report)
    say(repr(imported))
    if not imported.is_reproduced:
        raise ProtestwireError("The corrections are imported, but the tables differ.")
