"""Applies sql/migrations with yoyo."""

import glob
from contextlib import nullcontext
from pathlib import Path

from psycopg2.extensions import connection as Connection

from protestwire import settings
from protestwire.errors import ProtestwireError

APPLIED_TABLE = "_protestwire_migrations"


def migrate(connection: Connection) -> None:
    folder = settings.shipped("sql") / "migrations"
    known = {path.stem for path in folder.glob("*.sql")}
    applied = _applied(connection)
    if applied - known:
        raise ProtestwireError("A newer protestwire has used this database. Upgrade this one.")
    if known - applied:
        _require_right_to_create(connection)
        _apply(connection, folder)


def _applied(connection: Connection) -> set[str]:
    with connection, connection.cursor() as cursor:
        cursor.execute("SELECT 1 WHERE to_regclass(%s) IS NOT NULL", [APPLIED_TABLE])
        if not cursor.rowcount:
            return set()
        cursor.execute(f"SELECT migration_id FROM {APPLIED_TABLE}")
        return {migration_id for (migration_id,) in cursor}


def _require_right_to_create(connection: Connection) -> None:
    with connection, connection.cursor() as cursor:
        cursor.execute("SELECT 1 WHERE has_schema_privilege(current_schema(), 'CREATE')")
        if not cursor.rowcount:
            raise ProtestwireError(
                f"The role {connection.info.user} may not create tables in the database "
                f"{connection.info.dbname}. Connect as the database's owner."
            )


def _apply(connection: Connection, folder: Path) -> None:
    import yoyo
    from yoyo.backends import PostgresqlBackend
    from yoyo.connections import parse_uri

    class OnOneConnection(PostgresqlBackend):  # type: ignore[misc]
        """yoyo would commit a migration apart from its record, and a kill could split the two."""

        def connect(self, dburi: object) -> Connection:
            return connection

        def copy(self) -> object:
            return nullcontext(self)

    connection.autocommit = True
    backend = OnOneConnection(parse_uri("postgresql://"), APPLIED_TABLE)
    # yoyo's own lock is a row, which outlives a killed process. This one does not.
    backend.execute("SELECT pg_advisory_lock(hashtext('protestwire migrations'))")
    backend.init_database()
    backend.break_lock()
    pending = backend.to_apply(yoyo.read_migrations(glob.escape(str(folder))))
    with backend.transaction():
        backend.apply_migrations(pending)
    backend.execute("SELECT pg_advisory_unlock_all()")
    connection.autocommit = False
