"""Connecting, transactions and COPY."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psycopg2
from psycopg2 import sql
from psycopg2.extensions import connection as Connection
from psycopg2.extensions import cursor as Cursor
from psycopg2.extensions import parse_dsn

from protestwire.errors import ProtestwireError, TransientError, first_line
from protestwire.settings import Settings
from protestwire.store import embedded
from protestwire.store.migrations import migrate

__all__ = [
    "Cursor",
    "Database",
    "NamedRow",
    "connected",
    "connected_again",
    "copy_rows",
    "database_of",
    "is_outage",
    "limit_waiting",
    "one_row",
    "open_database",
    "open_database_if_any",
    "records",
    "scratch_database",
    "server_url",
]

CHARACTERS_PER_COPY = 8_000_000

NamedRow = dict[str, Any]


@dataclass(frozen=True)
class Database:
    parameters: dict[str, str] = field(repr=False)
    connection: Connection
    settings: Settings

    @contextmanager
    def transaction(self) -> Iterator[Cursor]:
        with self.connection, self.connection.cursor(cursor_factory=_OwnCursor) as cursor:
            cursor.database = self
            yield cursor

    def for_another_thread(self) -> AbstractContextManager["Database"]:
        return connected_again(self.parameters, self.settings)


@contextmanager
def connected_again(parameters: dict[str, str], settings: Settings) -> Iterator[Database]:
    """To one that is open, perhaps in another process."""
    with closing(_connect(parameters, settings)) as connection:
        yield Database(parameters, connection, settings)


class _OwnCursor(Cursor):
    database: Database


def database_of(cursor: Cursor) -> Database:
    """That of the `transaction` which gave the cursor."""
    assert isinstance(cursor, _OwnCursor)
    return cursor.database


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    """The user's server or else the embedded one, with its schema up to date."""
    with server_url(settings) as url, connected(url, settings) as database:
        yield database


def server_url(settings: Settings) -> AbstractContextManager[str]:
    """The embedded server runs for as long as the context lasts."""
    url = settings.database_url
    return nullcontext(url) if url else embedded.running(settings)


@contextmanager
def connected(url: str, settings: Settings) -> Iterator[Database]:
    """To a server that is running."""
    parameters = _parameters(url, settings.seconds_to_connect)
    with closing(_connect(parameters, settings)) as connection:
        try:
            migrate(connection)
            yield Database(parameters, connection, settings)
        except psycopg2.Error as error:
            if is_outage(connection, error):
                cause = "the connection was lost" if connection.closed else first_line(error)
                raise TransientError(
                    f"The database failed ({cause}). Check the server and run again: "
                    "finished work is kept."
                ) from error
            raise ProtestwireError(f"The database refused: {first_line(error)}") from error


@contextmanager
def open_database_if_any(settings: Settings) -> Iterator[Database | None]:
    """For commands that can do without: it creates no embedded database."""
    if settings.database_url or embedded.exists(settings):
        with open_database(settings) as database:
            yield database
    else:
        yield None


@contextmanager
def scratch_database(settings: Settings) -> Iterator[Database]:
    """An empty embedded one, in a home of its own that is then thrown away."""
    with (
        tempfile.TemporaryDirectory() as home,
        open_database(replace(settings, home=Path(home), database_url=None)) as database,
    ):
        yield database


def is_outage(connection: Connection, error: BaseException) -> bool:
    """Whether the server is at fault, and not the statement or its data."""
    is_too_large = isinstance(error, psycopg2.errors.ProgramLimitExceeded)
    is_operational = isinstance(error, psycopg2.OperationalError) and not is_too_large
    return bool(connection.closed) or is_operational


def _parameters(url: str, timeout: str) -> dict[str, str]:
    try:
        given = parse_dsn(url.replace("postgresql+psycopg2://", "postgresql://"))
    except psycopg2.ProgrammingError:
        # The library's message would repeat the password.
        raise ProtestwireError(
            "PROTESTWIRE_DATABASE_URL is not valid. Write postgresql://USER:PASSWORD@HOST/DATABASE."
        ) from None
    return {"connect_timeout": timeout, **given, "client_encoding": "UTF8"}


def _connect(parameters: dict[str, str], settings: Settings) -> Connection:
    try:
        connection = psycopg2.connect(psycopg2.extensions.make_dsn(**parameters))
    except psycopg2.OperationalError as error:
        advice = (
            "Check the server and PROTESTWIRE_DATABASE_URL, or unset that to use the embedded one."
            if settings.database_url
            else f"See {settings.home}/postgresql/server.log."
        )
        raise TransientError(f"Cannot reach PostgreSQL ({first_line(error)}). {advice}") from error
    if connection.info.parameter_status("server_encoding") != "UTF8":
        connection.close()
        raise ProtestwireError(
            "The database must be in UTF-8. Create one with `createdb -E UTF8 -T template0`."
        )
    return connection


def limit_waiting(cursor: Cursor, seconds: int) -> None:
    """For this transaction, how long to wait for another's lock."""
    cursor.execute("SET LOCAL lock_timeout = %s", [1000 * seconds])


def one_row(cursor: Cursor) -> tuple[Any, ...]:
    (row,) = cursor.fetchall()
    return row


def records(cursor: Cursor) -> list[NamedRow]:
    """The rows, by column name."""
    names = [column.name for column in cursor.description or ()]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def copy_rows(
    cursor: Cursor, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """COPY in pieces, so that memory stays flat however many rows there are."""
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(
        sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
    )
    remaining = iter(rows)
    while True:
        buffer = io.StringIO()
        for row in remaining:
            buffer.write("\t".join(map(_copy_cell, row)) + "\n")
            if buffer.tell() > CHARACTERS_PER_COPY:
                break
        if not buffer.tell():
            return
        buffer.seek(0)
        cursor.copy_expert(statement, buffer)


def _copy_cell(cell: object) -> str:
    if cell is None:
        return r"\N"
    # Many times faster than str.translate.
    text = str(cell).replace("\\", r"\\")
    return text.replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")
