"""Sentences, their predictions, and the predictions that analysts see."""

from collections.abc import Iterable, Sequence

from protestwire.models.labels import Prediction
from protestwire.store.database import Cursor, copy_rows

SentenceKey = tuple[str, int]


def article_texts(cursor: Cursor, article_ids: Sequence[str]) -> dict[str, str]:
    cursor.execute(
        "SELECT article_id, text FROM articles WHERE article_id = ANY(%s) ORDER BY 1",
        [list(article_ids)],
    )
    return dict(cursor.fetchall())


def add_sentences(cursor: Cursor, rows: Iterable[tuple[str, int, int, int, str]]) -> None:
    columns = ("article_id", "position", "start_offset", "end_offset", "text")
    copy_rows(cursor, "sentences", columns, rows)


def sentence_texts(cursor: Cursor, article_ids: Sequence[str]) -> dict[SentenceKey, str]:
    cursor.execute(
        "SELECT article_id, position, text FROM sentences WHERE article_id = ANY(%s) ORDER BY 1, 2",
        [list(article_ids)],
    )
    return {(article_id, position): text for article_id, position, text in cursor}


def in_languages(
    cursor: Cursor, article_ids: Sequence[str], languages: Sequence[str] | None
) -> list[str]:
    """An unknown language passes, and so does any if `languages` is None."""
    cursor.execute(
        """SELECT article_id FROM articles
           WHERE article_id = ANY(%s) AND coalesce(language = ANY(%s::text[]), true) ORDER BY 1""",
        [list(article_ids), languages and list(languages)],
    )
    return [article_id for (article_id,) in cursor]


def unjudged(cursor: Cursor, article_ids: Sequence[str], model: str) -> list[str]:
    cursor.execute(
        """SELECT unnest(%(ids)s::text[]) COLLATE "C" EXCEPT SELECT article_id FROM predictions
           WHERE article_id = ANY(%(ids)s) AND model = %(model)s""",
        {"ids": list(article_ids), "model": model},
    )
    return [article_id for (article_id,) in cursor]


def add_predictions(
    cursor: Cursor, model: str, predictions: Iterable[tuple[SentenceKey, Prediction]]
) -> None:
    columns = ("article_id", "position", "model", "is_event", "probability", "kind")
    rows = ((*key, model, p.is_event, p.probability, p.kind) for key, p in predictions)
    copy_rows(cursor, "predictions", columns, rows)


def event_predictions(cursor: Cursor, article_ids: Sequence[str]) -> list[tuple[str, int, str]]:
    cursor.execute(
        """SELECT article_id, position, model FROM predictions
           JOIN backlog USING (article_id)
           WHERE predictions.article_id = ANY(%(ids)s) AND backlog.article_id = ANY(%(ids)s)
             AND model = classified_by AND is_event""",
        {"ids": list(article_ids)},
    )
    return [(article_id, position, model) for article_id, position, model in cursor]


def publish(
    cursor: Cursor, article_ids: Sequence[str], events: Sequence[tuple[str, int, str]]
) -> None:
    """Replaces what an earlier model found."""
    cursor.execute("DELETE FROM loaded_predictions WHERE article_id = ANY(%s)", [list(article_ids)])
    copy_rows(cursor, "loaded_predictions", ("article_id", "position", "model"), events)
    cursor.execute(
        """UPDATE articles SET (classified_by, is_event_article) = (
               SELECT classified_by,
                      CASE WHEN classified_by IS NOT NULL THEN article_id = ANY(%s) END
               FROM backlog WHERE article_id = articles.article_id)
           WHERE article_id = ANY(%s)""",
        [list({article_id for article_id, _, _ in events}), list(article_ids)],
    )


def refresh_statistics(cursor: Cursor) -> None:
    """The embedded server seldom stays up long enough for autovacuum to do this."""
    cursor.execute(
        "ANALYZE (SKIP_LOCKED) records, articles, sentences, predictions, loaded_predictions"
    )
