"""Texts whose events users coded themselves, and the articles whose events they checked."""

from collections.abc import Iterator, Mapping

from psycopg2.extras import Json, execute_values

from protestwire.store.database import Cursor, NamedRow


def lock(cursor: Cursor) -> None:
    """Other writers wait until the transaction ends. Readers do not."""
    cursor.execute("LOCK TABLE coded_texts IN EXCLUSIVE MODE")


def of_origin(cursor: Cursor, origin: str) -> dict[int, NamedRow]:
    cursor.execute("SELECT text_key, record FROM coded_texts WHERE origin = %s", [origin])
    return dict(cursor.fetchall())


def put(cursor: Cursor, origin: str, records: Mapping[int, NamedRow], by: str) -> None:
    execute_values(
        cursor,
        """INSERT INTO coded_texts (origin, text_key, split, record, imported_by) VALUES %s
           ON CONFLICT (origin, text_key) DO UPDATE SET (split, record, imported_by, imported_at)
               = (excluded.split, excluded.record, excluded.imported_by, excluded.imported_at)""",
        [(origin, key, record["split"], Json(record), by) for key, record in records.items()],
    )


def remove(cursor: Cursor, origin: str, keeping: list[int]) -> int:
    cursor.execute(
        "DELETE FROM coded_texts WHERE origin = %s AND text_key <> ALL(%s::bigint[])",
        [origin, keeping],
    )
    return cursor.rowcount


def latest(cursor: Cursor) -> Iterator[NamedRow]:
    """The record of each text's latest coding."""
    cursor.execute(
        "SELECT DISTINCT ON (text_key) record FROM coded_texts ORDER BY text_key, imported_at DESC"
    )
    return (record for (record,) in cursor.fetchall())


def counts(cursor: Cursor) -> list[tuple[object, ...]]:
    """Origin, split, texts and events."""
    cursor.execute(
        """SELECT origin, split, count(*), sum(jsonb_array_length(record->'events'))
           FROM coded_texts GROUP BY 1, 2 ORDER BY 1, 2"""
    )
    return cursor.fetchall()


def checked_articles(cursor: Cursor) -> list[str]:
    """Those with a report that a person saw, in a check that stands."""
    cursor.execute(
        """SELECT DISTINCT article_id FROM pinned_reports JOIN event_checks USING (check_id)
           WHERE replaced_by IS NULL AND NOT is_inherited ORDER BY 1"""
    )
    return [article_id for (article_id,) in cursor]
