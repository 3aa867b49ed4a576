"""Sentences, their predictions, and the predictions that analysts see."""

from collections.abc import Iterable, Mapping, Sequence

from protestwire.schema.labels import Prediction
from protestwire.store.database import Cursor, copy_rows
from protestwire.store.labels.review_labels import Answer
from protestwire.store.threshold import IS_EVENT_ARTICLE

SentenceKey = tuple[str, int]


def texts_by_language(
    cursor: Cursor, article_ids: Sequence[str]
) -> dict[str | None, dict[str, str]]:
    cursor.execute(
        "SELECT article_id, language, text FROM articles WHERE article_id = ANY(%s) ORDER BY 1",
        [list(article_ids)],
    )
    texts: dict[str | None, dict[str, str]] = {}
    for article_id, language, text in cursor:
        texts.setdefault(language, {})[article_id] = text
    return texts


def add_sentences(cursor: Cursor, rows: Iterable[tuple[str, int, int, int, str]]) -> None:
    columns = ("article_id", "position", "start_offset", "end_offset", "text")
    copy_rows(cursor, "sentences", columns, rows)


def sentence_texts(cursor: Cursor, article_ids: Sequence[str]) -> dict[SentenceKey, str]:
    cursor.execute(
        "SELECT article_id, position, text FROM sentences WHERE article_id = ANY(%s) ORDER BY 1, 2",
        [list(article_ids)],
    )
    return {(article_id, position): text for article_id, position, text in cursor}


def by_article(cursor: Cursor, article_ids: Sequence[str]) -> dict[str, list[str]]:
    cursor.execute(
        """SELECT article_id, array_agg(text ORDER BY position) FROM sentences
           WHERE article_id = ANY(%s) GROUP BY 1""",
        [list(article_ids)],
    )
    return dict(cursor.fetchall())


def with_printings(cursor: Cursor, article_ids: Sequence[str]) -> list[str]:
    """The stored ones, with their originals and all reprints of those."""
    cursor.execute(
        """WITH stories AS (SELECT ARRAY(SELECT coalesce(duplicate_of, article_id) FROM articles
                                         WHERE article_id = ANY(%s)) AS ids)
           SELECT unnest(ids) FROM stories
           UNION SELECT article_id FROM stories JOIN articles ON duplicate_of = ANY(ids)""",
        [list(article_ids)],
    )
    return [article_id for (article_id,) in cursor]


def in_languages(cursor: Cursor, article_ids: Sequence[str], languages: Sequence[str]) -> list[str]:
    cursor.execute(
        """SELECT article_id FROM articles
           WHERE article_id = ANY(%s) AND language = ANY(%s::text[]) ORDER BY 1""",
        [list(article_ids), list(languages)],
    )
    return [article_id for (article_id,) in cursor]


def unjudged(
    cursor: Cursor, article_ids: Sequence[str], model: str, *, accept_screened: bool = True
) -> list[str]:
    cursor.execute(
        """SELECT unnest(%(ids)s::text[]) COLLATE "C" EXCEPT SELECT article_id FROM predictions
           WHERE article_id = ANY(%(ids)s) AND model = %(model)s
           GROUP BY 1 HAVING %(accept)s OR NOT bool_or(is_screened_out)""",
        {"ids": list(article_ids), "model": model, "accept": accept_screened},
    )
    return [article_id for (article_id,) in cursor]


def without_model_events(cursor: Cursor, article_ids: Sequence[str]) -> set[str]:
    """Those in which the model that counts finds no event sentence, whatever people say."""
    cursor.execute(
        """SELECT article_id FROM articles WHERE article_id = ANY(%s) AND NOT EXISTS
               (SELECT FROM predictions WHERE article_id = articles.article_id
                AND model = classified_by AND is_event)""",
        [list(article_ids)],
    )
    return {article_id for (article_id,) in cursor}


def take_screened_out(
    cursor: Cursor, article_ids: Sequence[str], model: str
) -> dict[SentenceKey, str]:
    """Their predictions are deleted, and must be made anew in this transaction."""
    cursor.execute(
        """DELETE FROM predictions USING sentences
           WHERE predictions.article_id = ANY(%s) AND model = %s AND is_screened_out
             AND (sentences.article_id, sentences.position)
               = (predictions.article_id, predictions.position)
           RETURNING sentences.article_id, sentences.position, text""",
        [list(article_ids), model],
    )
    return {(article_id, position): text for article_id, position, text in cursor}


def add_predictions(
    cursor: Cursor, model: str, predictions: Iterable[tuple[SentenceKey, Prediction]]
) -> None:
    columns = ("article_id", "position", "model", "is_event", "probability", "kind")
    rows = (
        (*key, model, p.is_event, p.probability, p.kind, p.is_screened_out)
        for key, p in predictions
    )
    copy_rows(cursor, "predictions", (*columns, "is_screened_out"), rows)


def models_to_load(cursor: Cursor, article_ids: Sequence[str]) -> dict[str, str | None]:
    return _models(cursor, "backlog", article_ids)


def models_that_count(cursor: Cursor, article_ids: Sequence[str]) -> dict[str, str | None]:
    return _models(cursor, "articles", article_ids)


def _models(cursor: Cursor, table: str, article_ids: Sequence[str]) -> dict[str, str | None]:
    cursor.execute(
        f"SELECT article_id, classified_by FROM {table} WHERE article_id = ANY(%s)",
        [list(article_ids)],
    )
    return dict(cursor.fetchall())


def publish(
    cursor: Cursor, models: Mapping[str, str | None], verdicts: Mapping[SentenceKey, Answer]
) -> None:
    """Each article's event sentences by its model, as people amend them. Replaces earlier ones."""
    cursor.execute(
        """SELECT article_id, position, model FROM predictions
           WHERE article_id = ANY(%s) AND is_event""",
        [list(models)],
    )
    rows: list[tuple[object, ...]] = [
        (key, position, model, None, None)
        for key, position, model in cursor
        if model == models[key] and (key, position) not in verdicts
    ]
    rows += [
        (key, position, models[key], answer.kind, answer.labeller)
        for (key, position), answer in verdicts.items()
        if answer.is_event and models[key]
    ]
    cursor.execute("DELETE FROM loaded_predictions WHERE article_id = ANY(%s)", [list(models)])
    columns = ("article_id", "position", "model", "checked_kind", "checked_by")
    copy_rows(cursor, "loaded_predictions", columns, rows)


def probabilities(cursor: Cursor, article_ids: Sequence[str]) -> dict[str, list[float]]:
    """Those that are to be loaded, in reading order. An article that is not classified has none."""
    cursor.execute(
        """SELECT article_id, ARRAY(SELECT probability FROM predictions
                                    WHERE article_id = backlog.article_id AND model = classified_by
                                    ORDER BY position)
           FROM backlog WHERE article_id = ANY(%s) AND classified_by IS NOT NULL""",
        [list(article_ids)],
    )
    return dict(cursor.fetchall())


def set_verdicts(cursor: Cursor, scores: Mapping[str, float], article_ids: Sequence[str]) -> None:
    cursor.execute(
        f"""UPDATE articles SET (classified_by, event_score, is_event_article) = (
                SELECT classified_by, event_score,
                       CASE WHEN event_score IS NOT NULL THEN {IS_EVENT_ARTICLE} END
                FROM backlog, (SELECT score AS event_score) AS given
                WHERE article_id = articles.article_id)
            FROM unnest(%(ids)s::text[], %(scores)s::float8[]) AS scored (id, score)
            WHERE article_id = id AND article_id = ANY(%(ids)s)""",
        {"ids": list(article_ids), "scores": [scores.get(key) for key in article_ids]},
    )


def refresh_statistics(cursor: Cursor) -> None:
    """The embedded server seldom stays up long enough for autovacuum to do this."""
    cursor.execute(
        "ANALYZE (SKIP_LOCKED) records, articles, sentences, predictions, loaded_predictions, "
        "event_reports, events, planned_events, background_events, issued_event_ids"
    )
