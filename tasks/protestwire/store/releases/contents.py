"""What a release reads beside its tables."""

from collections.abc import Collection, Iterator

from protestwire import lang
from protestwire.schema.tables import Column, Table
from protestwire.store.database import Cursor, NamedRow, one_row
from protestwire.store.labels.review_labels import IS_FROM_BROWSER
from protestwire.store.views.exports import columns_of, streamed

CHECKSUM = "encode(sha256(convert_to(text, 'UTF8')), 'hex')"
_LISTED = "article_id source_article_id url source published_on language duplicate_of is_partial"
_OF_THE_TEXT = (
    Column("characters", "integer", "Length of its text."),
    Column("text_sha256", "text", "SHA-256 of its text as stored, after cleaning, in UTF-8."),
)
# All that the coder reads of an article.
_WORDS = r"concat(text, E'\n', title)"
_SEARCH = lang.default().search_configuration


def articles(cursor: Cursor) -> Table:
    columns = columns_of(cursor, "articles", _LISTED)
    names = ", ".join(column.name for column in columns)
    query = (
        f"SELECT {names}, length(text), {CHECKSUM} FROM articles ORDER BY published_on, article_id"
    )
    cursor.execute("SELECT count(*) FROM articles")
    meaning = "Every article of the database, whatever the filters, since denominators count them."
    rows = streamed(cursor, "articles", query, {})
    return Table("articles", meaning, (*columns, *_OF_THE_TEXT), one_row(cursor)[0], rows)


def checksums(cursor: Cursor) -> dict[str, str]:
    return dict(streamed(cursor, "checksums", f"SELECT article_id, {CHECKSUM} FROM articles", {}))


def words_of(cursor: Cursor, article_id: str) -> str | None:
    cursor.execute(f"SELECT {_WORDS} FROM articles WHERE article_id = %s", [article_id])
    return next((words for (words,) in cursor), None)


def articles_quoting(cursor: Cursor, phrases: Collection[str]) -> list[str]:
    """For each phrase that any article has, in its sentences or its title, one such."""
    cursor.execute(
        f"""SELECT DISTINCT coalesce(
                (SELECT min(article_id) FROM sentences
                 WHERE to_tsvector('{_SEARCH}', text) @@ phraseto_tsquery('{_SEARCH}', phrase)),
                (SELECT min(article_id) FROM articles
                 WHERE strpos(lower(title), lower(phrase)) > 0))
            FROM unnest(%s::text[]) AS phrase ORDER BY 1""",
        [list(phrases)],
    )
    return [article_id for (article_id,) in cursor if article_id]


def labels(cursor: Cursor) -> Iterator[NamedRow]:
    """All of those sentences that have one from the browser, since only those amend events."""
    # An imported label's origin is the name of a file.
    query = f"""
        SELECT to_json(_) FROM (
            SELECT article_id, text, split, labeller, is_event, kind, is_final, labelled_at,
                   CASE WHEN {IS_FROM_BROWSER} THEN origin
                        ELSE 'file ' || dense_rank() OVER (ORDER BY origin) END AS origin
            FROM labels JOIN labelled_sentences USING (labelled_sentence_id)
            JOIN labelled_articles USING (labelled_article_id)
            WHERE labelled_sentence_id IN
                (SELECT labelled_sentence_id FROM labels WHERE {IS_FROM_BROWSER})
              AND article_id IN (SELECT article_id FROM articles) ORDER BY label_id) AS _"""
    return (row for (row,) in streamed(cursor, "labels", query, {}))


def waiting(cursor: Cursor) -> NamedRow:
    """The articles that are not finished, by what they wait for."""
    cursor.execute(
        """SELECT coalesce(json_object_agg(cause, articles), '{}') FROM (
               SELECT cause, count(DISTINCT article_id) AS articles FROM (
                   SELECT article_id, CASE WHEN error IS NOT NULL THEN 'failed'
                       WHEN backfill_model IS NULL THEN 'run' ELSE 'backfill' END AS cause
                   FROM backlog
                   UNION ALL SELECT article_id, 'run' FROM reprint_backlog
                   UNION ALL
                   SELECT article_id, CASE WHEN error IS NULL THEN 'coder' ELSE 'failed' END
                   FROM event_backlog) AS _ GROUP BY 1) AS _"""
    )
    return dict(one_row(cursor)[0])


def server_version(cursor: Cursor) -> str:
    cursor.execute("SELECT split_part(current_setting('server_version'), ' ', 1)")
    return str(one_row(cursor)[0])
