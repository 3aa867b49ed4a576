"""The labels that each retraining used."""

from collections.abc import Iterator
from contextlib import contextmanager

from protestwire.errors import TransientError
from protestwire.store.database import Cursor, Database, one_row

_LOCK = "hashtext('protestwire retraining ' || %s)"


@contextmanager
def alone(database: Database, task: str) -> Iterator[None]:
    """The server releases the lock when its holder dies."""
    with database.transaction() as cursor:
        cursor.execute(f"SELECT pg_try_advisory_lock({_LOCK})", [task])
        if not one_row(cursor)[0]:
            raise TransientError("Another retraining is under way. Try again when it has ended.")
    try:
        yield
    finally:
        if not database.connection.closed:
            with database.transaction() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock({_LOCK})", [task])


def add(cursor: Cursor, task: str, version: str, spec: str, labels_fingerprint: str) -> None:
    cursor.execute(
        """INSERT INTO model_retrainings (task, version, spec, labels_fingerprint)
           VALUES (%s, %s, %s, %s)""",
        [task, version, spec, labels_fingerprint],
    )


def next_number(cursor: Cursor, task: str) -> int:
    cursor.execute("SELECT count(*) + 1 FROM model_retrainings WHERE task = %s", [task])
    return int(one_row(cursor)[0])


def latest(cursor: Cursor, spec: str) -> tuple[str, str] | None:
    """Version and labels' fingerprint of the last with that spec."""
    cursor.execute(
        """SELECT version, labels_fingerprint FROM model_retrainings WHERE spec = %s
           ORDER BY retraining_id DESC LIMIT 1""",
        [spec],
    )
    return next(((version, fingerprint) for version, fingerprint in cursor), None)
