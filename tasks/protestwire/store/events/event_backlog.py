"""Articles whose events are not settled. Triggers on `articles` add them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from protestwire.store.database import Cursor, one_row

EventStage = Literal["extract", "merge"]

_WAITING = """SELECT DISTINCT article_id FROM event_backlog
              WHERE stage = %s AND article_id >= %s AND article_id <= coalesce(%s, article_id)
                AND (%s OR NOT is_backfill)"""


def next_batch(
    cursor: Cursor,
    stage: EventStage,
    start: str,
    last: str | None,
    limit: int,
    with_backfills: bool,
) -> list[str]:
    cursor.execute(f"{_WAITING} ORDER BY 1 LIMIT %s", [stage, start, last, with_backfills, limit])
    return [article_id for (article_id,) in cursor]


def size(
    cursor: Cursor, stage: EventStage, start: str, last: str | None, with_backfills: bool
) -> int:
    cursor.execute(f"SELECT count(*) FROM ({_WAITING}) AS _", [stage, start, last, with_backfills])
    return int(one_row(cursor)[0])


def every_nth(cursor: Cursor, step: int, with_backfills: bool) -> list[str]:
    """Of the ids that wait for the coder, in order."""
    cursor.execute(
        f"""SELECT article_id
            FROM (SELECT article_id, row_number() OVER (ORDER BY article_id) AS number
                  FROM ({_WAITING}) AS waiting) AS numbered
            WHERE number %% %s = 0 ORDER BY 1""",
        ["extract", "", None, with_backfills, step],
    )
    return [article_id for (article_id,) in cursor]


def take(cursor: Cursor, stage: EventStage, article_ids: Sequence[str]) -> dict[str, bool]:
    """Those that nobody else has taken meanwhile, and whether only a backfill queued each."""
    cursor.execute(
        """WITH taken AS (DELETE FROM event_backlog WHERE stage = %s AND article_id = ANY(%s)
                          RETURNING article_id, is_backfill)
           SELECT article_id, bool_and(is_backfill) FROM taken GROUP BY 1 ORDER BY 1""",
        [stage, list(article_ids)],
    )
    return dict(cursor.fetchall())


def pass_on(cursor: Cursor, taken: Mapping[str, bool], errors: Mapping[str, str]) -> None:
    """To merging, or back with their errors."""
    cursor.execute(
        """INSERT INTO event_backlog (article_id, stage, is_backfill, error)
           SELECT id, CASE WHEN error IS NULL THEN 'merge' ELSE 'extract' END, is_backfill, error
           FROM unnest(%s::text[], %s::boolean[], %s::text[]) AS done (id, is_backfill, error)""",
        [list(taken), list(taken.values()), [errors.get(key) for key in taken]],
    )


def add_all(cursor: Cursor) -> None:
    cursor.execute(
        """INSERT INTO event_backlog (article_id)
           SELECT article_id FROM loaded_predictions
           UNION SELECT article_id FROM event_reports WHERE NOT is_withdrawn"""
    )


def add(cursor: Cursor, article_ids: Sequence[str]) -> None:
    """Those that have or had anything to code."""
    cursor.execute("SELECT queue_for_coder(id) FROM unnest(%s::text[]) AS id", [list(article_ids)])


def add_pinned(cursor: Cursor, article_ids: Sequence[str]) -> None:
    """Those with corrections, which the triggers miss unless they have an event sentence."""
    cursor.execute(
        """INSERT INTO event_backlog (article_id, is_backfill)
           SELECT DISTINCT article_id, backfill_model IS NOT NULL
           FROM pinned_reports LEFT JOIN backlog USING (article_id) WHERE article_id = ANY(%s)""",
        [list(article_ids)],
    )


def waiting(cursor: Cursor) -> dict[EventStage, int]:
    """The articles that wait for each stage, without those on which the coder fails."""
    cursor.execute(
        """SELECT stage, count(DISTINCT article_id) FROM event_backlog WHERE error IS NULL
           GROUP BY 1 ORDER BY 1"""
    )
    return dict(cursor.fetchall())
