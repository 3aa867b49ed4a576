"""`panel`."""

from typing import Any

import click

from protestwire.cli.options import Command
from protestwire.cli.output import tell
from protestwire.cli.study.event_filters import filtering
from protestwire.cli.study.export import table_format, target_of
from protestwire.settings import Settings
from protestwire.text.display import count


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


_SHAPE = (
    click.option("--period", type=_choice("day", "week", "month", "year"), default="month"),
    click.option("--level", type=_choice("country", "region"), default="country"),
    click.option(
        "--by",
        type=_choice("kind", "form", "issue"),
        multiple=True,
        default=["kind"],
        help="Add columns of events, participants and deaths for each. Repeat it for several.",
    ),
)


def shaping(command: Command) -> Command:
    for option in reversed(_SHAPE):
        command = option(command)
    return command


@click.command()
@click.argument("file")
@shaping
@table_format
@filtering
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.pass_obj
def panel(
    settings: Settings,
    /,
    file: str,
    period: str,
    level: str,
    by: tuple[str, ...],
    format_name: str | None,
    force: bool,
    **given: Any,
) -> None:
    """Write events and articles for each place and period to FILE, or to standard output for -."""
    from protestwire.exports.typed_filters import parse_filters
    from protestwire.store.counts.panel import Shape
    from protestwire.store.database import open_database
    from protestwire.workflows.study.panels import write_panel
    from protestwire.workflows.study.table_files import TableFile

    shape = Shape(period, level, by)
    filters, asked = parse_filters(given), TableFile(target_of(file), format_name, force)
    with open_database(settings) as database:
        rows = write_panel(database, asked, filters, shape, tell)
    tell(f"Wrote {count(rows, 'row')}{'' if file == '-' else f' to {file}'}.")
