"""Declarations of users' variables."""

from typing import Any

from protestwire.schema.study.variables import Score, ValueScore, Variable
from protestwire.store.database import Cursor, NamedRow, records

# Their columns stand beside variables' in some table or query.
_BESIDE = ("all_events", "event_details", "event_evidence", "event_spans", "countries")


def lock(cursor: Cursor) -> None:
    """Against other declarations, and against answers, which `hold` them."""
    cursor.execute("LOCK variables IN EXCLUSIVE MODE")


def hold(cursor: Cursor) -> None:
    cursor.execute("LOCK variables IN ROW SHARE MODE")


def declared(cursor: Cursor) -> tuple[Variable, ...]:
    cursor.execute(
        """SELECT variable, type, meaning, choices, score
           FROM variables LEFT JOIN variable_classifiers USING (variable) ORDER BY declared_at"""
    )
    return tuple(
        Variable(name, type_, meaning, tuple(choices), score and _score(score))
        for name, type_, meaning, choices, score in cursor
    )


def save(cursor: Cursor, variable: Variable, by: str) -> None:
    cursor.execute(
        """INSERT INTO variables (variable, type, choices, meaning, declared_by)
           VALUES (%s, %s, %s, %s, %s) ON CONFLICT (variable)
           DO UPDATE SET (choices, meaning) = (excluded.choices, excluded.meaning)""",
        [variable.name, variable.type, list(variable.choices), variable.meaning, by],
    )


def remove(cursor: Cursor, name: str) -> None:
    cursor.execute(
        """DELETE FROM variables WHERE variable = %(name)s;
           UPDATE variable_answers SET answers = answers - %(name)s WHERE answers ? %(name)s;
           DELETE FROM variable_answers WHERE answers = '{}'""",
        {"name": name},
    )


def column_names(cursor: Cursor) -> set[str]:
    cursor.execute(
        "SELECT attname FROM pg_attribute WHERE attrelid = ANY(%s::regclass[])", [list(_BESIDE)]
    )
    return {name for (name,) in cursor}


def tallies(cursor: Cursor) -> dict[str, NamedRow]:
    """How many of `events` have each basis, and how many answers are of other events."""
    cursor.execute(
        """SELECT variable, answered, predicted, events - answered - predicted AS blank,
                  (SELECT count(DISTINCT cited_id)
                   FROM variable_answers JOIN event_ids USING (cited_id)
                   WHERE answers->variable <> 'null' AND undone_at IS NULL
                     AND status IS DISTINCT FROM 'new') AS uncounted
           FROM (SELECT variable, count(*) FILTER (WHERE basis = 'person') AS answered,
                        count(*) FILTER (WHERE basis = 'predicted') AS predicted
                 FROM variables LEFT JOIN event_variables USING (variable) GROUP BY 1) AS known,
                (SELECT count(*) FROM events) AS _ (events)"""
    )
    return {row.pop("variable"): row for row in records(cursor)}


def _score(stored: dict[str, Any]) -> Score:
    values = tuple(ValueScore(**one) for one in stored.pop("values"))
    return Score(**stored, values=values)
