"""The only statements that add, change or delete a label."""

from collections.abc import Collection, Sequence
from dataclasses import fields

from protestwire.store.database import Cursor
from protestwire.store.labels.label_set import Label, lock
from protestwire.store.labels.review_labels import IS_FROM_BROWSER

_COLUMNS = [field.name for field in fields(Label)]
_PUT = f"""
    INSERT INTO labels (label_id, {", ".join(_COLUMNS)})
    SELECT (SELECT coalesce(max(label_id), 0) FROM labels) + nth, {", ".join(_COLUMNS)}
    FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::boolean[], %s::text[]::event_kind[],
                %s::boolean[], %s::timestamptz[])
         WITH ORDINALITY AS given ({", ".join(_COLUMNS)}, nth)
    ON CONFLICT (labelled_sentence_id, origin, labeller) DO UPDATE
    SET (is_event, kind, is_final, labelled_at)
        = (excluded.is_event, excluded.kind, excluded.is_final, excluded.labelled_at)"""


def write(cursor: Cursor, given: Sequence[Label], taken_back: Collection[int]) -> set[str]:
    """A label replaces the one of its sentence, origin and labeller.

    Returns the stored articles whose event sentences this may amend.
    """
    lock(cursor)
    cursor.execute(
        "SELECT labelled_sentence_id FROM labels WHERE label_id = ANY(%s::bigint[])",
        [list(taken_back)],
    )
    sentences = [number for (number,) in cursor] + [label.labelled_sentence_id for label in given]
    amended_before = amended_by(cursor, sentences)
    cursor.execute("DELETE FROM labels WHERE label_id = ANY(%s::bigint[])", [list(taken_back)])
    last = {(label.labelled_sentence_id, label.origin, label.labeller): label for label in given}
    cursor.execute(_PUT, [[getattr(label, name) for label in last.values()] for name in _COLUMNS])
    return amended_before | amended_by(cursor, sentences)


def amended_by(cursor: Cursor, sentences: Collection[int]) -> set[str]:
    """The stored articles of those sentences that have a label from the browser."""
    cursor.execute(
        f"""SELECT article_id FROM labels JOIN labelled_sentences USING (labelled_sentence_id)
            JOIN labelled_articles USING (labelled_article_id)
            WHERE labelled_sentence_id = ANY(%s::bigint[]) AND article_id IS NOT NULL
              AND {IS_FROM_BROWSER}""",
        [list(sentences)],
    )
    return {article_id for (article_id,) in cursor}
