"""Reading the stored labels."""

from collections.abc import Sequence
from typing import Any

from protestwire.schema.labels import SPLITS, LabelledSentence
from protestwire.store.database import Cursor
from protestwire.store.labels.samples import WEIGHTS

EXPORTED_COLUMNS = (
    "sentence",
    "label",
    "kind",
    "split",
    "article_id",
    "position",
    "url",
    "source",
    "country",
    "origin",
    "labeller",
    "labelled_at",
    "is_final",
    "is_withheld",
    "labelled_article_id",
    "weight",
)

_EVERY_LABEL = """labels JOIN labelled_sentences USING (labelled_sentence_id)
                  JOIN labelled_articles USING (labelled_article_id)"""


def labelled(cursor: Cursor, splits: Sequence[str] = SPLITS) -> list[LabelledSentence]:
    """Each sentence that is not withheld, once, as `sentence_labels` decides it.

    Articles come in the order in which they were stored, and sentences in reading order.
    """
    cursor.execute(
        f"""WITH named AS (
               SELECT labelled_article_id,
                      row_number() OVER (PARTITION BY name ORDER BY labelled_article_id) AS nth
               FROM labelled_articles)
           SELECT text, is_event, kind, split,
                  article_name || CASE WHEN nth > 1 THEN ' #' || nth ELSE '' END,
                  position, source, country, NULL AS soft_label, coalesce(weight, 1)
           FROM sentence_labels JOIN named USING (labelled_article_id)
           LEFT JOIN {WEIGHTS} USING (labelled_sentence_id)
           WHERE split = ANY(%s) AND NOT is_withheld
           ORDER BY labelled_article_id, position, labelled_sentence_id""",
        [list(splits)],
    )
    return [LabelledSentence(*row) for row in cursor]


def counts(cursor: Cursor) -> list[tuple[str, str, str, int, int, int]]:
    """Labels, those that say event, and those withheld, by origin, labeller and split."""
    cursor.execute(
        f"""SELECT origin, labeller, split, count(*), count(*) FILTER (WHERE is_event),
                   count(*) FILTER (WHERE is_withheld)
            FROM {_EVERY_LABEL}
            GROUP BY 1, 2, 3 ORDER BY 1, 2, array_position(%s, split)""",
        [list(SPLITS)],
    )
    return list(cursor)


def totals(cursor: Cursor) -> list[tuple[str, int, int, int, int]]:
    """Sentences in use, their events, their articles and their open disputes, by split."""
    cursor.execute(
        """SELECT split, count(*), count(*) FILTER (WHERE is_event),
                  count(DISTINCT labelled_article_id), count(*) FILTER (WHERE is_disputed)
           FROM sentence_labels WHERE NOT is_withheld
           GROUP BY 1 ORDER BY array_position(%s, split)""",
        [list(SPLITS)],
    )
    return list(cursor)


def origins(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT DISTINCT origin FROM labels ORDER BY 1")
    return [origin for (origin,) in cursor]


def exported(
    cursor: Cursor, origin: str | None = None, split: str | None = None
) -> list[tuple[Any, ...]]:
    """Every label, in EXPORTED_COLUMNS."""
    cursor.execute(
        f"""SELECT text, is_event::int, kind::text, split, name, position, url, source, country,
                   origin, labeller,
                   to_char(labelled_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'),
                   is_final::int, is_withheld::int, labelled_article_id, weight
            FROM {_EVERY_LABEL} LEFT JOIN {WEIGHTS} USING (labelled_sentence_id)
            WHERE origin = coalesce(%s, origin) AND split = coalesce(%s, split)
            ORDER BY labelled_article_id, labelled_sentence_id, label_id""",
        [origin, split],
    )
    return cursor.fetchall()
