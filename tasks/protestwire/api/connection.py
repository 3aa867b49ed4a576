"""A project's hold on its database."""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from protestwire.errors import ProtestwireError
from protestwire.settings import Settings
from protestwire.store.database import Cursor, Database, connected, server_url


class Connection:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        with ExitStack() as stack:
            self._url = stack.enter_context(server_url(settings))
            # So that a wrong URL is reported now.
            with connected(self._url, settings):
                self._release = weakref.finalize(self, stack.pop_all().close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        place = "on a server" if self._settings.database_url else f"in {self._settings.home}"
        return f"<Project {place}{'' if self._release.alive else ', closed'}>"

    def close(self) -> None:
        self._release()

    @contextmanager
    def _transaction(self) -> Iterator[Cursor]:
        with self._connected() as database, database.transaction() as cursor:
            yield cursor

    @contextmanager
    def _connected(self, settings: Settings | None = None) -> Iterator[Database]:
        """Anew for each call, so that an interrupted one leaves no lock or transaction behind."""
        if not self._release.alive:
            raise ProtestwireError("This project is closed. Open it again.")
        with connected(self._url, settings or self._settings) as database:
            yield database
