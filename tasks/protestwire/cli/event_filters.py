"""The options that choose events, for `export` and `report`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from protestwire.cli import options
from protestwire.errors import ProtestwireError
from protestwire.exports.table import Filters
from protestwire.models.labels import KINDS


def _checked_by(name: str) -> Callable[[click.Context, click.Parameter, Any], Any]:
    def check(context: click.Context, option: click.Parameter, given: Any) -> Any:
        from protestwire.exports import typed_filters

        try:
            return getattr(typed_filters, name)(given)
        except ProtestwireError as error:
            raise click.BadParameter(str(error)) from None

    return check


_day = partial(click.option, metavar="YYYY-MM-DD", callback=options.check_day)
_OPTIONS = [
    _day("--from", "first", help="Only events dated on or after this day."),
    _day("--to", "last", help="Only events dated on or before this day."),
    click.option(
        "--country",
        "countries",
        multiple=True,
        callback=_checked_by("country_codes"),
        help="A name or an ISO code. Repeat it, or use commas.",
    ),
    click.option(
        "--kind",
        "kinds",
        multiple=True,
        callback=_checked_by("kind_names"),
        help=f"{', '.join(KINDS)}.",
    ),
    click.option("--min-confidence", type=float, help="From 0 to 1."),
    click.option("--source", callback=_checked_by("words"), help="An outlet that reports it."),
    click.option("--text", callback=_checked_by("words"), help="Words in one of its sentences."),
    click.option(
        "--checked/--unchecked",
        "is_checked",
        default=None,
        help="Only events that a person has checked, or has not.",
    ),
]


def filtering(command: options.Command) -> options.Command:
    """One option for each field of Filters."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def filters_from(given: dict[str, Any]) -> Filters:
    filters = Filters(**given)
    if filters.first and filters.last and filters.first > filters.last:
        raise ProtestwireError("--from is after --to.")
    if filters.min_confidence is not None and not 0 <= filters.min_confidence <= 1:
        raise ProtestwireError("--min-confidence is a number from 0 to 1.")
    return filters
