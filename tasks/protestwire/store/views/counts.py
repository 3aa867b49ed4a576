"""Plain counts of events. Each is in exactly one row, or in one for each of its forms or issues."""

from collections.abc import Sequence
from dataclasses import dataclass

from protestwire.schema.field_types import ManyOf
from protestwire.schema.fields import COLUMNS, FIELDS
from protestwire.schema.filters import Filters
from protestwire.schema.study.variables import Variable
from protestwire.schema.tables import Cells
from protestwire.store.database import Cursor
from protestwire.store.study.columns import expressions
from protestwire.store.views.event_filters import chosen, parameters

PERIODS = ("day", "week", "month", "year")
# The column of each grouping of which an event may have several values.
LISTS = {field.name.removesuffix("s"): field.name for field in FIELDS if isinstance(field, ManyOf)}

_TYPES: dict[str, str] = {
    **{column.name: column.type for column in COLUMNS if column.type in ("text", "boolean")},
    **dict.fromkeys(("country", *LISTS), "text"),
    **dict.fromkeys(PERIODS, "date"),
}
# The columns of each. A place brings those that tell it from its namesakes.
GROUPINGS = {name: (name,) for name in _TYPES} | {
    "country": ("country_code", "country"),
    "region": ("country_code", "country", "region"),
    "district": ("country_code", "country", "region", "district"),
    "place": ("country_code", "country", "region", "place"),
}


@dataclass(frozen=True)
class Grouping:
    """`keys` are expressions over rows with an event's columns, once `joins` follow those."""

    columns: list[tuple[str, str]]
    keys: list[str]
    joins: str


def groupings(variables: Sequence[Variable]) -> dict[str, tuple[str, ...]]:
    """A user's variable brings its basis, so that no count mixes answers with predictions."""
    return GROUPINGS | {one.name: (one.name, one.basis) for one in variables}


def grouping(by: Sequence[str], variables: Sequence[Variable] = ()) -> Grouping:
    names = list(dict.fromkeys(name for one in by for name in groupings(variables)[one]))
    types = _TYPES | {column.name: column.type for one in variables for column in one.columns}
    own = {name: sql for one in variables for name, sql in expressions(one).items()}
    lists = (
        f"LEFT JOIN unnest({LISTS[name]}) AS {name} ON true" for name in names if name in LISTS
    )
    return Grouping(
        [(name, types[name]) for name in names],
        [_period(name) if name in PERIODS else own.get(name, name) for name in names],
        " ".join(["LEFT JOIN countries USING (country_code)", *lists]),
    )


def count_events(
    cursor: Cursor, by: Sequence[str], filters: Filters
) -> tuple[list[tuple[str, str]], list[Cells]]:
    """Each column's name and type, and the rows."""
    groups = grouping(by, filters.variables)
    numbers = ", ".join(str(number) for number in range(1, len(groups.keys) + 1))
    cursor.execute(
        f"""SELECT {", ".join([*groups.keys, "count(*)"])}
            FROM events {groups.joins} WHERE {chosen(filters)}
            {numbers and f"GROUP BY {numbers} ORDER BY {numbers}"}""",
        parameters(filters),
    )
    return [*groups.columns, ("events", "integer")], cursor.fetchall()


def _period(unit: str) -> str:
    """Null unless all the days on which the event may have begun are in one period."""
    return f"period_of('{unit}', event_date, date_precision)"
