"""Merging a file's records into `articles`."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from datetime import date

from protestwire import lang
from protestwire.readers.base import LONGEST_TEXT, Article, Rejected
from protestwire.schema.dates import Period
from protestwire.store.database import Cursor, copy_rows, one_row
from protestwire.store.runs.runs import Counts
from protestwire.text.cleaning import storable

_FIELDS = [field.name for field in fields(Article) if field.name != "version_time"]
_COLUMNS = [*_FIELDS, "text_hash", "version_rank"]


def receive(cursor: Cursor, records: Iterable[Article | Rejected]) -> None:
    """COPY records into a table that lasts for this transaction."""
    cursor.execute(
        f"""CREATE TEMPORARY TABLE incoming ON COMMIT DROP AS
            SELECT {", ".join(_COLUMNS)}, NULL::text AS reason, NULL::text AS raw,
                   NULL::text COLLATE "C" AS version_time, 0 AS place, article_id AS read_as,
                   false AS is_outdone
            FROM articles WITH NO DATA"""
    )
    rows = ([*_row(record), place] for place, record in enumerate(records))
    copy_rows(cursor, "incoming", [*_COLUMNS, "reason", "raw", "version_time", "place"], rows)
    cursor.execute("ANALYZE incoming (article_id)")


def _row(record: Article | Rejected) -> list[object]:
    if isinstance(record, Rejected):
        blank = [record.record if column == "record" else None for column in _COLUMNS]
        return [*blank, storable(record.reason), storable(record.raw[:LONGEST_TEXT]), None]
    values = [getattr(record, name) for name in _FIELDS]
    # Ranks are stored and compared with later ones, so a new field must not join this list.
    content = [
        *(record.article_id, record.source_article_id, record.url, record.title, record.source),
        *(record.published_on, record.published_as_written, record.language, record.text),
    ]
    filled = sum(value is not None for value in content)
    earliness = (date.max - (record.published_on or date.max)).days
    rank = f"{len(record.text):08}{earliness:07}{filled:02}"
    rank += _hash("\x00".join(map(str, content)))
    return [*values, _hash(record.text), rank, None, None, record.version_time]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def leave_out(cursor: Cursor, periods: Sequence[Period]) -> int:
    """Drop the articles that are dated outside `periods`. Returns the number of their records."""
    cursor.execute(
        """DELETE FROM incoming WHERE article_id IN (
               SELECT article_id FROM incoming, unnest(%s::date[], %s::date[]) AS days (first, last)
               GROUP BY article_id HAVING NOT bool_or(published_on BETWEEN first AND last))""",
        [[period.first for period in periods], [period.last for period in periods]],
    )
    return cursor.rowcount


def wait_for_other_merges(cursor: Cursor) -> None:
    """Files are parsed side by side but merged in turn, which keeps the counts exact."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire merge'))")


def merge(
    cursor: Cursor,
    file_id: int,
    file: str,
    former_names: Sequence[str],
    backfill_model: str | None = None,
    to_be_deleted: Sequence[str] = (),
) -> Counts:
    """Store each text that is not outdone. Of records with one text, this file's or the fullest."""
    names = {
        "file_id": file_id,
        "file": file,
        "same_file": [file, *former_names],
        "backfill_model": backfill_model,
        "to_be_deleted": list(to_be_deleted),
    }
    cursor.execute(_CHOOSE_WINNERS, names)
    cursor.execute(_REPLACE_ARTICLES, names)
    cursor.execute(_ENTER_RECORDS, names)
    cursor.execute(_COUNT, names)
    return Counts(*one_row(cursor))


def without_language(cursor: Cursor, after: str, limit: int) -> dict[str, str]:
    cursor.execute(
        """SELECT article_id, text FROM articles WHERE article_id > %s AND language IS NULL
           ORDER BY 1 LIMIT %s FOR NO KEY UPDATE""",
        [after, limit],
    )
    return dict(cursor.fetchall())


def set_languages(cursor: Cursor, languages: Mapping[str, str | None]) -> None:
    cursor.execute(
        """UPDATE articles SET language = code
           FROM unnest(%s::text[], %s::text[]) AS found (id, code)
           WHERE article_id = id AND code IS NOT NULL""",
        [list(languages), list(languages.values())],
    )


def absent_from_incoming(cursor: Cursor, article_ids: Sequence[str]) -> list[str]:
    cursor.execute(
        'SELECT unnest(%s::text[]) COLLATE "C" EXCEPT SELECT article_id FROM incoming',
        [list(article_ids)],
    )
    return [article_id for (article_id,) in cursor]


def delete_unless_recorded(cursor: Cursor, article_ids: Sequence[str]) -> None:
    cursor.execute(
        """DELETE FROM articles WHERE article_id = ANY(%s)
           AND NOT EXISTS (SELECT FROM records WHERE records.article_id = articles.article_id)""",
        [list(article_ids)],
    )


_CHOOSE_WINNERS = f"""
CREATE TEMPORARY TABLE winners ON COMMIT DROP AS
SELECT best.*,
       stored.article_id IS NULL AS is_new,
       stored.version_rank IS DISTINCT FROM best.version_rank AS is_changed,
       stored.text_hash IS DISTINCT FROM best.text_hash AS has_new_text,
       coalesce(stored.language, '{lang.DEFAULT}') <> coalesce(best.language, '{lang.DEFAULT}')
           AS has_new_language
FROM (SELECT DISTINCT ON (article_id) * FROM incoming
      WHERE article_id IS NOT NULL AND is_outdone IS NOT TRUE
      ORDER BY article_id, version_rank DESC, record) AS best
LEFT JOIN articles AS stored USING (article_id)
WHERE stored.text_hash IS DISTINCT FROM best.text_hash
   OR best.version_rank > stored.version_rank
   OR stored.file = ANY(%(same_file)s)
      AND (best.version_rank, best.record, best.is_partial)
          <> (stored.version_rank, stored.record, stored.is_partial);
ANALYZE winners (article_id, has_new_text);

-- In the order in which the stages lock, so that neither can deadlock the other.
SELECT FROM articles WHERE article_id IN (
    SELECT article_id FROM winners WHERE NOT is_new
    UNION SELECT unnest(%(to_be_deleted)s::text[])
    UNION SELECT article_id FROM articles WHERE duplicate_of = ANY(%(to_be_deleted)s::text[]))
ORDER BY article_id FOR NO KEY UPDATE;
"""

_REPLACE_ARTICLES = f"""
-- Text that is about to be replaced stays with its record.
UPDATE records SET raw = articles.text
FROM winners JOIN articles USING (article_id)
WHERE has_new_text AND records.article_id = articles.article_id
  AND records.text_hash = articles.text_hash;

DELETE FROM sentences WHERE article_id IN
    (SELECT article_id FROM winners WHERE has_new_text AND NOT is_new);

INSERT INTO articles ({", ".join(_COLUMNS)}, file)
SELECT {", ".join(_COLUMNS)}, %(file)s FROM winners
ON CONFLICT (article_id) DO UPDATE
SET {", ".join(f"{name} = excluded.{name}" for name in _COLUMNS if name != "article_id")},
    file = excluded.file,
    is_event_article = CASE WHEN articles.text_hash = excluded.text_hash
                            THEN articles.is_event_article END,
    event_score = CASE WHEN articles.text_hash = excluded.text_hash THEN articles.event_score END,
    classified_by = CASE WHEN articles.text_hash = excluded.text_hash
                         THEN articles.classified_by END;

INSERT INTO backlog (article_id, stage, characters, backfill_model)
SELECT article_id, CASE WHEN has_new_text THEN 'split' ELSE 'classify' END, length(text),
       %(backfill_model)s
FROM winners WHERE has_new_text OR has_new_language
ON CONFLICT (article_id) DO UPDATE
SET stage = CASE WHEN backlog.stage = 'split' THEN 'split' ELSE excluded.stage END,
    characters = excluded.characters, queued_at = excluded.queued_at,
    backfill_model = excluded.backfill_model, attempts = 0, error = NULL;
"""

_ENTER_RECORDS = """
INSERT INTO records
    (file_id, record, article_id, text_hash, published_on, version_time, reason, raw)
SELECT %(file_id)s, incoming.record, article_id, incoming.text_hash, incoming.published_on,
       version_time, reason,
       CASE WHEN incoming.text_hash <> articles.text_hash THEN incoming.text ELSE raw END
FROM incoming LEFT JOIN articles USING (article_id);

-- A version without a date takes the earliest of the article's other versions.
UPDATE articles SET published_on = versions.earliest
FROM (SELECT article_id, min(published_on) AS earliest FROM records
      WHERE article_id IN (SELECT article_id FROM incoming) GROUP BY article_id) AS versions
WHERE articles.article_id = versions.article_id AND published_as_written IS NULL
  AND published_on IS DISTINCT FROM versions.earliest;
"""

_COUNT = """
WITH given AS (
    SELECT count(*) AS records, count(raw) AS rejected FROM records WHERE file_id = %(file_id)s
), won AS (
    SELECT count(*) FILTER (WHERE is_new) AS added,
           count(*) FILTER (WHERE NOT is_new) AS updated,
           count(*) FILTER (WHERE articles.published_on IS NULL) AS undated
    FROM winners JOIN articles USING (article_id) WHERE is_changed
)
SELECT records, added, updated, records - rejected - added - updated, rejected, undated
FROM given, won
"""
