"""`project.variables`."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager

import pandas as pd

from protestwire.api import arguments
from protestwire.api.frames import frame
from protestwire.api.wording import python_errors
from protestwire.errors import ProtestwireError
from protestwire.schema.study.variables import Score
from protestwire.stages.registry import user_name
from protestwire.store.database import Cursor
from protestwire.workflows.study import answering, variables

_SCORES = ("accuracy", "baseline", "kappa")


class Variables:
    """A study's own variables, which become columns, filters and groupings of its events."""

    def __init__(self, transaction: Callable[[], AbstractContextManager[Cursor]]) -> None:
        self._transaction = transaction

    def __repr__(self) -> str:
        return repr(self.table())

    @python_errors()
    def table(self) -> pd.DataFrame:
        """With the events that are answered, predicted and blank, and the classifier's score."""
        with self._transaction() as cursor:
            tallies = variables.listed(cursor)
        columns = [("variable", "text"), ("type", "text"), ("choices", "list"), ("meaning", "text")]
        columns += [(name, "integer") for name in ("answered", "predicted", "blank")]
        rows = (
            (
                *(one.variable.name, one.variable.type, list(one.variable.choices)),
                *(one.variable.meaning, one.answered, one.predicted, one.blank),
                *(getattr(one.variable.score, name, None) for name in _SCORES),
            )
            for one in tallies
        )
        return frame([*columns, *((name, "number") for name in _SCORES)], rows)

    @python_errors()
    def add(
        self, name: str, type: str, choices: Iterable[object] = (), *, meaning: str | None = None
    ) -> None:
        """`type` is yes-no, choice or number. Repeat it to change the meaning or the choices."""
        listed = map(str, arguments.several(choices))
        meaning = None if meaning is None else str(meaning)
        with self._transaction() as cursor:
            variables.declare(cursor, str(name), str(type), listed, meaning, user_name())

    @python_errors()
    def answer(self, name: str, values: "Mapping[str, object] | pd.Series") -> int:
        """Values by event id, as a dict or a Series. Returns the number of events that changed.

        An empty text takes an answer back. A missing value is skipped.
        """
        if not isinstance(values, Mapping | pd.Series):
            raise ProtestwireError("Give the answers by event id, as a dict or a Series.")
        typed: dict[str, dict[str, object]] = {}
        for event_id, value in values.items():
            if pd.isna(value) is True:
                continue
            if typed.setdefault(str(event_id), {str(name): value}) != {str(name): value}:
                raise ProtestwireError(f"{event_id} is given twice, with different answers.")
        with self._transaction() as cursor:
            return answering.answer(cursor, typed, user_name())

    @python_errors()
    def undo(self, event_id: str) -> None:
        """The event's latest answers."""
        with self._transaction() as cursor:
            answering.undo(cursor, str(event_id), user_name())

    @python_errors()
    def fill(self, name: str, *, force: bool = False) -> Score:
        """Learn from people's answers, and predict the other events, those of later runs too."""
        with self._transaction() as cursor:
            return variables.fill(cursor, str(name), user_name(), force=force)[0]

    @python_errors()
    def unfill(self, name: str) -> None:
        """Remove the classifier and its predictions. People's answers stay."""
        with self._transaction() as cursor:
            variables.unfill(cursor, str(name))

    @python_errors()
    def remove(self, name: str, *, force: bool = False) -> None:
        with self._transaction() as cursor:
            variables.remove(cursor, str(name), force=force)
