"""Airflow keeps its tables in the same database, in a schema of their own."""

import json
from contextlib import closing

import psycopg2

from protestwire.errors import ProtestwireError, first_line
from protestwire.store.database import Cursor, Database, one_row

NAME = "protestwire_airflow"


def parameters(database: Database) -> dict[str, str]:
    """Those of Airflow's connections."""
    options = f"{database.parameters.get('options', '')} -csearch_path={NAME}"
    return {**database.parameters, "options": options.strip()}


def require_reachable(database: Database) -> None:
    """A pooler refuses the choice of a schema, or drops it and puts Airflow's tables in ours."""
    dsn = psycopg2.extensions.make_dsn(**parameters(database))
    try:
        with closing(psycopg2.connect(dsn)) as connection, connection.cursor() as cursor:
            cursor.execute("SHOW search_path")
            if one_row(cursor) == (NAME,):
                return
        cause = "the server ignores search_path"
    except psycopg2.OperationalError as error:
        cause = first_line(error)
    raise ProtestwireError(
        f"Airflow cannot connect to its schema ({cause}). Point PROTESTWIRE_DATABASE_URL at "
        "PostgreSQL itself, and not at a pooler such as PgBouncer."
    )


def ensure(cursor: Cursor) -> str | None:
    """Create the schema if need be. Returns the Airflow version that its tables are for."""
    cursor.execute(
        "SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace WHERE nspname = %s", [NAME]
    )
    if found := cursor.fetchone():
        return found[0] and str(found[0])
    cursor.execute(f"CREATE SCHEMA {NAME}")
    return None


def mark(cursor: Cursor, airflow_version: str) -> None:
    cursor.execute(f"COMMENT ON SCHEMA {NAME} IS %s", [airflow_version])


def rename_path(cursor: Cursor, run_name: str, old: str, new: str) -> None:
    """Airflow keeps what was typed into its form, with the run and in its audit log."""
    cursor.execute("SELECT WHERE to_regclass(%s) IS NOT NULL", [f"{NAME}.dag_run"])
    if not cursor.rowcount:
        return
    for is_ascii in (False, True):
        found, name = (json.dumps(path, ensure_ascii=is_ascii)[1:-1] for path in (old, new))
        cursor.execute(
            f"""UPDATE {NAME}.dag_run SET conf = replace(conf::text, %(old)s, %(new)s)::jsonb
                WHERE %(run)s IN (run_id, dag_id || '/' || run_id)
                  AND strpos(conf::text, %(old)s) > 0;
                UPDATE {NAME}.log SET extra = replace(extra, %(old)s, %(new)s)
                WHERE strpos(extra, %(old)s) > 0""",
            {"run": run_name, "old": found, "new": name},
        )


def has_ended(cursor: Cursor, run_name: str) -> bool:
    """A run that is marked as failed in the UI never gets to say so in `runs`."""
    cursor.execute("SELECT WHERE to_regclass(%s) IS NOT NULL", [f"{NAME}.dag_run"])
    if cursor.rowcount:
        cursor.execute(
            f"""SELECT FROM {NAME}.dag_run
                WHERE %s IN (run_id, dag_id || '/' || run_id) AND state IN ('success', 'failed')""",
            [run_name],
        )
    return cursor.rowcount > 0
