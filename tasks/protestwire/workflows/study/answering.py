"""A person's answers for variables. They change no field of an event, and check none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from protestwire.errors import ProtestwireError
from protestwire.exports.typed_variables import parse_answer, variable_named
from protestwire.schema.study.variables import Value, Variable, written
from protestwire.store.database import Cursor
from protestwire.store.study import answers, predictions, variables
from protestwire.store.study.answers import Answers
from protestwire.text.cleaning import storable

# By variable, as typed. An empty one takes the answer back.
Typed = Mapping[str, object]


@dataclass(frozen=True)
class Coding:
    """What is known of one variable of one event."""

    variable: Variable
    answer: Value | None
    answered_by: str | None
    prediction: Value | None
    probability: float | None


def codings(cursor: Cursor, event_ids: Sequence[str]) -> dict[str, list[Coding]]:
    declared = variables.declared(cursor)
    given, predicted = answers.standing(cursor, event_ids), predictions.of_events(cursor, event_ids)

    def coding(event_id: str, variable: Variable) -> Coding:
        answer, said = (rows.get((event_id, variable.name), {}) for rows in (given, predicted))
        return Coding(
            variable,
            answer.get("value"),
            answer.get("answered_by"),
            said.get("value"),
            said.get("probability"),
        )

    return {event_id: [coding(event_id, one) for one in declared] for event_id in event_ids}


def answer(
    cursor: Cursor,
    typed: Mapping[str, Typed],
    by: str,
    seen: Mapping[str, Typed] | None = None,
    article_id: str | None = None,
) -> int:
    """By event id, which may since have been merged. Returns the number of events that changed.

    With `seen`, the answers that were on the person's screen, only what differs from them is
    saved, and not over an answer that somebody has given meanwhile. `article_id` is open in
    the checking queue.
    """
    variables.hold(cursor)
    answers.lock(cursor)
    declared = variables.declared(cursor)
    today = _events_today(cursor, list(typed))
    standing = answers.standing(cursor, list(today.values()))
    wanted: dict[tuple[str, str], Value | None] = {}
    changes: dict[str, dict[str, Value | None]] = {}
    for cited_id, values in typed.items():
        event_id = today[cited_id]
        shown = None if seen is None else _parsed(declared, seen.get(cited_id, {}))
        for name, value in _parsed(declared, values).items():
            if wanted.setdefault((event_id, name), value) != value:
                raise ProtestwireError(f"{cited_id} is now {event_id}, which has another {name}.")
            stored = standing.get((event_id, name), {})
            if value == stored.get("value") or (shown is not None and value == shown.get(name)):
                continue
            if shown is not None and stored and stored["value"] != shown.get(name):
                raise ProtestwireError(
                    f"{stored['answered_by']} has meanwhile answered {name} with "
                    f"{written(stored['value'])}. Nothing is saved: look again, then repeat yours."
                )
            changes.setdefault(event_id, {})[name] = value
    answers.add(cursor, changes, by, article_id)
    return len(changes)


def undo(cursor: Cursor, cited_id: str, by: str, answer_id: int | None = None) -> str:
    """One of the event's answers, or its latest. Returns it in words."""
    answers.lock(cursor)
    event_id = _events_today(cursor, [cited_id])[cited_id]
    if (undone := answers.undo(cursor, event_id, answer_id, by)) is None:
        raise ProtestwireError(f"{event_id} has no such answer left to undo.")
    return described(undone)


def described(given: Answers) -> str:
    return "; ".join(f"{name} {written(value) or 'blank'}" for name, value in given.items())


def _events_today(cursor: Cursor, cited_ids: Sequence[str]) -> dict[str, str]:
    spelt = {cited_id: storable(cited_id).strip().lower() for cited_id in cited_ids}
    today = answers.events_today(cursor, list(spelt.values()))
    for cited_id in cited_ids:
        if spelt[cited_id] not in today:
            raise ProtestwireError(f"No event has the id {cited_id!r:.60}. Nothing is saved.")
    return {cited_id: today[spelt[cited_id]] for cited_id in cited_ids}


def _parsed(declared: Sequence[Variable], typed: Typed) -> Answers:
    named = ((variable_named(declared, name), value) for name, value in typed.items())
    return {variable.name: parse_answer(variable, value) for variable, value in named}
