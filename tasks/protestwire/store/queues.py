"""Which run an article waits for. Backfills have a queue for each model; other runs share one."""

from collections.abc import Sequence

from protestwire.readers.periods import Period
from protestwire.store.articles import wait_for_other_merges
from protestwire.store.database import Cursor
from protestwire.store.runs import Run

# An inbox may be what a backfill is at work on, so only tonight's files count there.
_OF_ITS_FILES = """article_id IN (
    SELECT records.article_id
    FROM run_files JOIN seen_files USING (file) JOIN files ON checksum = ANY(checksums)
    JOIN records USING (file_id)
    WHERE run_files.run_id = %(run)s AND member = 0
      AND (outcome <> 'unchanged' OR %(kind)s <> 'inbox'))"""
_IN_ITS_PERIOD = "(%(first)s IS NULL OR published_on BETWEEN %(first)s AND %(last)s)"
_IN_ITS_REACH = f"{_IN_ITS_PERIOD} AND (%(everything)s OR {_OF_ITS_FILES})"


def take_over(cursor: Cursor, run: Run) -> None:
    """Move the articles of the run's files to its queue: they are loaded when it succeeds.

    Only a backfill overrules the model that another backfill has chosen.
    """
    is_elsewhere = "backfill_model IS DISTINCT FROM %(queue)s"
    may_move = f"{is_elsewhere} AND (%(kind)s = 'backfill' OR backfill_model = %(model)s)"
    names = _names(run)
    cursor.execute(f"SELECT FROM backlog WHERE {may_move} LIMIT 1", names)
    if cursor.rowcount:
        _move(cursor, f"{may_move} AND {_IN_ITS_REACH}", names)


def take_over_set_aside(cursor: Cursor, run: Run) -> None:
    _move(cursor, "error IS NOT NULL", _names(run))


def _move(cursor: Cursor, condition: str, names: dict[str, object]) -> None:
    wait_for_other_merges(cursor)
    cursor.execute(
        f"""WITH locked AS MATERIALIZED (
                SELECT article_id FROM articles JOIN backlog USING (article_id) WHERE {condition}
                ORDER BY 1 FOR NO KEY UPDATE OF articles)
            UPDATE backlog
            SET backfill_model = %(queue)s, attempts = 0,
                stage = CASE stage WHEN 'load' THEN 'classify' ELSE stage END
            WHERE article_id IN (SELECT article_id FROM locked)""",
        names,
    )


def add_to_reclassify(cursor: Cursor, run: Run, languages: Sequence[str] | None) -> None:
    """Queue the articles that the run's model would treat otherwise than they have been."""
    wait_for_other_merges(cursor)
    cursor.execute(
        f"""INSERT INTO backlog (article_id, stage, characters, backfill_model)
            SELECT article_id, 'classify', length(text), %(queue)s FROM articles
            WHERE {_IN_ITS_REACH} AND classified_by IS DISTINCT FROM
                CASE WHEN coalesce(language = ANY(%(languages)s::text[]), true) THEN %(model)s END
            ON CONFLICT DO NOTHING""",
        _names(run) | {"languages": languages and list(languages)},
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
        "everything": run.job.reclassifies == "all",
    }
