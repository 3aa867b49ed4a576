"""Filters as a person gives them: on the command line, in a form or in Python."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, assert_never

from protestwire.errors import ProtestwireError
from protestwire.exports.typed_variables import condition_parts
from protestwire.schema.dates import typed_day
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import Filter, Filters
from protestwire.text.cleaning import storable

LONGEST_WORDS = 300
MOST_DIGITS = 9

_FLAGS = {"yes": True, "true": True, "no": False, "false": False}


def parse_filters(typed: Mapping[str, object]) -> Filters:
    """Each value is text or of its own type. Countries and choices may be several.

    Pass the result through `scoped` before it chooses events.
    """
    if unknown := sorted(typed.keys() - FILTERS.keys()):
        raise ProtestwireError(f"{unknown[0]!r} is no filter. They are {', '.join(FILTERS)}.")
    values = {name: parse_value(one, typed.get(name)) for name, one in FILTERS.items()}
    given = {name: value for name, value in values.items() if value is not None}
    filters = Filters(given, is_scoped=False)
    if filters.first and filters.last and filters.first > filters.last:
        raise ProtestwireError(
            f"The first day, {filters.first}, is after the last, {filters.last}."
        )
    return filters


def parse_value(one: Filter, typed: object) -> Any:
    """None if it leaves every event in."""
    if typed is None:
        return None
    match one.type:
        case "day":
            return typed_day(str(typed))
        case "countries":
            return _country_codes(_several(typed)) or None
        case "choices":
            return _choices(_several(typed), one.choices) or None
        case "count":
            return _count(str(typed).strip(), one.name)
        case "share":
            return _share(str(typed), one.name)
        case "words":
            return words(str(typed))
        case "flag":
            if (flag := _FLAGS.get(str(typed).lower())) is None:
                raise ProtestwireError(f"`{one.name}` is yes or no.")
            return flag
        case "conditions":
            return _conditions(_several(typed)) or None
        case _:
            assert_never(one.type)


def words(text: str) -> str | None:
    if len(text) > LONGEST_WORDS:
        raise ProtestwireError(f"A filter takes up to {LONGEST_WORDS} characters.")
    return storable(text).strip() or None


def _several(typed: object) -> list[str]:
    if isinstance(typed, Iterable) and not isinstance(typed, str):
        return list(map(str, typed))
    return [str(typed)]


def _country_codes(given: Iterable[str]) -> tuple[str, ...]:
    codes = set()
    for text in given:
        from protestwire.places.countries import country_code_of

        # "Korea, Republic of" is one country.
        for name in [text] if country_code_of(text) else text.split(","):
            if not (code := country_code_of(name.strip())):
                raise ProtestwireError(f"{name.strip()!r} is not a country's name or ISO code.")
            codes.add(code)
    return tuple(sorted(codes))


def _choices(given: Iterable[str], choices: tuple[str, ...]) -> tuple[str, ...]:
    names = (name for text in given for name in text.lower().split(","))
    chosen = sorted({"_".join(name.replace("-", " ").split()) for name in names})
    for name in chosen:
        if name not in choices:
            raise ProtestwireError(f"{name!r} is not one of {', '.join(choices)}.")
    return tuple(chosen)


def _conditions(given: Iterable[str]) -> tuple[str, ...]:
    """Only their form is checked here: the database knows the variables."""
    parts = (condition_parts(words(text) or "") for text in given)
    return tuple(dict.fromkeys(map("".join, parts)))


def _count(text: str, name: str) -> int | None:
    """At least none is any event, whether or not it has a figure."""
    if not text.isdecimal() or len(text) > MOST_DIGITS:
        raise ProtestwireError(f"`{name}` is a whole number, such as 1.")
    return int(text) or None


def _share(text: str, name: str) -> float:
    with suppress(ValueError):
        if 0 <= (share := float(text)) <= 1:
            return share
    raise ProtestwireError(f"`{name}` is a number from 0 to 1.")
