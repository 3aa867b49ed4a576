"""Reading tables for export, from one snapshot and in pieces."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from protestwire.schema.filters import SCOPE, Filters, with_scope
from protestwire.schema.tables import Cells, Column, ColumnType, Table
from protestwire.store.database import Cursor, Database, one_row
from protestwire.store.study.columns import expressions
from protestwire.store.views.event_filters import chosen, parameters
from protestwire.store.views.export_layouts import ACLED, Layout

ROWS_PER_FETCH = 5_000
BACKLOGS = ("backlog", "reprint_backlog", "event_backlog")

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
    columns = columns_of(cursor, layout.view, layout.columns)
    if layout.allowed:
        columns = tuple(column for column in columns if column.name in layout.allowed)
    for relation, names in layout.joined.items():
        columns += columns_of(cursor, relation, names)
    cursor.execute("SELECT obj_description(%s::regclass, 'pg_class')", [layout.view])
    meaning = layout.meaning or one_row(cursor)[0]
    selected = [f'"{column.name}"' for column in columns]
    for variable in filters.variables if layout.has_variables else ():
        columns += variable.columns
        selected += [expressions(variable)[column.name] for column in variable.columns]
    query = f"SELECT {', '.join(selected)} FROM {_source(layout, filters)} ORDER BY {layout.order}"
    rows = streamed(cursor, layout.name, query, parameters(filters))
    if filters.scope and layout is not ACLED:
        columns, rows = (*columns, SCOPE), with_scope(rows, filters.scope)
    return Table(layout.name, meaning, columns, size(cursor, layout, filters), rows)


def size(cursor: Cursor, layout: Layout, filters: Filters) -> int:
    cursor.execute(f"SELECT count(*) FROM {_source(layout, filters)}", parameters(filters))
    return int(one_row(cursor)[0])


def unsettled(cursor: Cursor) -> dict[str, int]:
    """The articles in each backlog."""
    counts = (f"(SELECT count(DISTINCT article_id) FROM {backlog})" for backlog in BACKLOGS)
    cursor.execute(f"SELECT {', '.join(counts)}")
    return dict(zip(BACKLOGS, one_row(cursor), strict=True))


def columns_of(cursor: Cursor, relation: str, names: str | None = None) -> tuple[Column, ...]:
    """All or the named ones, with their comments as meanings."""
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


def _source(layout: Layout, filters: Filters) -> str:
    return layout.source.format(chosen=chosen(filters))


def streamed(
    cursor: Cursor, name: str, query: str, values: Mapping[str, object]
) -> Iterator[Cells]:
    # Not closed here: the transaction's end does that, even if the rows are abandoned.
    on_server = cursor.connection.cursor(f"export_{name}")
    on_server.execute(query, values)
    while rows := on_server.fetchmany(ROWS_PER_FETCH):
        yield from rows
