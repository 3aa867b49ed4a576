"""Queries whose answers are shown to the user."""

from dataclasses import dataclass
from typing import Any

from protestwire.store.airflow_schema import has_ended
from protestwire.store.database import Cursor, one_row
from protestwire.store.runs.runs import COMMAND_LINE, Run

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Totals:
    articles: int
    undated: int
    unread_dates: int
    event_articles: int
    sentences: int
    event_sentences: int
    rejected: int
    reprints: int = 0
    passing_mentions: int = 0
    partial: int = 0


def totals(cursor: Cursor) -> Totals:
    cursor.execute(
        """SELECT coalesce(sum(articles), 0),
                  coalesce(sum(articles) FILTER (WHERE published_on IS NULL), 0),
                  (SELECT count(published_as_written) FROM articles WHERE published_on IS NULL),
                  coalesce(sum(event_articles), 0),
                  (SELECT count(*) FROM sentences),
                  (SELECT count(*) FROM event_sentences),
                  (SELECT count(*) FROM rejected_records),
                  coalesce(sum(reprints), 0),
                  (SELECT count(*) FROM all_event_sentences WHERE NOT is_event_article),
                  coalesce(sum(partial_articles), 0)
           FROM daily_articles"""
    )
    return Totals(*one_row(cursor))


def kinds(cursor: Cursor) -> Rows:
    cursor.execute(
        """SELECT coalesce(kind, 'of no kind'), count(*) FROM event_sentences
           GROUP BY 1 ORDER BY 2 DESC, 1"""
    )
    return cursor.fetchall()


def backlog(cursor: Cursor) -> Rows:
    cursor.execute(
        """SELECT stage, count(*) FROM backlog WHERE backfill_model IS NULL AND error IS NULL
           GROUP BY stage ORDER BY stage"""
    )
    return cursor.fetchall()


def backfill_backlog(cursor: Cursor) -> list[tuple[str, int]]:
    cursor.execute(
        """SELECT backfill_model, count(*) FROM backlog
           WHERE backfill_model IS NOT NULL AND error IS NULL GROUP BY 1 ORDER BY 1"""
    )
    return cursor.fetchall()


def left_out(cursor: Cursor) -> tuple[int, int]:
    """Records that a backfill's days have left out, and the files that hold them."""
    cursor.execute("SELECT coalesce(sum(left_out), 0), count(*) FROM files WHERE left_out > 0")
    records, files = one_row(cursor)
    return records, files


def set_aside(cursor: Cursor) -> int:
    cursor.execute("""SELECT (SELECT count(error) FROM backlog)
                + (SELECT count(DISTINCT article_id) FROM event_backlog WHERE error IS NOT NULL)""")
    return int(one_row(cursor)[0])


def unclassified_languages(cursor: Cursor) -> Rows:
    cursor.execute(
        """SELECT coalesce(language, 'unknown'), count(*) FROM articles
           WHERE classified_by IS NULL AND NOT EXISTS
               (SELECT FROM backlog WHERE article_id = articles.article_id)
           GROUP BY 1 ORDER BY 2 DESC, 1"""
    )
    return cursor.fetchall()


def models(cursor: Cursor) -> Rows:
    cursor.execute(
        """SELECT classified_by, sum(articles)
           FROM (TABLE model_tallies
                 UNION ALL SELECT classified_by, articles FROM article_changes) AS parts
           WHERE classified_by IS NOT NULL GROUP BY 1 HAVING sum(articles) > 0 ORDER BY 2 DESC, 1"""
    )
    return cursor.fetchall()


def undated_by_source(cursor: Cursor, limit: int) -> Rows:
    cursor.execute(
        """SELECT source, sum(articles) FROM daily_articles WHERE published_on IS NULL
           GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %s""",
        [limit],
    )
    return cursor.fetchall()


def warnings(cursor: Cursor, limit: int, run: Run | None = None) -> Rows:
    """File, warning, and the number of all files with one."""
    cursor.execute(
        """SELECT file, warning, count(*) OVER () FROM files
           WHERE warning IS NOT NULL AND (%(run)s IS NULL OR run_id = %(run)s)
             AND NOT EXISTS (SELECT FROM unreadable_files WHERE file = files.file)
           ORDER BY file LIMIT %(limit)s""",
        {"run": run and run.run_id, "limit": limit},
    )
    return cursor.fetchall()


def recent_runs(cursor: Cursor, limit: int, offset: int = 0) -> Rows:
    cursor.execute(
        """SELECT started_at, name,
                  CASE WHEN state = 'running' AND name = %s AND NOT EXISTS (
                           SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = run_id
                           AND classid = hashtext('protestwire run')::oid)
                       THEN 'interrupted' ELSE state END,
                  count(position) FILTER (WHERE outcome <> 'unpacked'),
                  coalesce(sum(records), 0), coalesce(sum(added), 0),
                  coalesce(sum(rejected), 0), runs.error
           FROM (SELECT * FROM runs ORDER BY run_id DESC LIMIT %s OFFSET %s) AS runs
           LEFT JOIN run_files USING (run_id)
           GROUP BY run_id, started_at, name, state, runs.error ORDER BY run_id DESC""",
        [COMMAND_LINE, limit, offset],
    )
    return [
        (
            at,
            name,
            "interrupted" if state == "running" and has_ended(cursor, name) else state,
            *rest,
        )
        for at, name, state, *rest in cursor.fetchall()
    ]


def rejects_by_file(cursor: Cursor, limit: int, run: Run | None = None) -> Rows:
    """File, number of rejects, and the first one's record and reason. Worst file first."""
    cursor.execute(
        """SELECT file, count(*), min(record), (array_agg(reason ORDER BY record))[1]
           FROM rejected_records
           WHERE %(run)s IS NULL OR record IS NOT NULL
              AND file IN (SELECT file FROM run_files WHERE run_id = %(run)s AND rejected > 0)
           GROUP BY file ORDER BY 2 DESC, file LIMIT %(limit)s""",
        {"run": run and run.run_id, "limit": limit},
    )
    return cursor.fetchall()


def surest_events(cursor: Cursor, limit: int) -> Rows:
    """At most one from each article."""
    cursor.execute(
        """SELECT published_on, kind, probability, text
           FROM (SELECT DISTINCT ON (article_id) * FROM event_sentences
                 ORDER BY article_id, probability DESC, position) AS best
           ORDER BY probability DESC, article_id LIMIT %s""",
        [limit],
    )
    return cursor.fetchall()
