"""`project.scopes`."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import pandas as pd

from protestwire.api import arguments
from protestwire.api.frames import frame
from protestwire.api.wording import python_errors
from protestwire.schema.filters import NO_SCOPE
from protestwire.stages.registry import user_name
from protestwire.store.database import Cursor
from protestwire.workflows.study import scopes


class Scopes:
    """Named filters that say which events a study is about."""

    def __init__(self, transaction: Callable[[], AbstractContextManager[Cursor]]) -> None:
        self._transaction = transaction

    def __repr__(self) -> str:
        return repr(self.table())

    @python_errors()
    def table(self) -> pd.DataFrame:
        with self._transaction() as cursor:
            saved = scopes.listed(cursor)
        return frame(
            [("scope", "text"), ("is_in_use", "boolean"), ("filters", "text")],
            ((one.name, one.is_in_use, one.filters.described) for one in saved),
        )

    @python_errors()
    def save(self, name: str, *, force: bool = False, **filters: object) -> None:
        """It applies where `scope=name` is given, and everywhere after `use`."""
        chosen = arguments.event_filters(filters)
        with self._transaction() as cursor:
            scopes.save(cursor, str(name), chosen, user_name(), force=force)

    @python_errors()
    def use(self, name: str | None) -> None:
        """Apply it, for everybody, wherever no other is named. None applies none."""
        with self._transaction() as cursor:
            scopes.use(cursor, NO_SCOPE if name is None else str(name))

    @python_errors()
    def remove(self, name: str) -> None:
        with self._transaction() as cursor:
            scopes.remove(cursor, str(name))
