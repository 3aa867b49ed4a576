"""The stored articles that wait for a sentence model which has become the current one."""

from protestwire.store.database import Cursor
from protestwire.store.ingest.articles import wait_for_other_merges
from protestwire.store.runs import stopped
from protestwire.store.runs.runs import Run

_LAST = "(SELECT max(promotion_id) FROM model_promotions WHERE task = 'sentences')"


def queue(cursor: Cursor, version: str) -> int:
    """Calls off unfinished switches to other models. Returns how many articles it has added."""
    wait_for_other_merges(cursor)
    if not stopped.is_backfill_at_work(cursor):
        cursor.execute(
            """WITH locked AS MATERIALIZED (
                   SELECT article_id FROM articles JOIN backlog USING (article_id)
                   WHERE backfill_model <> %s AND stage <> 'split'
                     AND articles.classified_by IS NOT NULL
                   ORDER BY 1 FOR NO KEY UPDATE OF articles)
               DELETE FROM backlog USING locked WHERE backlog.article_id = locked.article_id""",
            [version],
        )
    cursor.execute(
        """INSERT INTO backlog (article_id, stage, characters, backfill_model)
           SELECT article_id, 'classify', octet_length(text), %(version)s FROM articles
           WHERE classified_by <> %(version)s
           ON CONFLICT DO NOTHING""",
        {"version": version},
    )
    return cursor.rowcount


def is_awaited(cursor: Cursor) -> bool:
    """Whether the next run with the current model is to take up all stored articles."""
    cursor.execute(f"SELECT FROM model_promotions WHERE promotion_id = {_LAST} AND awaits_run")
    return bool(cursor.rowcount)


def set_awaited(cursor: Cursor, is_awaited: bool) -> None:
    cursor.execute(
        f"""UPDATE model_promotions SET awaits_run = promotion_id = {_LAST} AND %s
            WHERE awaits_run OR promotion_id = {_LAST}""",
        [is_awaited],
    )


def tasks_decided_during(cursor: Cursor, run: Run) -> list[str]:
    """Those whose current model has changed since the run began."""
    cursor.execute(
        """SELECT DISTINCT task FROM model_promotions, runs
           WHERE run_id = %s AND decided_at > started_at""",
        [run.run_id],
    )
    return [task for (task,) in cursor]
