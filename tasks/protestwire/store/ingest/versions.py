"""The records in `incoming` beside the stored articles that they may be versions of."""

from collections.abc import Iterator, Mapping, Sequence

from protestwire.readers.versions.version import EARLIER, Version
from protestwire.store.database import Cursor, copy_rows, one_row

ROWS_AT_ONCE = 200
# A key that many articles share, such as a footer's, must not make a load quadratic.
MOST_PER_KEY = 5

_SHARED = """article_id, source_article_id, url, title, source, published_on, published_as_written,
             text, is_partial, text_hash, version_rank"""
_INCOMING = f"{_SHARED}, version_time, place, read_as, ''"
_STORED = f"{_SHARED}, NULL::text, NULL::int, NULL::text, file"
# It reads all of an article's records, so it is not asked once for each new one.
_STORED_WITH_TIME = f"""{_SHARED},
    (SELECT max(version_time) FROM records
     WHERE article_id = articles.article_id AND text_hash = articles.text_hash),
    NULL::int, NULL::text, file"""
_IS_STORED = "EXISTS (SELECT FROM articles WHERE article_id = incoming.article_id)"
_IS_STORED_AS_IT_IS = """EXISTS (SELECT FROM articles
    WHERE article_id = incoming.article_id AND text_hash = incoming.text_hash)"""
_WITH_SEVERAL_TEXTS = """
    SELECT article_id FROM incoming LEFT JOIN articles AS stored USING (article_id)
    GROUP BY article_id
    HAVING min(incoming.text_hash) <> max(incoming.text_hash)
        OR bool_or(incoming.text_hash <> stored.text_hash)"""


def note_earlier_readings(cursor: Cursor, file_ids: Sequence[int]) -> None:
    """These entries hold the same bytes as the file's start, and so the same records."""
    cursor.execute(
        """UPDATE incoming SET read_as = records.article_id
           FROM records JOIN files USING (file_id) JOIN articles USING (article_id, text_hash)
           WHERE file_id = ANY(%s) AND records.record = incoming.record
             AND CASE WHEN records.article_id = incoming.article_id
                      THEN records.text_hash <> incoming.text_hash
                      ELSE has_earlier_readers AND incoming.article_id IS NOT NULL END""",
        [list(file_ids)],
    )


def with_doubtful_ids(cursor: Cursor) -> Iterator[list[Version]]:
    """Records whose id another text has too, or has had."""
    return _rows(
        cursor,
        f"""read_as IS DISTINCT FROM article_id
            AND article_id IN ({_WITH_SEVERAL_TEXTS} UNION SELECT article_id FROM incoming AS given
                WHERE EXISTS (SELECT FROM article_keys WHERE key = given.article_id))
            AND NOT {_IS_STORED_AS_IT_IS}""",
    )


def rewritten_in(cursor: Cursor, file: str) -> set[str]:
    """Articles from this path for which it now has one other text, and only that."""
    cursor.execute(
        """SELECT incoming.article_id FROM incoming JOIN articles AS stored USING (article_id)
           WHERE stored.file = %s GROUP BY incoming.article_id
           HAVING count(*) = 1 AND bool_and(incoming.text_hash <> stored.text_hash)
              AND NOT EXISTS (SELECT FROM article_keys WHERE key = incoming.article_id)""",
        [file],
    )
    return {article_id for (article_id,) in cursor}


def not_stored(cursor: Cursor) -> Iterator[list[Version]]:
    return _rows(cursor, f"NOT {_IS_STORED}")


def _rows(cursor: Cursor, condition: str) -> Iterator[list[Version]]:
    cursor.execute(
        f"SELECT place FROM incoming WHERE article_id IS NOT NULL AND {condition} ORDER BY 1"
    )
    places = [place for (place,) in cursor]
    if places:
        _prepare(cursor)
    for start in range(0, len(places), ROWS_AT_ONCE):
        cursor.execute(
            f"SELECT {_INCOMING} FROM incoming WHERE place = ANY(%s) ORDER BY place",
            [places[start : start + ROWS_AT_ONCE]],
        )
        yield [Version(*row) for row in cursor]


def _prepare(cursor: Cursor) -> None:
    """Most files never need these."""
    cursor.execute(
        """CREATE INDEX IF NOT EXISTS incoming_places ON incoming (place);
           CREATE INDEX IF NOT EXISTS incoming_ids ON incoming (article_id, place);
           CREATE TEMPORARY TABLE IF NOT EXISTS incoming_keys (LIKE article_keys INCLUDING INDEXES)
               ON COMMIT DROP;
           ANALYZE incoming (article_id, place)"""
    )


def found_by(cursor: Cursor, keys: Sequence[str]) -> dict[str, list[str]]:
    """A few articles for each key that has any."""
    cursor.execute(
        f"""SELECT wanted, array_agg(article_id) FROM unnest(%s::text[]) AS wanted, LATERAL (
                SELECT article_id FROM (TABLE article_keys UNION ALL TABLE incoming_keys) AS keys
                WHERE key = wanted LIMIT {MOST_PER_KEY}) AS found
            GROUP BY wanted""",
        [list(set(keys))],
    )
    return dict(cursor.fetchall())


def before(cursor: Cursor, row: Version, article_ids: Sequence[str]) -> list[Version]:
    """These articles as they are stored, or else as the file's first record of each gives it."""
    cursor.execute(
        f"""SELECT {_STORED} FROM articles WHERE article_id = ANY(%(ids)s)
            UNION ALL
            SELECT first.* FROM unnest(%(ids)s::text[]) AS id, LATERAL (
                -- With "=", a file that has one id throughout would be scanned for each record.
                SELECT {_INCOMING} FROM incoming WHERE article_id >= id
                  AND NOT EXISTS (SELECT FROM articles WHERE article_id = id)
                ORDER BY article_id, place LIMIT 1) AS first
            WHERE article_id = id AND place < %(place)s""",
        {"ids": sorted(set(article_ids)), "place": row.place},
    )
    return [Version(*found) for found in cursor]


def unclaimed(cursor: Cursor, article_ids: Sequence[str]) -> list[Version]:
    """Those of these stored articles of which the file has no record so far."""
    cursor.execute(
        f"""SELECT {_STORED} FROM articles WHERE article_id = ANY(%s)
            AND NOT EXISTS (SELECT FROM incoming WHERE article_id = articles.article_id)
            ORDER BY article_id""",
        [list(article_ids)],
    )
    return [Version(*found) for found in cursor]


def assign(cursor: Cursor, row: Version, article_id: str, *, with_repeats: bool = False) -> None:
    """The record belongs to this article, and finds it in future."""
    column = "article_id" if with_repeats else "place"
    cursor.execute(
        f"""UPDATE incoming SET article_id = %(id)s WHERE {column} = %(row)s;
            INSERT INTO incoming_keys SELECT unnest(%(keys)s::text[]), %(id)s
            ON CONFLICT DO NOTHING""",
        {"id": article_id, "row": getattr(row, column), "keys": row.keys_under_its_id()},
    )


def find_renumbered(cursor: Cursor) -> None:
    """Where ids are row numbers, a stored article may come again under any other."""
    cursor.execute(
        f"""UPDATE incoming SET article_id = stored.article_id FROM articles AS stored
            WHERE stored.text_hash = incoming.text_hash AND NOT {_IS_STORED_AS_IT_IS}
              AND (stored.source, stored.url, stored.title, stored.published_as_written)
                  IS NOT DISTINCT FROM
                  (incoming.source, incoming.url, incoming.title, incoming.published_as_written)"""
    )


def keep_keys(cursor: Cursor) -> None:
    """Once the articles are stored."""
    cursor.execute("SELECT WHERE to_regclass('pg_temp.incoming_keys') IS NOT NULL")
    if cursor.rowcount:
        cursor.execute(
            """INSERT INTO article_keys
               SELECT key, article_id FROM incoming_keys JOIN articles USING (article_id)
               ON CONFLICT DO NOTHING"""
        )


def contested(
    cursor: Cursor, same_file: Sequence[str]
) -> Iterator[tuple[Version | None, bool, list[Version]]]:
    """For each article with several texts: the stored one, if it is this file's, and the new."""
    cursor.execute(_WITH_SEVERAL_TEXTS)
    article_ids = [article_id for (article_id,) in cursor]
    if article_ids:
        _prepare(cursor)
    for article_id in article_ids:
        cursor.execute(
            f"""SELECT DISTINCT ON (text_hash) {_INCOMING} FROM incoming WHERE article_id = %s
                ORDER BY text_hash, version_time DESC NULLS LAST, version_rank DESC""",
            [article_id],
        )
        new = [Version(*row) for row in cursor]
        cursor.execute(
            f"SELECT file = ANY(%s), {_STORED_WITH_TIME} FROM articles WHERE article_id = %s",
            [list(same_file), article_id],
        )
        row = cursor.fetchone()
        yield Version(*row[1:]) if row else None, bool(row and row[0]), new


def keep_only(cursor: Cursor, text_hashes: Mapping[str, str]) -> None:
    cursor.execute(
        """UPDATE incoming SET is_outdone = true
           FROM unnest(%s::text[], %s::text[]) AS kept (id, hash)
           WHERE article_id = id AND text_hash <> hash""",
        [list(text_hashes), list(text_hashes.values())],
    )


def has_earlier_articles(cursor: Cursor) -> bool:
    cursor.execute("SELECT FROM article_keys WHERE key >= %s ORDER BY key LIMIT 1", [EARLIER])
    return cursor.rowcount > 0


def opening_records(cursor: Cursor, limit: int) -> list[Version]:
    _prepare(cursor)
    cursor.execute(
        f"SELECT {_INCOMING} FROM incoming WHERE article_id IS NOT NULL ORDER BY place LIMIT %s",
        [limit],
    )
    return [Version(*row) for row in cursor]


def take_unkeyed(cursor: Cursor) -> list[Version]:
    """Some of the articles that earlier readers stored, and that have no keys yet."""
    cursor.execute(
        f"""WITH taken AS (
                DELETE FROM unkeyed_articles WHERE article_id IN (
                    SELECT article_id FROM unkeyed_articles ORDER BY 1 LIMIT {ROWS_AT_ONCE})
                RETURNING article_id)
            SELECT {_STORED} FROM articles JOIN taken USING (article_id)"""
    )
    return [Version(*row) for row in cursor]


def count_unkeyed(cursor: Cursor) -> int:
    cursor.execute("SELECT count(*) FROM unkeyed_articles")
    return int(one_row(cursor)[0])


def add_earlier_keys(cursor: Cursor, articles: Sequence[Version]) -> None:
    rows = ((key, one.article_id) for one in articles for key in one.earlier_keys())
    copy_rows(cursor, "article_keys", ("key", "article_id"), rows)
