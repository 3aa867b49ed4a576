"""The next sentence to label, and how far labellers agree."""

from collections.abc import Mapping
from dataclasses import dataclass

from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.labels.review_labels import IS_FROM_BROWSER, ORIGINS
from protestwire.store.labels.review_turns import IS_FREE
from protestwire.store.labels.samples import ANSWER

_LABELLED = "labelled_articles JOIN labelled_sentences USING (labelled_article_id)"
# Each labeller's own last word on each sentence.
_OPINIONS = """(SELECT DISTINCT ON (labelled_sentence_id, labeller) * FROM labels
                WHERE NOT is_final AND labelled_sentence_id IN
                    (SELECT labelled_sentence_id FROM labels GROUP BY 1 HAVING count(*) > 1)
                ORDER BY labelled_sentence_id, labeller, labelled_at DESC)"""
_DISPUTES = f"""SELECT labelled_sentence_id FROM {_OPINIONS} AS opinion
                WHERE labelled_sentence_id NOT IN
                    (SELECT labelled_sentence_id FROM labels WHERE is_final)
                GROUP BY 1 HAVING count(DISTINCT is_event) > 1 OR count(DISTINCT kind) > 1"""
_QUEUES = {
    "uncertain": f"""
        SELECT article_id, position, text, NULL
        FROM predictions JOIN sentences USING (article_id, position),
             LATERAL (SELECT FROM articles WHERE article_id = predictions.article_id
                      AND classified_by = model AND duplicate_of IS NULL LIMIT 1) AS counting
        WHERE NOT is_screened_out AND {IS_FREE}
          AND NOT EXISTS (SELECT FROM {_LABELLED} WHERE article_id = sentences.article_id
                          AND (text = sentences.text OR split = 'test'))
        ORDER BY round(abs(probability - 0.5) * 100), hashtext(article_id || position::text)""",
    "random": f"""
        SELECT article_id, position, text, NULL FROM sampled_sentences AS sampled
        WHERE sample_id = %(sample)s AND NOT EXISTS ({ANSWER}) AND {IS_FREE}
        ORDER BY turn""",
    "second": f"""
        SELECT article_id, position, text, NULL FROM {_LABELLED}
        WHERE article_id IS NOT NULL AND {IS_FREE} AND labelled_sentence_id IN (
            SELECT labelled_sentence_id FROM labels GROUP BY 1
            HAVING count(DISTINCT labeller) = 1 AND min(labeller) <> %(by)s
               AND bool_or({IS_FROM_BROWSER}) AND NOT bool_or(is_final))
        ORDER BY md5(%(by)s || labelled_sentence_id)""",
    "disputes": f"""
        SELECT article_id, position, text, labelled_sentence_id FROM {_LABELLED}
        WHERE labelled_sentence_id IN ({_DISPUTES}) AND {IS_FREE} ORDER BY labelled_sentence_id""",
}
QUEUES = tuple(_QUEUES)


@dataclass(frozen=True)
class QueueItem:
    """`position` may be out of date. Only a dispute has a `number`, and may lack an article."""

    article_id: str | None
    position: int | None
    text: str
    number: int | None = None


def next_item(
    cursor: Cursor, queue: str, labeller: str, sample_id: int | None = None
) -> QueueItem | None:
    """Not one that they have skipped, nor one on another's screen unless no other is left."""
    names = {"queue": queue, "by": labeller, "sample": sample_id}
    for may_share in (False, True):
        cursor.execute(f"{_QUEUES[queue]} LIMIT 1", names | {"may_share": may_share})
        if cursor.rowcount:
            return QueueItem(*one_row(cursor))
    return None


def has_any(cursor: Cursor, queue: str, labeller: str, sample_id: int | None) -> bool:
    """Skipped sentences included."""
    names = {"queue": None, "by": labeller, "sample": sample_id, "may_share": True}
    cursor.execute(f"{_QUEUES[queue]} LIMIT 1", names)
    return bool(cursor.rowcount)


def dispute(cursor: Cursor, sentence: int) -> QueueItem | None:
    cursor.execute(
        f"""SELECT article_id, position, text, labelled_sentence_id FROM {_LABELLED}
            WHERE labelled_sentence_id = %s AND labelled_sentence_id IN ({_DISPUTES})""",
        [sentence],
    )
    return next((QueueItem(*row) for row in cursor), None)


def stamp(cursor: Cursor, queue: str, labeller: str) -> str:
    """Changes whenever they give or undo a label there."""
    cursor.execute(
        """SELECT left(md5(concat(count(*), max(labelled_at))), 8) FROM labels
           WHERE origin = %s AND labeller = %s""",
        [ORIGINS[queue], labeller],
    )
    return str(one_row(cursor)[0])


def done_by(cursor: Cursor, labeller: str) -> Mapping[str, int]:
    cursor.execute(
        f"SELECT origin, count(*) FROM labels WHERE labeller = %s AND {IS_FROM_BROWSER} GROUP BY 1",
        [labeller],
    )
    counts = dict(cursor.fetchall())
    return {way: counts.get(origin, 0) for way, origin in ORIGINS.items()}


def open_disputes(cursor: Cursor) -> int:
    cursor.execute(f"SELECT count(*) FROM ({_DISPUTES}) AS disputes")
    return int(one_row(cursor)[0])


def opinions(cursor: Cursor, sentence: int) -> list[NamedRow]:
    cursor.execute(
        """SELECT DISTINCT ON (labeller) labeller, is_event, kind, labelled_at FROM labels
           WHERE labelled_sentence_id = %s ORDER BY labeller, labelled_at DESC""",
        [sentence],
    )
    return records(cursor)


def pairs(cursor: Cursor, limit: int, offset: int = 0) -> list[NamedRow]:
    """What each two labellers said of the sentences that both labelled, before any settling."""
    cursor.execute(
        f"""WITH opinions AS {_OPINIONS}
            SELECT one.labeller AS first, other.labeller AS second, count(*) AS sentences,
                   count(*) FILTER (WHERE one.is_event = other.is_event) AS agreed,
                   count(*) FILTER (WHERE one.is_event) AS first_events,
                   count(*) FILTER (WHERE other.is_event) AS second_events,
                   count(one.kind = other.kind) AS kinds,
                   count(*) FILTER (WHERE one.kind = other.kind) AS kinds_agreed,
                   count(*) OVER () AS total
            FROM opinions AS one JOIN opinions AS other USING (labelled_sentence_id)
            WHERE one.labeller < other.labeller
            GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT %s OFFSET %s""",
        [limit, offset],
    )
    return records(cursor)
