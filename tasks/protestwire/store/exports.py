"""Reading tables for export, from one snapshot and in pieces."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from protestwire.exports.table import Column, ColumnType, Filters, Row, Table
from protestwire.store.database import Cursor, Database, one_row
from protestwire.store.export_layouts import Layout

ROWS_PER_FETCH = 5_000
BACKLOGS = ("backlog", "reprint_backlog", "event_backlog")
IS_CHECKED = "event_id IN (SELECT event_id FROM event_checks WHERE replaced_by IS NULL)"
IS_OF_SOURCE = "lower(source) = lower(%(source)s)"

_CONDITIONS = {
    "first": "event_date >= %(first)s",
    "last": "event_date <= %(last)s",
    "countries": "country_code IN %(countries)s",
    "kinds": "kind IN %(kinds)s",
    "min_confidence": "confidence >= %(min_confidence)s",
    "source": f"""event_id IN (SELECT event_id FROM event_reports JOIN articles USING (article_id)
                               WHERE {IS_OF_SOURCE} AND NOT is_withdrawn)""",
    "text": """event_id IN (
        SELECT event_id FROM event_reports JOIN sentences USING (article_id)
        WHERE to_tsvector('english', text) @@ websearch_to_tsquery('english', %(text)s)
          AND position = ANY(positions) AND NOT is_withdrawn)""",
    "is_checked": f"({IS_CHECKED}) = %(is_checked)s",
}
_TYPES: dict[str, ColumnType] = {
    "text": "text",
    "_text": "list",
    "int4": "integer",
    "int8": "integer",
    "float8": "number",
    "date": "date",
    "bool": "boolean",
}


@contextmanager
def snapshot(database: Database) -> Iterator[Cursor]:
    """All its queries see the same data, whatever a run commits meanwhile."""
    with database.transaction() as cursor:
        cursor.execute(
            """SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
               SET LOCAL cursor_tuple_fraction = 1; SET LOCAL extra_float_digits = 1"""
        )
        yield cursor


def table(cursor: Cursor, layout: Layout, filters: Filters) -> Table:
    """Its rows must be read within the snapshot."""
    columns = _columns(cursor, layout.view, layout.columns)
    for relation, names in layout.joined.items():
        columns += _columns(cursor, relation, names)
    cursor.execute("SELECT obj_description(%s::regclass, 'pg_class')", [layout.view])
    meaning = layout.meaning or one_row(cursor)[0]
    selected = ", ".join(f'"{column.name}"' for column in columns)
    query = f"SELECT {selected} FROM {_source(layout, filters)} ORDER BY {layout.order}"
    rows = _rows(cursor, layout.name, query, filters)
    return Table(layout.name, meaning, columns, size(cursor, layout, filters), rows)


def size(cursor: Cursor, layout: Layout, filters: Filters) -> int:
    cursor.execute(f"SELECT count(*) FROM {_source(layout, filters)}", asdict(filters))
    return int(one_row(cursor)[0])


def unsettled(cursor: Cursor) -> dict[str, int]:
    """The articles in each backlog."""
    counts = (f"(SELECT count(DISTINCT article_id) FROM {backlog})" for backlog in BACKLOGS)
    cursor.execute(f"SELECT {', '.join(counts)}")
    return dict(zip(BACKLOGS, one_row(cursor), strict=True))


def chosen(filters: Filters) -> str:
    """A condition on `events`, whose parameters are the filters' fields."""
    return " AND ".join(_CONDITIONS[name] for name in filters.given) or "true"


def _source(layout: Layout, filters: Filters) -> str:
    return layout.source.format(chosen=chosen(filters))


def _columns(cursor: Cursor, relation: str, names: str | None) -> tuple[Column, ...]:
    cursor.execute(
        """SELECT attname, base.typname, coalesce(col_description(attrelid, attnum), '')
           FROM pg_attribute JOIN pg_type AS declared ON declared.oid = atttypid
           JOIN pg_type AS base ON base.oid = coalesce(nullif(declared.typbasetype, 0), atttypid)
           WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum""",
        [relation],
    )
    found = {name: (type_name, comment) for name, type_name, comment in cursor}
    return tuple(
        Column(name, _TYPES[found[name][0]], found[name][1])
        for name in (names.split() if names else found)
    )


def _rows(cursor: Cursor, name: str, query: str, filters: Filters) -> Iterator[Row]:
    # Not closed here: the transaction's end does that, even if the rows are abandoned.
    on_server = cursor.connection.cursor(f"export_{name}")
    on_server.execute(query, asdict(filters))
    while rows := on_server.fetchmany(ROWS_PER_FETCH):
        yield from rows
