"""A user's own query."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import psycopg2
from psycopg2 import extensions
from psycopg2.extensions import BOOLEAN, new_type, register_type, string_types

from protestwire.errors import ProtestwireError, first_line
from protestwire.schema.tables import Cells
from protestwire.store.database import Cursor, Database

Parameters = Sequence[object] | Mapping[str, object] | None

_SPELT: dict[object, str] = {"t": "true", "f": "false"}
_TYPES = {
    oid: name
    for name, casters in {
        "text": [psycopg2.STRING],
        "integer": [extensions.INTEGER, extensions.LONGINTEGER],
        "number": [extensions.FLOAT, extensions.DECIMAL],
        "boolean": [BOOLEAN],
        "date": [extensions.PYDATE],
        "time": [extensions.PYDATETIME],
        "zoned time": [extensions.PYDATETIMETZ],
        "duration": [extensions.PYINTERVAL],
    }.items()
    for caster in casters
    for oid in caster.values
}


def printed_answer(
    database: Database, query: str, *, write: bool
) -> tuple[list[str], Iterable[Cells]]:
    """Column names and rows, with values as PostgreSQL prints them."""
    cursor = database.connection.cursor()
    register_type(new_type(tuple(string_types), "AS_PRINTED", lambda value, _: value), cursor)
    # Spelt out, since R, pandas and spreadsheets don't know "t" and "f".
    register_type(new_type(BOOLEAN.values, "SPELT", lambda value, _: _SPELT.get(value)), cursor)
    _execute(cursor, query, None, write)
    if cursor.description is None:
        return [], ()
    return [column.name for column in cursor.description], cursor


def typed_answer(
    database: Database, query: str, parameters: Parameters, *, write: bool
) -> tuple[list[tuple[str, str]], list[Cells]]:
    """Each column's name and type, and the rows."""
    cursor = database.connection.cursor()
    try:
        _execute(cursor, query, parameters, write)
        rows = cursor.fetchall() if cursor.description else []
    except (LookupError, TypeError, ValueError) as error:
        raise ProtestwireError(
            f"The query and its parameters do not fit, or Python cannot hold a value: {error}."
        ) from error
    described = cursor.description or ()
    return [(column.name, _TYPES.get(column.type_code, "other")) for column in described], rows


def _execute(cursor: Cursor, query: str, parameters: Parameters, write: bool) -> None:
    # Without a surrounding transaction, so that VACUUM and the like work.
    cursor.connection.autocommit = True
    cursor.execute("SET default_transaction_read_only = %s", [not write])
    # In a thread, or Ctrl-C would be heard only once the server had answered.
    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(cursor.execute, query, parameters).result()
        except KeyboardInterrupt:
            cursor.connection.cancel()
            raise
        except psycopg2.errors.ReadOnlySqlTransaction as error:
            raise ProtestwireError(
                "This query changes the database. Add --write to allow it."
            ) from error
        except psycopg2.Error as error:
            hint = f" {error.diag.message_hint}" if error.diag.message_hint else ""
            raise ProtestwireError(f"The query failed: {first_line(error)}.{hint}") from error
