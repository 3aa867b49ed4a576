"""Which model is current: a history of promotions, which rollbacks undo from the end."""

from dataclasses import dataclass
from datetime import datetime

from protestwire.store.database import Cursor, one_row


@dataclass(frozen=True)
class Promotion:
    promotion_id: int
    name: str
    version: str
    task: str


@dataclass(frozen=True)
class Decision:
    name: str
    version: str
    is_rollback: bool
    reason: str | None
    decided_by: str
    decided_at: datetime


def lock(cursor: Cursor) -> None:
    """Until the transaction ends, nobody else promotes, rolls back or removes a model."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire promotion'))")


def standing(cursor: Cursor) -> list[Promotion]:
    """The latest first. Each task's first is in force, and rollbacks return to its others."""
    cursor.execute(
        "SELECT promotion_id, name, version, task FROM standing_promotions ORDER BY 1 DESC"
    )
    return [Promotion(*row) for row in cursor]


def last_decision(cursor: Cursor, task: str) -> int:
    """A number that every promotion and rollback for the task changes."""
    cursor.execute(
        "SELECT coalesce(max(promotion_id), 0) FROM model_promotions WHERE task = %s", [task]
    )
    return int(one_row(cursor)[0])


def add(
    cursor: Cursor,
    task: str,
    name: str,
    version: str,
    by: str,
    reason: str | None,
    undoes: int | None = None,
) -> None:
    cursor.execute(
        """INSERT INTO model_promotions (task, name, version, decided_by, reason, undoes)
           VALUES (%s, %s, %s, %s, %s, %s)""",
        [task, name, version, by, reason, undoes],
    )


def history(cursor: Cursor) -> list[Decision]:
    cursor.execute(
        """SELECT name, version, undoes IS NOT NULL, reason, decided_by, decided_at
           FROM model_promotions ORDER BY promotion_id"""
    )
    return [Decision(*row) for row in cursor]
