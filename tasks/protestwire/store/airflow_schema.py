"""Airflow keeps its tables in the same database, in a schema of their own."""

from protestwire.store.database import Cursor

NAME = "protestwire_airflow"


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
