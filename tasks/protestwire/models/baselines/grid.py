"""A grid file to recipes."""

import itertools
import math
import tomllib
from pathlib import Path
from typing import Any

from protestwire.errors import ProtestwireError, first_line
from protestwire.models.recipe import Recipe

MOST_MODELS = 1_000
LARGEST_FILE = 1_000_000


def read_grid(path: Path) -> list[Recipe]:
    """Each [[models]] table gives every combination of its lists. Keys above them apply to all."""
    if path.stat().st_size > LARGEST_FILE:
        raise ProtestwireError(f"{path} is too large for a grid. The grid comes before the labels.")
    try:
        shared = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ProtestwireError(f"{path} is not a TOML grid: {first_line(error)}.") from error
    tables = shared.pop("models", None)
    if not tables or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        raise ProtestwireError(f"{path} needs one or more [[models]] tables, each with a `spec`.")

    choices = [_choices(shared | table) for table in tables]
    if sum(math.prod(map(len, table.values())) for table in choices) > MOST_MODELS:
        raise ProtestwireError(f"{path} makes more than {MOST_MODELS:,} models. Shorten its lists.")
    recipes = []
    for number, table in enumerate(choices, start=1):
        try:
            recipes += _recipes(table)
        except ProtestwireError as error:
            raise ProtestwireError(f"{path}, [[models]] table {number}: {error}") from error
    return list(dict.fromkeys(recipes))


def _choices(table: dict[str, Any]) -> dict[str, list[Any]]:
    return {key: value if isinstance(value, list) else [value] for key, value in table.items()}


def _recipes(table: dict[str, list[Any]]) -> list[Recipe]:
    if not all(isinstance(spec, str) for spec in table.get("spec", [None])):
        raise ProtestwireError('It needs a `spec`, such as "bert+A".')
    for key, values in table.items():
        if not values or any(isinstance(value, list | dict) for value in values):
            raise ProtestwireError(f"`{key}` needs a value, or a list of values.")
    combinations = itertools.product(*table.values())
    return [Recipe.from_spec(**dict(zip(table, values, strict=True))) for values in combinations]
