"""The classifiers of users' variables, and what they say of events."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from protestwire.models.variables import LinearClassifier
from protestwire.schema.study.variables import Score, Value
from protestwire.store.database import Cursor, NamedRow, copy_rows, records

_STORED = np.dtype("<f4")


@dataclass(frozen=True)
class Filler:
    variable: str
    coder: str
    classifier: LinearClassifier
    trained_by: str


def fillers(cursor: Cursor) -> list[Filler]:
    cursor.execute("SELECT variable, coder, classes, weights, trained_by FROM variable_classifiers")
    return [
        Filler(variable, coder, _classifier(classes, weights), by)
        for variable, coder, classes, weights, by in cursor
    ]


def add_filler(cursor: Cursor, filler: Filler, score: Score) -> None:
    cursor.execute(
        """INSERT INTO variable_classifiers (variable, coder, classes, weights, score, trained_by)
           VALUES (%s, %s, %s, %s, %s, %s)""",
        [
            filler.variable,
            filler.coder,
            json.dumps(filler.classifier.classes),
            _packed(filler.classifier),
            json.dumps(asdict(score)),
            filler.trained_by,
        ],
    )


def remove_filler(cursor: Cursor, variable: str) -> None:
    """With its predictions."""
    cursor.execute("DELETE FROM variable_classifiers WHERE variable = %s", [variable])


def all_event_ids(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT event_id FROM all_events")
    return [event_id for (event_id,) in cursor]


def clear(cursor: Cursor, event_ids: Sequence[str]) -> None:
    cursor.execute("DELETE FROM variable_predictions WHERE event_id = ANY(%s)", [list(event_ids)])


def add(cursor: Cursor, variable: str, predicted: Iterable[tuple[str, Value, float]]) -> None:
    """Each is an event, its value and the probability."""
    rows = ((key, variable, json.dumps(value), chance) for key, value, chance in predicted)
    copy_rows(
        cursor, "variable_predictions", ("event_id", "variable", "value", "probability"), rows
    )


def of_events(cursor: Cursor, event_ids: Sequence[str]) -> dict[tuple[str, str], NamedRow]:
    """By event and variable."""
    cursor.execute("SELECT * FROM variable_predictions WHERE event_id = ANY(%s)", [list(event_ids)])
    return {(row["event_id"], row["variable"]): row for row in records(cursor)}


def _packed(classifier: LinearClassifier) -> bytes:
    rows = np.vstack([classifier.weights, classifier.intercepts, classifier.offsets])
    return rows.astype(_STORED).tobytes()


def _classifier(classes: Sequence[Value], packed: bytes) -> LinearClassifier:
    rows = np.frombuffer(packed, _STORED).reshape(-1, len(classes))
    return LinearClassifier(tuple(classes), rows[:-2], rows[-2], rows[-1])
