"""`project.sources`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from datetime import date

import pandas as pd

from protestwire.api import arguments
from protestwire.api.frames import frame
from protestwire.api.progress import progress_bars
from protestwire.api.wording import python_errors
from protestwire.store.collecting import links, sources
from protestwire.store.database import Database, NamedRow
from protestwire.workflows.collecting import collecting
from protestwire.workflows.collecting import sources as managing

Names = str | Iterable[str]

_TYPES = {
    **dict.fromkeys(("is_paused", "is_polled", "is_final"), "boolean"),
    **dict.fromkeys(("last_success", "succeeded_at"), "zoned time"),
    **dict.fromkeys(("fetched", "waiting", "failed", "attempts", "polled"), "integer"),
    **dict.fromkeys(("files", "notes"), "list"),
    "articles_a_day": "number",
}


class Sources:
    """The sites whose news is collected. Requests name PROTESTWIRE_CONTACT."""

    def __init__(self, connected: Callable[[], AbstractContextManager[Database]]) -> None:
        self._connected = connected

    def __repr__(self) -> str:
        return repr(self.table())

    @python_errors()
    def table(self) -> pd.DataFrame:
        with self._connected() as database, database.transaction() as cursor:
            return _frame(
                sources.health(cursor),
                "source site country_code time_zone is_paused last_success articles_a_day "
                "fetched waiting failed problem last_error",
            )

    @python_errors()
    def feeds(self, name: str | None = None) -> pd.DataFrame:
        with self._connected() as database, database.transaction() as cursor:
            listed = sources.feeds(cursor, name and managing.called(cursor, str(name)).name)
        return _frame(listed, "source url kind is_polled succeeded_at error")

    @python_errors()
    def failures(self, name: str) -> pd.DataFrame:
        with self._connected() as database, database.transaction() as cursor:
            listed = links.failures(cursor, managing.called(cursor, str(name)).name, None)
        return _frame(listed, "url error attempts is_final")

    @python_errors()
    def add(
        self,
        url: str,
        *,
        name: str | None = None,
        country: str | None = None,
        time_zone: str | None = None,
        feeds: Names = (),
    ) -> pd.DataFrame:
        """Returns its feeds and sitemaps. With `feeds`, no others are polled."""
        given = _text(name), _text(country), _text(time_zone), arguments.names(feeds, "feeds")
        with self._connected() as database, progress_bars(False) as report:
            added, _ = managing.add(database, str(url), report, *given)
        return self.feeds(added)

    @python_errors()
    def set(
        self,
        name: str,
        *,
        add_feeds: Names = (),
        drop_feeds: Names = (),
        country: str | None = None,
        time_zone: str | None = None,
        clear_gaps: bool = False,
    ) -> None:
        """`clear_gaps` says that what its polls missed has been made up."""
        feeds = arguments.names(add_feeds, "add_feeds"), arguments.names(drop_feeds, "drop_feeds")
        home = _text(country), _text(time_zone)
        with self._connected() as database, progress_bars(False) as report:
            managing.change(database, str(name), report, *feeds, *home, clear_gaps)

    @python_errors()
    def pause(self, name: str) -> None:
        with self._connected() as database, database.transaction() as cursor:
            managing.set_paused(cursor, str(name), True)

    @python_errors()
    def resume(self, name: str) -> None:
        with self._connected() as database, database.transaction() as cursor:
            managing.set_paused(cursor, str(name), False)

    @python_errors()
    def remove(self, name: str) -> None:
        """Its articles stay."""
        with self._connected() as database, database.transaction() as cursor:
            managing.remove(cursor, str(name))

    @python_errors()
    def collect(
        self,
        *,
        since: date | str | None = None,
        source: Names = (),
        retry: bool = False,
        minutes: float | None = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """Poll once. A row for each source, with the `files` that `run` can load.

        It raises if no source answers. While another is at work, it has no rows and a warning.
        """
        asked = arguments.names(source, "source"), arguments.day(since), retry, minutes
        with self._connected() as database, progress_bars(progress) as report:
            collected = collecting.collect(database, report, *asked)
        collected.require_any_answer()
        rows = [vars(one) for one in collected.outcomes]
        found = _frame(rows, "source polled fetched failed waiting files notes")
        if collected.is_left_to_another:
            found.attrs["warnings"] = ["Another collect is at work."]
        return found


def _frame(rows: Sequence[NamedRow], columns: str) -> pd.DataFrame:
    typed = [(name, _TYPES.get(name, "text")) for name in columns.split()]
    return frame(typed, (tuple(row[name] for name, _ in typed) for row in rows))


def _text(given: object) -> str | None:
    return None if given is None else str(given)
