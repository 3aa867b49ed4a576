"""Labels given in the browser. Only these amend `event_sentences`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from protestwire.store.database import Cursor, one_row

ORIGINS = {
    way: f"review: {way}"
    for way in ("uncertain", "random", "second", "disputes", "chosen", "events")
}
# These are given with the model's answer in view, to correct it. The others are blind votes.
CORRECTING = ("chosen", "events")
IS_FROM_BROWSER = f"origin IN {tuple(ORIGINS.values())}"
IS_FROM_QUEUE = f"origin IN {tuple(ORIGINS[way] for way in ORIGINS if way not in CORRECTING)}"


@dataclass(frozen=True)
class Answer:
    is_event: bool
    kind: str | None
    labeller: str


@dataclass(frozen=True)
class DecidedLabel:
    article_id: str
    text: str
    answer: Answer


def sentence_for(cursor: Cursor, article_id: str, text: str, split: str, way: str) -> int:
    """Its number among the labelled sentences. `split` is for a story that has none yet.

    One that is picked from a test article is withheld: it would favour the model that found it.
    """
    cursor.execute(
        """SELECT labelled_article_id, labelled_sentence_id, text
           FROM labelled_articles JOIN labelled_sentences USING (labelled_article_id)
           WHERE article_id = %s ORDER BY 1, 2""",
        [article_id],
    )
    known = cursor.fetchall()
    for _, number, stored in known:
        if stored == text:
            return int(number)
    labelled_article = known[0][0] if known else _add_article(cursor, article_id, split)
    cursor.execute(
        """WITH added AS (
               INSERT INTO labelled_sentences
                   (labelled_sentence_id, labelled_article_id, position, text, source,
                    is_withheld)
               SELECT coalesce(max(labelled_sentence_id), 0) + 1, %(labelled)s,
                      (SELECT min(position) FROM sentences
                       WHERE article_id = %(article)s AND text = %(text)s),
                      %(text)s, (SELECT source FROM articles WHERE article_id = %(article)s),
                      (SELECT %(is_picked)s AND split = 'test' FROM labelled_articles
                       WHERE labelled_article_id = %(labelled)s)
               FROM labelled_sentences RETURNING labelled_sentence_id)
           INSERT INTO uncompared_sentences SELECT * FROM added RETURNING *""",
        {
            "labelled": labelled_article,
            "article": article_id,
            "text": text,
            "is_picked": way in CORRECTING,
        },
    )
    return int(one_row(cursor)[0])


def latest(
    cursor: Cursor, way: str, labeller: str, sample_id: int | None = None
) -> tuple[int, int] | None:
    """The labeller's latest label, and its sentence. With a sample, of those given for it."""
    cursor.execute(
        """SELECT label_id, labelled_sentence_id FROM labels
           WHERE origin = %(origin)s AND labeller = %(by)s AND (%(sample)s IS NULL OR label_id IN (
               SELECT label_id FROM samples JOIN sampled_sentences USING (sample_id)
               WHERE sample_id = %(sample)s AND drawn_at < labelled_at))
           ORDER BY labelled_at DESC LIMIT 1""",
        {"origin": ORIGINS[way], "by": labeller, "sample": sample_id},
    )
    return next(iter(cursor), None)


def opinion(cursor: Cursor, sentence: int, labeller: str) -> Answer | None:
    """The labeller's latest that is not final."""
    return _latest_answer(cursor, "NOT is_final AND labeller = %s", sentence, labeller)


def settlement(cursor: Cursor, sentence: int) -> Answer | None:
    return _latest_answer(cursor, "is_final", sentence)


def _latest_answer(cursor: Cursor, condition: str, *values: object) -> Answer | None:
    cursor.execute(
        f"""SELECT is_event, kind, labeller FROM labels
            WHERE labelled_sentence_id = %s AND {condition} ORDER BY labelled_at DESC LIMIT 1""",
        values,
    )
    return next((Answer(*row) for row in cursor), None)


def implied(cursor: Cursor, article_ids: Sequence[str]) -> dict[int, int]:
    """The labels that corrections of events implied, each with its sentence."""
    cursor.execute(
        """SELECT label_id, labelled_sentence_id
           FROM labels JOIN labelled_sentences USING (labelled_sentence_id)
           JOIN labelled_articles USING (labelled_article_id)
           WHERE origin = %s AND article_id = ANY(%s)""",
        [ORIGINS["events"], list(article_ids)],
    )
    return dict(cursor.fetchall())


def drop_unlabelled(cursor: Cursor, sentences: Sequence[int]) -> None:
    cursor.execute(
        """DELETE FROM labelled_sentences AS sentence WHERE labelled_sentence_id = ANY(%s::bigint[])
           AND NOT EXISTS (SELECT FROM labels
                           WHERE labelled_sentence_id = sentence.labelled_sentence_id)
           RETURNING labelled_article_id""",
        [list(sentences)],
    )
    cursor.execute(
        """DELETE FROM labelled_articles AS article WHERE labelled_article_id = ANY(%s::bigint[])
           AND NOT EXISTS (SELECT FROM labelled_sentences
                           WHERE labelled_article_id = article.labelled_article_id)""",
        [[number for (number,) in cursor]],
    )


def located(cursor: Cursor, sentence: int) -> tuple[str | None, str] | None:
    """The stored article of a labelled sentence, if it has one, and its text."""
    cursor.execute(
        """SELECT article_id, text FROM labelled_sentences
           JOIN labelled_articles USING (labelled_article_id) WHERE labelled_sentence_id = %s""",
        [sentence],
    )
    return next(iter(cursor), None)


def outcomes(cursor: Cursor, article_ids: Iterable[str]) -> dict[str, list[DecidedLabel]]:
    """For each article, those of its story, past or present. The oldest first, its own last."""
    cursor.execute(
        f"""SELECT wanted.article_id, labelled_sentence_id
            FROM labelled_sentences JOIN labelled_articles USING (labelled_article_id)
            JOIN articles AS labelled USING (article_id)
            JOIN articles AS wanted ON coalesce(wanted.duplicate_of, wanted.article_id)
                                     = coalesce(labelled.duplicate_of, labelled.article_id)
            WHERE wanted.article_id = ANY(%(ids)s) AND labelled_sentence_id IN
                (SELECT labelled_sentence_id FROM labels WHERE {IS_FROM_BROWSER})
            UNION
            SELECT successor.article_id, labelled_sentence_id
            FROM pinned_reports AS successor JOIN event_checks USING (check_id)
            JOIN pinned_reports AS pin USING (check_id, sentence_texts)
            JOIN labelled_articles ON labelled_articles.article_id = pin.article_id
            JOIN labelled_sentences USING (labelled_article_id)
            WHERE successor.article_id = ANY(%(ids)s) AND successor.is_inherited
              AND replaced_by IS NULL
              AND text = ANY(sentence_texts)""",
        {"ids": list(article_ids)},
    )
    wanted_by = defaultdict(list)
    for article_id, number in cursor:
        wanted_by[number].append(article_id)
    if not wanted_by:
        return {}
    cursor.execute(
        """SELECT labelled_sentence_id, article_id, text, is_event, kind,
                  (SELECT labeller FROM labels
                   WHERE labelled_sentence_id = decided.labelled_sentence_id
                     AND is_event = decided.is_event
                   ORDER BY is_final DESC, labelled_at DESC LIMIT 1)
           FROM sentence_labels AS decided WHERE labelled_sentence_id = ANY(%s)
           ORDER BY labelled_at""",
        [list(wanted_by)],
    )
    found = defaultdict(list)
    for number, labelled_in, text, *answer in cursor:
        for article_id in wanted_by[number]:
            found[article_id].append(DecidedLabel(labelled_in, text, Answer(*answer)))
    return {
        key: sorted(some, key=lambda outcome: outcome.article_id == key)
        for key, some in found.items()
    }


def articles(cursor: Cursor) -> list[str]:
    cursor.execute(
        f"""SELECT DISTINCT article_id
            FROM labels JOIN labelled_sentences USING (labelled_sentence_id)
            JOIN labelled_articles USING (labelled_article_id)
            WHERE article_id IS NOT NULL AND {IS_FROM_BROWSER}"""
    )
    return [article_id for (article_id,) in cursor]


def exist(cursor: Cursor) -> bool:
    cursor.execute(f"SELECT FROM labels WHERE {IS_FROM_BROWSER} LIMIT 1")
    return bool(cursor.rowcount)


def take_uncompared(cursor: Cursor) -> set[int]:
    cursor.execute("DELETE FROM uncompared_sentences RETURNING *")
    return {number for (number,) in cursor}


def has_uncompared(cursor: Cursor) -> bool:
    cursor.execute("SELECT FROM uncompared_sentences LIMIT 1")
    return bool(cursor.rowcount)


def _add_article(cursor: Cursor, article_id: str, split: str) -> int:
    cursor.execute(
        """INSERT INTO labelled_articles
           SELECT (SELECT coalesce(max(labelled_article_id), 0) + 1 FROM labelled_articles),
                  %(article)s, url, %(article)s,
                  coalesce((SELECT split FROM labelled_articles JOIN articles USING (article_id)
                            WHERE story IN (article_id, duplicate_of)
                            ORDER BY labelled_article_id LIMIT 1), %(split)s)
           FROM (SELECT min(url) AS url, min(coalesce(duplicate_of, article_id)) AS story
                 FROM articles WHERE article_id = %(article)s) AS stored
           RETURNING labelled_article_id""",
        {"article": article_id, "split": split},
    )
    return int(one_row(cursor)[0])
