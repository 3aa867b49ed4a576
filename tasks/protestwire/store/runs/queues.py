"""Which run an article waits for. Backfills have a queue for each model; other runs share one."""

from collections.abc import Sequence

from protestwire.schema.dates import Period
from protestwire.store.database import Cursor
from protestwire.store.ingest.articles import wait_for_other_merges
from protestwire.store.runs.runs import Run

# A table of its own, with statistics: as a subquery it can be read again for every article.
_FIND_REACH = """
CREATE TEMPORARY TABLE reached_files ON COMMIT DROP AS
SELECT file_id
FROM run_files JOIN seen_files USING (file), unnest(checksums) AS held JOIN files ON checksum = held
-- An inbox may be what a backfill is at work on, so only tonight's files count there.
WHERE run_files.run_id = %(run)s AND member = 0
  AND (outcome <> 'unchanged' OR %(kind)s <> 'inbox')
UNION
-- What its paths held in the past.
SELECT file_id FROM files, runs, unnest(paths) AS path
WHERE runs.run_id = %(run)s AND %(kind)s = 'backfill' AND starts_with(file || '/', path || '/');
ANALYZE reached_files;

CREATE TEMPORARY TABLE reach ON COMMIT DROP AS
SELECT DISTINCT article_id FROM records JOIN reached_files USING (file_id);
ANALYZE reach"""
_IS_IN_PERIOD = "(%(first)s IS NULL OR published_on BETWEEN %(first)s AND %(last)s)"
_HAS_OTHER_MODEL = """classified_by IS DISTINCT FROM
    CASE WHEN language = ANY(%(languages)s::text[]) THEN %(model)s END"""
_MOVE = """backfill_model = %(queue)s,
           stage = CASE stage WHEN 'load' THEN 'classify' ELSE stage END"""
_LACKS_SCORE = "classified_by IS NOT NULL AND event_score IS NULL"
_WAS_SCREENED = """NOT %(screen)s AND EXISTS (
    SELECT FROM predictions
    WHERE article_id = articles.article_id AND model = classified_by AND is_screened_out)"""


def take_over(cursor: Cursor, run: Run) -> None:
    """Move the articles of the run's files to its queue: they are loaded when it succeeds.

    Only a backfill overrules the model that another backfill has chosen.
    """
    is_elsewhere = "backfill_model IS DISTINCT FROM %(queue)s"
    may_move = f"{is_elsewhere} AND (%(kind)s = 'backfill' OR backfill_model = %(model)s)"
    cursor.execute(f"SELECT FROM backlog WHERE {may_move} LIMIT 1", _names(run))
    if cursor.rowcount:
        _update(
            cursor,
            run,
            f"{_in_reach(cursor, run)} JOIN backlog USING (article_id) "
            f"WHERE {may_move} AND {_IS_IN_PERIOD}",
            _MOVE,
        )


def take_up_stopped(cursor: Cursor, run: Run) -> None:
    """Move what backfills left to the run's queue, except a switch to another model."""
    is_left = """backfill_model IS NOT NULL
                 AND (backfill_model = %(model)s OR articles.classified_by IS NULL)"""
    _update(cursor, run, f"articles JOIN backlog USING (article_id) WHERE {is_left}", _MOVE)
    cursor.execute(
        """UPDATE event_backlog SET is_backfill = false WHERE ctid = ANY(ARRAY(
               SELECT ctid FROM event_backlog WHERE is_backfill FOR UPDATE SKIP LOCKED))"""
    )


def bring_back_set_aside(cursor: Cursor, run: Run) -> None:
    """Those of a backfill with another model go back to waiting for that."""
    _update(
        cursor,
        run,
        "articles JOIN backlog USING (article_id) WHERE error IS NOT NULL",
        """attempts = 0, backfill_model = nullif(backfill_model, %(model)s),
           error = CASE WHEN coalesce(backfill_model, %(model)s) = %(model)s THEN error END""",
    )


def add_to_reclassify(
    cursor: Cursor, run: Run, languages: Sequence[str], *, screen: bool = True
) -> None:
    """Queue the articles that the run's model would treat otherwise than they have been."""
    in_reach = _in_reach(cursor, run)
    wait_for_other_merges(cursor)
    cursor.execute(
        f"""INSERT INTO backlog (article_id, stage, characters, backfill_model)
            SELECT article_id, 'classify', octet_length(text), %(queue)s FROM {in_reach}
            WHERE {_IS_IN_PERIOD} AND ({_HAS_OTHER_MODEL} OR {_LACKS_SCORE} OR {_WAS_SCREENED})
              AND NOT EXISTS (SELECT FROM backlog WHERE article_id = articles.article_id)
            ON CONFLICT DO NOTHING""",
        _names(run) | {"languages": list(languages), "screen": screen},
    )


def _in_reach(cursor: Cursor, run: Run) -> str:
    """What to select from for the articles that the run answers for."""
    if run.job.reclassifies == "all":
        return "articles"
    cursor.execute(_FIND_REACH, _names(run))
    return "articles JOIN reach USING (article_id)"


def _update(cursor: Cursor, run: Run, rows: str, changes: str) -> None:
    wait_for_other_merges(cursor)
    cursor.execute(
        f"""WITH locked AS MATERIALIZED (
                SELECT article_id FROM {rows} ORDER BY 1 FOR NO KEY UPDATE OF articles)
            UPDATE backlog SET {changes}
            FROM locked WHERE backlog.article_id = locked.article_id""",
        _names(run),
    )


def _names(run: Run) -> dict[str, object]:
    period = run.job.period or Period()
    return {
        "run": run.run_id,
        "kind": run.job.kind,
        "model": run.model,
        "queue": run.backfill_model,
        "first": run.job.period and period.first,
        "last": period.last,
    }
