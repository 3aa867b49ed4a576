"""Options that several commands share."""

import io
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import click

from protestwire.errors import ProtestwireError
from protestwire.schema.dates import typed_day
from protestwire.schema.reading import COLUMN_OPTIONS, READING_OPTIONS

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _check_encoding(
    context: click.Context, option: click.Parameter, name: str | None
) -> str | None:
    try:
        io.TextIOWrapper(io.BytesIO(), name or "utf-8")
    except LookupError:
        raise click.BadParameter(f"{name} is not a text encoding.") from None
    return name


encoding = click.option(
    "--encoding",
    callback=_check_encoding,
    help=READING_OPTIONS["encoding"],
)
date_order = click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"], case_sensitive=False),
    help=READING_OPTIONS["date_order"],
)
model = click.option(
    "--model",
    "model_name",
    metavar="NAME",
    help="A model's name or folder.  "
    "[default: PROTESTWIRE_MODEL, else the promoted one, else the shipped one]",
)


def _turn_screen_off(context: click.Context, option: click.Parameter, is_given: bool) -> None:
    if is_given:
        context.obj = replace(context.obj, uses_screen=False)


screen = click.option(
    "--no-screen",
    is_flag=True,
    expose_value=False,
    callback=_turn_screen_off,
    help="Give every sentence to the network. Several times slower.",
)


def check_day(context: click.Context, option: click.Parameter, day: str | None) -> date | None:
    try:
        return typed_day(day)
    except ProtestwireError as error:
        raise click.BadParameter(str(error)) from None


def days(command: Command) -> Command:
    for flag, name, side in (("--to", "last", "before"), ("--from", "first", "after")):
        limit = f"Only articles published on or {side} this day."
        option = click.option(flag, name, metavar="YYYY-MM-DD", callback=check_day, help=limit)
        command = option(command)
    return command


_READING = [
    *(
        click.option(f"--{name.replace('_', '-')}", metavar="NAME", help=meaning)
        for name, meaning in COLUMN_OPTIONS.items()
    ),
    click.option("--source", metavar="NAME", help=READING_OPTIONS["source"]),
    date_order,
    encoding,
]


def reading(command: Command) -> Command:
    """One option for each field of ReadOptions."""
    for option in reversed(_READING):
        command = option(command)
    return command
