"""The options that choose events."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from protestwire.cli import options
from protestwire.errors import ProtestwireError
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import Filter


def filtering(command: options.Command) -> options.Command:
    """One option for each filter. Their values are for `parse_filters`."""
    return _option(FILTERS["scope"])(filtering_without_scope(command))


def filtering_without_scope(command: options.Command) -> options.Command:
    for one in reversed(FILTERS.values()):
        if one.name != "scope":
            command = _option(one)(command)
    return command


def _option(one: Filter) -> Callable[[options.Command], options.Command]:
    flag = one.name.replace("_", "-")
    if one.type == "flag":
        opposite = f"not-{flag}" if one.column else f"un{flag}"
        return click.option(f"--{flag}/--{opposite}", default=None, help=one.help)
    if one.type == "share":
        return click.option(f"--{flag}", type=float, help=one.help)
    return click.option(
        f"--{flag}",
        metavar={"day": "YYYY-MM-DD", "count": "NUMBER", "conditions": "NAME=VALUE"}.get(one.type),
        multiple=one.takes_several,
        callback=partial(_check, one),
        help=one.help,
    )


def _check(one: Filter, context: click.Context, option: click.Parameter, typed: Any) -> Any:
    """So that the error names the option."""
    from protestwire.exports.typed_filters import parse_value

    try:
        parse_value(one, typed)
    except ProtestwireError as error:
        raise click.BadParameter(str(error)) from None
    return typed
