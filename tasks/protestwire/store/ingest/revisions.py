"""A path with new content: was the file mended or appended to, or was its name used again?

`follow_corrections` and `drop_outgrown` compare the ledger with `incoming`, before it is merged.
"""

from collections.abc import Mapping

from protestwire.store.database import Cursor

_OF_CHECKS = """article_checks article_check_reports sampled_articles framed_articles framed_reports
    variable_answers"""


def follow_corrections(cursor: Cursor, file: str) -> dict[str, str]:
    """An article known only by its content gets a new id when it is corrected or completed.

    Points its old records at the new id, and returns the new id for each that is given up.
    """
    cursor.execute(
        """UPDATE records
           SET article_id = new.article_id, text_hash = new.text_hash, published_on = NULL
           FROM files, articles AS old, incoming AS new
           WHERE files.file = %s AND records.file_id = files.file_id
             AND old.article_id = records.article_id AND new.record = records.record
             AND old.source_article_id IS NULL AND old.url IS NULL
             AND (old.published_on IS NULL OR old.published_on = new.published_on)
             AND (starts_with(new.text, old.text)
                  OR old.title = new.title AND old.published_on = new.published_on)
             AND NOT EXISTS (SELECT FROM incoming WHERE article_id = old.article_id)
           RETURNING old.article_id, new.article_id""",
        [file],
    )
    return dict(cursor.fetchall())


def follow_articles(cursor: Cursor, new_ids: Mapping[str, str]) -> None:
    """An article that has got a new id keeps its corrections and its labels."""
    for table in ("pinned_reports", "labelled_articles", "sampled_sentences"):
        cursor.execute(
            f"""UPDATE {table} SET article_id = later
                FROM unnest(%s::text[], %s::text[]) AS _ (former, later)
                WHERE article_id = former""",
            [list(new_ids), list(new_ids.values())],
        )


def follow_checks(cursor: Cursor, new_ids: Mapping[str, str]) -> None:
    """It keeps its checks and its place in samples too, unless the new id has its own.

    The article must be stored under both ids.
    """
    moves = ", ".join(
        f"""{table}_moved AS (
                UPDATE {table} SET article_id = later FROM moves WHERE article_id = former)"""
        for table in _OF_CHECKS.split()
    )
    cursor.execute(
        f"""WITH moves AS (
                SELECT DISTINCT ON (later) former, later
                FROM unnest(%s::text[], %s::text[]) AS _ (former, later)
                WHERE EXISTS (SELECT FROM articles WHERE article_id = later)
                  AND NOT EXISTS (SELECT FROM records WHERE article_id = former)
                  AND NOT EXISTS (SELECT FROM article_checks WHERE article_id = later)
                  AND NOT EXISTS (SELECT FROM framed_articles WHERE article_id = later)
                ORDER BY later, former), {moves} SELECT""",
        [list(new_ids), list(new_ids.values())],
    )


def drop_outgrown(cursor: Cursor, file: str) -> None:
    """Forget earlier content, and so its rejects, if the new content is a revision of it.

    A revision has every one of its articles, and at least half are recognisably the same story.
    Ids alone prove nothing: some scrapers count from 1 each day.
    """
    cursor.execute(
        """DELETE FROM files WHERE file_id IN (
               SELECT file_id
               FROM files JOIN records USING (file_id)
               LEFT JOIN articles AS old USING (article_id)
               LEFT JOIN (SELECT DISTINCT ON (article_id) article_id, record, text_hash, url, title
                          FROM incoming ORDER BY article_id, is_outdone NULLS FIRST) AS new
                   USING (article_id)
               WHERE files.file = %s AND article_id IS NOT NULL
               GROUP BY file_id
               HAVING bool_and(new.record IS NOT NULL) AND count(*) <= 2 * count(*) FILTER (
                   WHERE new.text_hash = records.text_hash OR new.url = old.url
                      OR new.title = old.title))""",
        [file],
    )


def drop_mended(cursor: Cursor) -> None:
    """Forget content that gave only rejects, once its path has an article in each one's place.

    That could also be another day's news under the same name, so the user has to ask for it.
    """
    cursor.execute(
        """DELETE FROM files AS old
           WHERE EXISTS (SELECT FROM files WHERE file = old.file AND file_id > old.file_id)
             AND NOT EXISTS (
                 SELECT FROM records AS was WHERE file_id = old.file_id
                 AND (article_id IS NOT NULL OR NOT EXISTS (
                     SELECT FROM files JOIN records USING (file_id)
                     WHERE file = old.file AND file_id > old.file_id
                       AND record = was.record AND article_id IS NOT NULL)))"""
    )
