"""Articles whose events are not settled. Triggers on `articles` add them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from protestwire.store.database import Cursor, one_row

Stage = Literal["extract", "merge"]


def next_batch(
    cursor: Cursor, stage: Stage, start: str, last: str | None, limit: int, with_backfills: bool
) -> list[str]:
    cursor.execute(
        """SELECT DISTINCT article_id FROM event_backlog
           WHERE stage = %(stage)s AND article_id >= %(start)s
             AND (%(last)s::text IS NULL OR article_id <= %(last)s) AND (%(all)s OR NOT is_backfill)
           ORDER BY 1 LIMIT %(limit)s""",
        {"stage": stage, "start": start, "last": last, "all": with_backfills, "limit": limit},
    )
    return [article_id for (article_id,) in cursor]


def take(cursor: Cursor, stage: Stage, article_ids: Sequence[str]) -> dict[str, bool]:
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
           SELECT article_id FROM articles WHERE is_event_article"""
    )


def add_pinned(cursor: Cursor, article_ids: Sequence[str]) -> None:
    """Those with corrections, which the triggers miss unless they are event articles."""
    cursor.execute(
        """INSERT INTO event_backlog (article_id, is_backfill)
           SELECT DISTINCT article_id, backfill_model IS NOT NULL
           FROM pinned_reports LEFT JOIN backlog USING (article_id) WHERE article_id = ANY(%s)""",
        [list(article_ids)],
    )


def waiting(cursor: Cursor) -> int:
    cursor.execute("SELECT count(DISTINCT article_id) FROM event_backlog WHERE error IS NULL")
    return int(one_row(cursor)[0])
