"""People's answers for variables."""

import json
from collections.abc import Mapping, Sequence

from protestwire.schema.study.variables import Value
from protestwire.store.database import Cursor, NamedRow, records

# By variable. None takes an answer back.
Answers = Mapping[str, Value | None]

_OF_THE_EVENT = """cited_id IN (SELECT cited_id FROM event_ids WHERE event_id = %(event)s)"""


def lock(cursor: Cursor) -> None:
    """So that what was compared with a person's screen still stands when the answer is saved."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire answers'))")


def events_today(cursor: Cursor, cited_ids: Sequence[str]) -> dict[str, str]:
    """Withdrawn and unknown ids are left out."""
    cursor.execute(
        """SELECT cited_id, event_id FROM event_ids
           WHERE cited_id = ANY(%s) AND event_id IS NOT NULL""",
        [list(cited_ids)],
    )
    return dict(cursor.fetchall())


def standing(cursor: Cursor, event_ids: Sequence[str]) -> dict[tuple[str, str], NamedRow]:
    """By event and variable."""
    cursor.execute("SELECT * FROM event_answers WHERE event_id = ANY(%s)", [list(event_ids)])
    return {(row["event_id"], row["variable"]): row for row in records(cursor)}


def of_variable(cursor: Cursor, name: str) -> dict[str, Value]:
    cursor.execute(
        "SELECT event_id, value FROM event_answers WHERE variable = %s ORDER BY 1", [name]
    )
    return dict(cursor.fetchall())


def values_ever_given(cursor: Cursor, name: str) -> list[Value]:
    """Also those that an undo could bring back. A value comes once for each answer."""
    cursor.execute(
        """SELECT answers->%(name)s FROM variable_answers
           WHERE answers->%(name)s <> 'null' AND undone_at IS NULL""",
        {"name": name},
    )
    return [value for (value,) in cursor]


def add(cursor: Cursor, by_event: Mapping[str, Answers], by: str, article_id: str | None) -> None:
    cursor.execute(
        """INSERT INTO variable_answers (cited_id, answers, answered_by, article_id)
           SELECT *, %s, %s FROM unnest(%s::text[], %s::jsonb[])""",
        [by, article_id, list(by_event), [json.dumps(dict(one)) for one in by_event.values()]],
    )


def history(cursor: Cursor, event_id: str, limit: int) -> list[NamedRow]:
    """The latest first, with those of the events that were merged into it."""
    cursor.execute(
        f"""SELECT * FROM variable_answers WHERE {_OF_THE_EVENT}
            ORDER BY answer_id DESC LIMIT %(limit)s""",
        {"event": event_id, "limit": limit},
    )
    return records(cursor)


def undo(cursor: Cursor, event_id: str, answer_id: int | None, by: str) -> Answers | None:
    """That of the event's answers, or its latest. Returns it, unless there is none to undo."""
    cursor.execute(
        f"""UPDATE variable_answers SET undone_by = %(by)s, undone_at = clock_timestamp()
            WHERE answer_id = (SELECT max(answer_id) FROM variable_answers
                               WHERE {_OF_THE_EVENT} AND undone_at IS NULL
                                 AND answer_id = coalesce(%(answer)s, answer_id))
            RETURNING answers""",
        {"event": event_id, "answer": answer_id, "by": by},
    )
    return next((answers for (answers,) in cursor), None)


def undo_in_article(cursor: Cursor, article_id: str, by: str, correction_id: int | None) -> bool:
    """The person's latest there, if it came after that correction. Returns whether one did."""
    cursor.execute(
        """UPDATE variable_answers SET undone_by = %(by)s, undone_at = clock_timestamp()
           WHERE answer_id = (SELECT max(answer_id) FROM variable_answers
                              WHERE article_id = %(article)s AND answered_by = %(by)s
                                AND undone_at IS NULL)
             AND answered_at > ALL(SELECT corrected_at FROM event_corrections
                                   WHERE correction_id = %(correction)s)""",
        {"article": article_id, "by": by, "correction": correction_id},
    )
    return bool(cursor.rowcount)
