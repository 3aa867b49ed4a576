"""A study's own variables in an event's forms. templates/variables.html writes the inputs."""

from typing import Any

from protestwire.schema.study.variables import written
from protestwire.store.database import Cursor
from protestwire.store.study import answers
from protestwire.workflows.study import answering
from protestwire_pages.requests import PageRequest

ANSWERS_LISTED = 20


def save(
    cursor: Cursor, request: PageRequest, event_id: str, article_id: str | None = None
) -> None:
    typed, seen = ({event_id: _sent(request, prefix)} for prefix in ("answer:", "seen:"))
    answering.answer(cursor, typed, request.user, seen, article_id)


def for_templates(cursor: Cursor, event_ids: list[str]) -> dict[str, Any]:
    return {"codings": answering.codings(cursor, event_ids), "as_typed": written}


def with_history(cursor: Cursor, event_id: str) -> dict[str, Any]:
    rows = answers.history(cursor, event_id, ANSWERS_LISTED)
    listed = [row | {"description": answering.described(row["answers"])} for row in rows]
    return for_templates(cursor, [event_id]) | {"answer_history": listed}


def _sent(request: PageRequest, prefix: str) -> dict[str, str]:
    names = (name for name in request.form if name.startswith(prefix))
    return {name.removeprefix(prefix): request.text(name) for name in names}
