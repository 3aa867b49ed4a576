"""Python's values, checked and made into what the workflows take."""

import io
from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from numbers import Integral
from os import PathLike, fspath
from typing import Any, get_args

from protestwire.api.wording import READING_OPTIONS, keyword_for
from protestwire.errors import ProtestwireError
from protestwire.exports import formats
from protestwire.exports.typed_filters import parse_filters
from protestwire.readers.base import DateOrder, ReadOptions
from protestwire.schema.dates import typed_day
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import Filters
from protestwire.store.counts.panel import BREAKDOWNS, LEVELS, Shape
from protestwire.store.views.counts import PERIODS

PathName = str | PathLike[str]

_FILTERS = {keyword_for(name): one for name, one in FILTERS.items()}


def one_of(value: object, choices: Collection[str], what: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ProtestwireError(f"{value!r} is no {what}. Choose from {', '.join(choices)}.")
    return value


def several(given: object) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def path_name(given: object) -> str:
    if not isinstance(given, str | PathLike) or not fspath(given):
        raise ProtestwireError(f"{given!r:.60} is not a path.")
    return str(fspath(given))


def names(given: object, keyword: str) -> list[str]:
    listed = several(given)
    if not all(isinstance(name, str) for name in listed):
        raise ProtestwireError(f"`{keyword}` must be text, or a list of texts.")
    return listed


def whole(given: object, keyword: str) -> int | None:
    if given is not None and (isinstance(given, bool) or not isinstance(given, Integral)):
        raise ProtestwireError(f"`{keyword}` must be a whole number.")
    return None if given is None else int(given)


def day(given: object) -> date | None:
    if isinstance(given, datetime):
        given = given.isoformat().partition("T")[0]
    return None if given is None else typed_day(str(given))


def reading_options(given: Mapping[str, Any]) -> ReadOptions:
    for name, value in given.items():
        one_of(name, READING_OPTIONS, "reading option")
        if not isinstance(value, str | None):
            raise ProtestwireError(f"`{name}` must be text.")
    options = ReadOptions(**given)
    if options.date_order is not None:
        one_of(options.date_order, get_args(DateOrder), "date order")
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding or "utf-8")
    except LookupError:
        raise ProtestwireError(f"{options.encoding} is not a text encoding.") from None
    return options


def format_name(given: object) -> str | None:
    if given is None:
        return None
    return one_of(formats.format_named(str(given)) or given, formats.FORMATS, "format")


def panel_shape(period: object, level: object, by: object) -> Shape:
    return Shape(
        one_of(period, PERIODS, "period"),
        one_of(level, LEVELS, "level"),
        [one_of(name, BREAKDOWNS, "breakdown") for name in several(by)],
    )


def event_filters(given: Mapping[str, object]) -> Filters:
    typed = {}
    for keyword, value in given.items():
        one = _FILTERS[one_of(keyword_for(keyword), _FILTERS, "filter")]
        if one.type == "conditions" and isinstance(value, Mapping):
            value = [f"{name}={','.join(map(str, several(own)))}" for name, own in value.items()]
        if isinstance(value, datetime):
            value = value.isoformat().partition("T")[0]
        elif isinstance(value, Iterable) and not isinstance(value, str):
            if not one.takes_several:
                raise ProtestwireError(f"`{keyword}` takes one value.")
            # It would let every event in.
            if not (value := list(value)):
                raise ProtestwireError(f"`{keyword}` is empty. For any, give None.")
        typed[one.name] = value
    return parse_filters(typed)
