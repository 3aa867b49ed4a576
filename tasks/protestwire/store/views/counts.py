"""Plain counts of events. Each event is in exactly one row."""

from collections.abc import Sequence

from protestwire.schema.fields import COLUMNS
from protestwire.schema.filters import Filters
from protestwire.schema.tables import Cells
from protestwire.store.database import Cursor
from protestwire.store.views.event_filters import chosen, parameters

PERIODS = ("day", "week", "month", "year")

_TYPES: dict[str, str] = {
    **{column.name: column.type for column in COLUMNS if column.type in ("text", "boolean")},
    "country": "text",
    **dict.fromkeys(PERIODS, "date"),
}
# The columns of each. A place brings those that tell it from its namesakes.
GROUPINGS = {name: (name,) for name in _TYPES} | {
    "country": ("country_code", "country"),
    "region": ("country_code", "country", "region"),
    "district": ("country_code", "country", "region", "district"),
    "place": ("country_code", "country", "region", "place"),
}

_LAST_POSSIBLE_DAY = """event_date + CASE date_precision
    WHEN 'week' THEN interval '6 days' WHEN 'month' THEN interval '1 month -1 day'
    WHEN 'year' THEN interval '1 year -1 day' ELSE interval '0' END"""


def count_events(
    cursor: Cursor, by: Sequence[str], filters: Filters
) -> tuple[list[tuple[str, str]], list[Cells]]:
    """Each column's name and type, and the rows."""
    names = list(dict.fromkeys(name for grouping in by for name in GROUPINGS[grouping]))
    keys = [_period(name) if name in PERIODS else name for name in names]
    numbers = ", ".join(str(number) for number in range(1, len(keys) + 1))
    cursor.execute(
        f"""SELECT {", ".join([*keys, "count(*)"])}
            FROM events LEFT JOIN countries USING (country_code) WHERE {chosen(filters)}
            {numbers and f"GROUP BY {numbers} ORDER BY {numbers}"}""",
        parameters(filters),
    )
    return [*((name, _TYPES[name]) for name in names), ("events", "integer")], cursor.fetchall()


def _period(unit: str) -> str:
    """Null unless all the days on which the event may have begun are in one period."""
    first = f"date_trunc('{unit}', event_date::timestamp)"
    return f"CASE WHEN {first} = date_trunc('{unit}', {_LAST_POSSIBLE_DAY}) THEN {first}::date END"
