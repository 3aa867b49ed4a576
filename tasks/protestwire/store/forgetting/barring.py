"""Keeping forgotten records out, whichever file brings them, until they are readmitted."""

from protestwire.store.database import Cursor, one_row
from protestwire.store.ingest import articles

# The file looks new to the next run, which takes this entry for its start and replaces it.
READ_AGAIN = "checksum = 'again-' || file_id || '-' || right(checksum, 64)"


def enter(cursor: Cursor, selection: str, by: str) -> int:
    """Of what `choosing` chose, before it is erased. Returns the forgetting's number."""
    cursor.execute(
        """INSERT INTO forgettings (selection, articles, forgotten_by)
           SELECT %s, count(*), %s FROM articles JOIN going USING (article_id)
           RETURNING forgetting_id""",
        [selection, by],
    )
    (number,) = one_row(cursor)
    cursor.execute(_ENTER, {"it": number})
    return int(number)


def turn_away(cursor: Cursor, checksum: str) -> int:
    """Drop the forgotten records from `incoming`, and return their number."""
    cursor.execute("SELECT FROM forgettings LIMIT 1")
    if not cursor.rowcount:
        return 0
    cursor.execute(_TURN_AWAY, {"checksum": checksum[-64:]})
    return int(one_row(cursor)[0])


def listed(cursor: Cursor) -> list[tuple[object, ...]]:
    cursor.execute(
        """SELECT forgetting_id, forgotten_at::date, forgotten_by, articles, selection
           FROM forgettings ORDER BY 1"""
    )
    return cursor.fetchall()


def article_count(cursor: Cursor) -> int:
    cursor.execute("SELECT coalesce(sum(articles), 0) FROM forgettings")
    return int(one_row(cursor)[0])


def readmit(cursor: Cursor, number: int) -> list[str] | None:
    """Returns the files that the next run over them reads again. None for an unknown number."""
    articles.wait_for_other_merges(cursor)
    cursor.execute(
        f"""UPDATE files SET {READ_AGAIN}
           WHERE right(checksum, 64) IN
               (SELECT checksum FROM forgotten_files WHERE forgetting_id = %s::numeric)
           RETURNING file""",
        [number],
    )
    files = sorted({file for (file,) in cursor})
    cursor.execute("DELETE FROM forgettings WHERE forgetting_id = %s::numeric", [number])
    return files if cursor.rowcount else None


_ENTER = """
INSERT INTO forgotten_files
SELECT right(checksum, 64), %(it)s, bool_or(file_id IN (SELECT file_id FROM whole_files))
FROM files
WHERE file_id IN (SELECT file_id FROM lost_records UNION SELECT file_id FROM whole_files)
GROUP BY 1;

INSERT INTO forgotten_records
SELECT %(it)s, right(checksum, 64), lost.record, going.article_id,
       CASE WHEN article_id IS NOT NULL THEN outlet_key(source) END,
       CASE WHEN NOT EXISTS (SELECT FROM kept_records WHERE (article_id, text_hash)
                                                          = (lost.article_id, lost.text_hash))
            THEN wording_key(coalesce(raw, text)) END,
       CASE WHEN going.article_id IS NOT NULL
            THEN opening_key(published_on, title, coalesce(raw, text)) END,
       CASE WHEN going.article_id IS NULL THEN '{}'
            ELSE story_marks(url, title, coalesce(raw, text)) END
FROM lost_records AS lost
FULL JOIN going USING (article_id)
LEFT JOIN articles USING (article_id)
LEFT JOIN files USING (file_id)
LEFT JOIN (SELECT ctid AS address, raw FROM records) AS given USING (address);

-- The ids that their records give, where those are not the ids that they were stored under.
INSERT INTO forgotten_records (forgetting_id, article_id, marks)
SELECT DISTINCT %(it)s, key, marks FROM forgotten_records JOIN article_keys USING (article_id)
WHERE forgetting_id = %(it)s AND key ~ '^[0-9a-f]{24}$';
"""

_TURN_AWAY = r"""
WITH given AS MATERIALIZED (
    SELECT incoming.ctid AS address, article_id, incoming.record, incoming.source_article_id,
           stored.article_id IS NOT NULL AS is_stored,
           CASE WHEN article_id IS NOT NULL THEN outlet_key(incoming.source) END AS outlet,
           wording_key(coalesce(incoming.text, raw)) AS wording,
           opening_key(incoming.published_on, incoming.title, incoming.text) AS opening,
           story_marks(coalesce(incoming.url, substring(raw FROM 'https?://[^\s",<>\\]+')),
                       incoming.title, incoming.text) AS marks
    FROM incoming LEFT JOIN articles AS stored USING (article_id)
    -- What is stored was not forgotten.
    WHERE NOT EXISTS (
        SELECT FROM articles WHERE text_hash = incoming.text_hash
        AND (article_id = incoming.article_id
             OR (source, url, title, published_as_written) IS NOT DISTINCT FROM
                (incoming.source, incoming.url, incoming.title, incoming.published_as_written)))
), gone_ids AS MATERIALIZED (
    -- Each key once, here and below: thousands of records may share an id or a text.
    SELECT DISTINCT forgetting_id, article_id, unnest(marks || ARRAY['']) AS mark
    FROM forgotten_records WHERE article_id IN (SELECT article_id FROM given)
), given_ids AS MATERIALIZED (
    SELECT address, article_id,
           unnest(CASE WHEN source_article_id IS NULL THEN ARRAY[''] ELSE marks END) AS mark
    FROM given
), barred AS MATERIALIZED (
    SELECT address, forgetting_id FROM given, forgotten_files
    WHERE checksum = %(checksum)s AND is_whole
    UNION ALL
    -- The same bytes, read with other options or by another release.
    SELECT address, forgetting_id FROM given JOIN forgotten_records USING (record)
    WHERE checksum = %(checksum)s AND NOT is_stored
    UNION ALL
    -- Another outlet may print the same words.
    SELECT address, forgetting_id FROM given JOIN (
        SELECT DISTINCT forgetting_id, wording, outlet, checksum = %(checksum)s AS is_this_file
        FROM forgotten_records WHERE wording IN (SELECT wording FROM given)) AS gone USING (wording)
    WHERE gone.outlet IS NOT DISTINCT FROM given.outlet OR is_this_file
    UNION ALL
    SELECT address, forgetting_id FROM given JOIN (
        SELECT DISTINCT forgetting_id, opening, outlet FROM forgotten_records
        WHERE opening IN (SELECT opening FROM given)) AS gone USING (opening, outlet)
    WHERE NOT is_stored
    UNION ALL
    -- An edit. Some files count their ids from 1, so an id alone proves nothing.
    SELECT address, forgetting_id FROM given_ids JOIN gone_ids USING (article_id, mark)
    UNION ALL
    -- A damaged record would be kept whole among the rejects.
    SELECT address, forgetting_id
    FROM given JOIN forgotten_records AS gone ON gone.marks @> given.marks
    WHERE given.article_id IS NULL AND given.marks <> '{}'
), noted AS (
    INSERT INTO forgotten_files SELECT DISTINCT %(checksum)s, forgetting_id FROM barred
    ON CONFLICT DO NOTHING
), dropped AS (
    DELETE FROM incoming WHERE ctid IN (SELECT address FROM barred) RETURNING 1
)
SELECT count(*) FROM dropped
"""
