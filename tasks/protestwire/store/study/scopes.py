"""Saved scopes."""

import json
from collections.abc import Mapping
from datetime import date

from protestwire.store.database import Cursor, NamedRow, records


def lock(cursor: Cursor) -> None:
    cursor.execute("LOCK scopes IN EXCLUSIVE MODE")


def saved(cursor: Cursor) -> dict[str, NamedRow]:
    cursor.execute("SELECT * FROM scopes ORDER BY scope")
    return {row["scope"]: row for row in records(cursor)}


def save(cursor: Cursor, name: str, given: Mapping[str, object], by: str) -> None:
    cursor.execute(
        """INSERT INTO scopes (scope, filters, saved_by) VALUES (%s, %s, %s)
           ON CONFLICT (scope) DO UPDATE SET (filters, saved_by, saved_at)
               = (excluded.filters, excluded.saved_by, excluded.saved_at)""",
        [name, json.dumps(given, default=date.isoformat), by],
    )


def use(cursor: Cursor, name: str | None) -> None:
    cursor.execute(
        "UPDATE scopes SET is_in_use = false; UPDATE scopes SET is_in_use = true WHERE scope = %s",
        [name],
    )


def remove(cursor: Cursor, name: str) -> None:
    cursor.execute("DELETE FROM scopes WHERE scope = %s", [name])
