"""What is to be forgotten, as tables that last for the transaction. Nothing is changed here.

whole_files     ledger entries of which nothing stays
chosen          the articles that meet the conditions
lost_records    the rows of `records` that go
going           the articles that go, each with the `heir` among its reprints, if one stays
printings       the articles that stay, of the same stories
trimmed         articles that other files hold too, and that lose a text that only these had
lost_sentences  the labelled sentences that go
lost_samples    the sampled sentences that go
"""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from protestwire.schema.dates import Period
from protestwire.store.database import Cursor, NamedRow, records
from protestwire.store.ingest import articles
from protestwire.store.labels import coded_texts, label_set

ROWS_AT_ONCE = 200


def is_at_or_below(column: str) -> str:
    """A condition on the parameter `paths`."""
    return f"""EXISTS (SELECT FROM unnest(%(paths)s::text[]) AS chosen_path
                       WHERE starts_with({column} || '/', chosen_path || '/'))"""


def keep_to_one_snapshot(cursor: Cursor) -> None:
    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def shut_out_writers(cursor: Cursor) -> None:
    """Those of labels and of new articles. The stages are held up by each article's own lock."""
    label_set.lock(cursor)
    coded_texts.lock(cursor)
    articles.wait_for_other_merges(cursor)


def sources(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT DISTINCT source FROM articles WHERE source IS NOT NULL")
    return [source for (source,) in cursor]


def addresses_at(cursor: Cursor, hosts: Sequence[str]) -> list[tuple[str, str]]:
    """The id and URL of the articles whose URL may be on one of the hosts."""
    cursor.execute(
        """SELECT DISTINCT article_id, url FROM articles, unnest(%s::text[]) AS host
           WHERE strpos(lower(url), host) > 0""",
        [list(hosts)],
    )
    return cursor.fetchall()


def stored_among(cursor: Cursor, article_ids: list[str]) -> list[str]:
    cursor.execute("SELECT article_id FROM articles WHERE article_id = ANY(%s)", [article_ids])
    return [article_id for (article_id,) in cursor]


def was_unreadable(cursor: Cursor, path: str) -> bool:
    cursor.execute(
        f"SELECT FROM run_files WHERE outcome = 'unreadable' AND {is_at_or_below('file')} LIMIT 1",
        {"paths": [path]},
    )
    return cursor.rowcount > 0


def ledger_entries(cursor: Cursor, path: str, checksum: str | None) -> list[int]:
    """Of all that was read at or below the path, or under another name."""
    cursor.execute(
        f"""SELECT file_id FROM files
            WHERE {is_at_or_below("file")} OR right(checksum, 64) = %(checksum)s OR checksum IN
                (SELECT unnest(checksums) FROM seen_files WHERE {is_at_or_below("file")})""",
        {"paths": [path], "checksum": checksum},
    )
    return [file_id for (file_id,) in cursor]


def choose(
    cursor: Cursor,
    names: Sequence[str] | None,
    file_ids: Sequence[int] | None,
    article_ids: Sequence[str] | None,
    period: Period | None,
) -> None:
    """The records that meet every condition. None sets no condition."""
    first, last = period or (None, None)
    values = {"sources": names, "files": file_ids, "ids": article_ids, "first": first, "last": last}
    is_narrowed = any(condition is not None for condition in (names, article_ids, period))
    cursor.execute(_CHOOSE, values | {"is_narrowed": is_narrowed})


def add_orphans(cursor: Cursor, article_ids: Sequence[str]) -> None:
    """Those among them that are no longer stored."""
    cursor.execute(
        """INSERT INTO going (article_id)
           SELECT unnest(%s::text[]) COLLATE "C"
           EXCEPT SELECT article_id FROM articles EXCEPT SELECT article_id FROM going""",
        [list(article_ids)],
    )


def add_rejects(cursor: Cursor, addresses: Sequence[str]) -> None:
    cursor.execute(
        """INSERT INTO lost_records
           SELECT ctid, file_id, record, NULL, NULL FROM records WHERE ctid = ANY(%s::tid[])""",
        [list(addresses)],
    )


def add_rejects_of_emptied_files(cursor: Cursor) -> None:
    """A file of one outlet's articles has that outlet's rejects."""
    cursor.execute(
        """INSERT INTO lost_records
           SELECT address, file_id, record, NULL, NULL FROM kept_records
           WHERE article_id IS NULL AND file_id IN (
               SELECT file_id FROM lost_records WHERE article_id IS NOT NULL
               EXCEPT SELECT file_id FROM kept_records WHERE article_id IS NOT NULL)"""
    )


def choose_sentences(cursor: Cursor, labelled: Sequence[int]) -> None:
    """Those labelled sentences, and the labelled and sampled ones of the chosen articles."""
    cursor.execute(_CHOOSE_SENTENCES, {"labelled": list(labelled)})


def names_of_the_going(cursor: Cursor) -> Iterator[tuple[str, str | None]]:
    return streamed(
        cursor, "SELECT article_id, url FROM going LEFT JOIN articles USING (article_id)"
    )


def lost_texts(cursor: Cursor) -> Iterator[str]:
    rows = streamed(
        cursor,
        """SELECT unnest(ARRAY[title, text]) FROM articles JOIN going USING (article_id)
           UNION ALL SELECT text FROM articles JOIN trimmed USING (article_id) WHERE is_reverted
           UNION ALL SELECT raw FROM records WHERE ctid IN (SELECT address FROM lost_records)""",
    )
    return (text for (text,) in rows if text)


def related_texts(cursor: Cursor) -> Iterator[str]:
    """Those that stay, of the same stories or events."""
    rows = streamed(
        cursor,
        """SELECT text FROM articles WHERE article_id IN (
               SELECT article_id FROM printings
               UNION SELECT other.article_id FROM event_reports AS own JOIN going USING (article_id)
               JOIN event_reports AS other USING (event_id)
               EXCEPT SELECT article_id FROM chosen)
           UNION ALL SELECT kept_text FROM trimmed""",
    )
    return (text for (text,) in rows)


def streamed(cursor: Cursor, query: str) -> Iterator[tuple[Any, ...]]:
    """An outlet's whole archive need not fit in memory."""
    with cursor.connection.cursor("forgetting") as rows:
        rows.itersize = ROWS_AT_ONCE
        rows.execute(query)
        yield from rows


def tally(cursor: Cursor) -> NamedRow:
    cursor.execute(_TALLY)
    (row,) = records(cursor)
    return row


def by_source(cursor: Cursor) -> list[tuple[str | None, int, date | None, date | None]]:
    cursor.execute(
        """SELECT source, count(*), min(published_on), max(published_on)
           FROM articles JOIN going USING (article_id) GROUP BY 1 ORDER BY 2 DESC, 1"""
    )
    return cursor.fetchall()


def other_holders(cursor: Cursor) -> list[str]:
    """The files that keep chosen articles in the database."""
    cursor.execute(
        """SELECT DISTINCT file FROM kept_records JOIN files USING (file_id)
           WHERE article_id IN (SELECT article_id FROM lost_records) ORDER BY 1"""
    )
    return [file for (file,) in cursor]


_CHOOSE = """
CREATE TEMPORARY TABLE whole_files ON COMMIT DROP AS
SELECT file_id FROM files WHERE file_id = ANY(%(files)s::bigint[]) AND NOT %(is_narrowed)s;

CREATE TEMPORARY TABLE chosen ON COMMIT DROP AS
SELECT article_id FROM articles
WHERE (%(sources)s::text[] IS NULL OR source = ANY(%(sources)s::text[]))
  AND (%(ids)s::text[] IS NULL OR article_id = ANY(%(ids)s::text[]))
  AND (%(first)s::date IS NULL OR published_on BETWEEN %(first)s::date AND %(last)s::date)
  AND (%(files)s::bigint[] IS NULL OR EXISTS (
          SELECT FROM records
          WHERE article_id = articles.article_id AND file_id = ANY(%(files)s::bigint[])));
CREATE INDEX ON chosen (article_id);
ANALYZE chosen;

CREATE TEMPORARY TABLE lost_records ON COMMIT DROP AS
SELECT records.ctid AS address, file_id, record, article_id, text_hash
FROM records JOIN chosen USING (article_id)
WHERE %(files)s::bigint[] IS NULL OR file_id = ANY(%(files)s::bigint[])
UNION
SELECT records.ctid, file_id, record, article_id, text_hash
FROM records JOIN whole_files USING (file_id);
CREATE INDEX ON lost_records (address);
ANALYZE lost_records;

-- It goes with the table that it reads.
CREATE TEMPORARY VIEW kept_records AS
SELECT ctid AS address, * FROM records
WHERE NOT EXISTS (SELECT FROM lost_records WHERE address = records.ctid);

CREATE TEMPORARY TABLE going ON COMMIT DROP AS
SELECT article_id, NULL::text COLLATE "C" AS heir FROM chosen
WHERE NOT EXISTS (SELECT FROM kept_records WHERE article_id = chosen.article_id);
CREATE INDEX ON going (article_id);
ANALYZE going;

CREATE TEMPORARY TABLE printings ON COMMIT DROP AS
SELECT article_id, coalesce(duplicate_of, article_id) AS story, published_on FROM articles
WHERE coalesce(duplicate_of, article_id) IN
        (SELECT coalesce(duplicate_of, article_id) FROM articles JOIN chosen USING (article_id))
  AND NOT EXISTS (SELECT FROM going WHERE article_id = articles.article_id)
  AND (duplicate_of IS NOT NULL
       OR NOT EXISTS (SELECT FROM chosen WHERE article_id = articles.article_id));
ANALYZE printings;

UPDATE going SET heir = earliest.article_id
FROM articles, (SELECT DISTINCT ON (story) * FROM printings
                ORDER BY story, published_on, article_id) AS earliest
WHERE articles.article_id = going.article_id
  AND story = coalesce(duplicate_of, articles.article_id);

-- The stored text stays if another file has it. Else the latest that one has returns.
CREATE TEMPORARY TABLE trimmed ON COMMIT DROP AS
SELECT DISTINCT ON (article_id) article_id, kept.text_hash <> articles.text_hash AS is_reverted,
       coalesce(raw, text) AS kept_text, kept.text_hash, kept.published_on, file_id, kept.record
FROM kept_records AS kept JOIN articles USING (article_id)
WHERE article_id IN (
    SELECT article_id FROM lost_records AS lost WHERE NOT EXISTS (
        SELECT FROM kept_records WHERE (article_id, text_hash) = (lost.article_id, lost.text_hash)))
  AND (raw IS NOT NULL OR kept.text_hash = articles.text_hash)
ORDER BY article_id, kept.text_hash = articles.text_hash DESC, file_id DESC, kept.record;
CREATE INDEX ON trimmed (article_id);
"""

_CHOOSE_SENTENCES = """
CREATE TEMPORARY TABLE lost_sentences ON COMMIT DROP AS
SELECT labelled_sentence_id FROM labelled_sentences AS sentence
JOIN labelled_articles USING (labelled_article_id)
LEFT JOIN going USING (article_id) LEFT JOIN trimmed USING (article_id)
WHERE labelled_sentence_id = ANY(%(labelled)s::bigint[])
   OR strpos(kept_text, sentence.text) = 0
   OR going.article_id IS NOT NULL AND NOT EXISTS
          (SELECT FROM articles WHERE article_id = heir AND strpos(text, sentence.text) > 0);

CREATE TEMPORARY TABLE lost_samples ON COMMIT DROP AS
SELECT sample_id, turn FROM sampled_sentences
LEFT JOIN going USING (article_id) LEFT JOIN trimmed USING (article_id)
WHERE going.article_id IS NOT NULL OR strpos(kept_text, text) = 0;
"""

_TALLY = """
WITH told AS (
    SELECT event_id, bool_and(going.article_id IS NOT NULL) AS is_alone
    FROM events JOIN event_reports USING (event_id) LEFT JOIN going USING (article_id)
    WHERE NOT is_withdrawn
      AND event_id IN (SELECT event_id FROM event_reports JOIN going USING (article_id))
    GROUP BY 1
)
SELECT (SELECT count(*) FROM articles JOIN going USING (article_id)) AS articles,
       (SELECT count(*) FROM chosen LEFT JOIN going USING (article_id)
        WHERE going.article_id IS NULL) AS held_elsewhere,
       (SELECT count(*) FROM trimmed WHERE is_reverted) AS reverted,
       (SELECT count(*) FROM printings
        WHERE story IN (SELECT coalesce(duplicate_of, article_id)
                        FROM articles JOIN going USING (article_id))) AS printings,
       (SELECT count(*) FROM lost_records WHERE article_id IS NULL) AS rejects,
       (SELECT count(*) FROM told WHERE is_alone) AS events_withdrawn,
       (SELECT count(*) FROM told WHERE NOT is_alone) AS events_merged_again,
       (SELECT count(DISTINCT event_id) FROM event_checks JOIN pinned_reports USING (check_id)
        JOIN going USING (article_id) WHERE replaced_by IS NULL) AS checked_events,
       (SELECT count(*) FROM labels JOIN lost_sentences USING (labelled_sentence_id)) AS labels,
       (SELECT count(*) FROM lost_samples) AS sampled_sentences
"""
