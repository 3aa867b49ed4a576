"""`open`: a database of articles and events, from Python."""

import re
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import date
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Self

import pandas as pd

from protestwire.api import arguments
from protestwire.api.arguments import PathName, one_of, path_name, several
from protestwire.api.frames import frame, noted_frame
from protestwire.api.progress import progress_bars
from protestwire.api.results import Exported, RunSummary, summarise
from protestwire.api.samples import Samples
from protestwire.api.scopes import Scopes
from protestwire.api.sources import Sources
from protestwire.api.variables import Variables
from protestwire.api.wording import python_errors
from protestwire.errors import ProtestwireError
from protestwire.schema.filters import SCOPE, Filters
from protestwire.schema.occurrences import Tolerance
from protestwire.settings import Settings
from protestwire.store.counts import left_out
from protestwire.store.database import Cursor, Database, connected, server_url
from protestwire.store.views import counts, exports, queries
from protestwire.store.views.export_layouts import LAYOUTS
from protestwire.workflows import running
from protestwire.workflows.estimates.estimating import estimates
from protestwire.workflows.exporting import export_or_release, omissions
from protestwire.workflows.forgetting import forget as forgetting
from protestwire.workflows.forgetting.forget import Forgotten
from protestwire.workflows.forgetting.selection import Selection
from protestwire.workflows.study import panels
from protestwire.workflows.study.scopes import scoped

if TYPE_CHECKING:
    from protestwire.api.comparison import Comparison
    from protestwire.api.releases import Releases

# A URL, or libpq's "host=... dbname=...".
_SERVER = re.compile(r"[\w+]+://|(?:host|hostaddr|port|dbname|user|password|service)=")


@python_errors()
def open(where: PathName | None = None) -> "Project":
    """A home, which is created if need be, or a database's URL. None is the command line's own."""
    settings = Settings.from_environment()
    if isinstance(where, str) and _SERVER.match(where):
        settings = replace(settings, database_url=where)
    elif where is not None:
        home = Path(path_name(where)).expanduser().resolve()
        settings = replace(settings, home=home, database_url=None, inbox=None)
    return Project(settings)


class Project:
    """It keeps a home's server running until `close`, the end of `with`, or the end of Python.

    `filters` are those of the command `export`, with underscores: `country="IN"`,
    `kind=["demonstration", "group_clash"]`, `from_="2024-01-01"`, `to=date.today()`.
    """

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

    @property
    def samples(self) -> Samples:
        return Samples(self._connected)

    @property
    def releases(self) -> "Releases":
        from protestwire.api.releases import Releases

        return Releases(self._connected)

    @property
    def scopes(self) -> Scopes:
        return Scopes(self._transaction)

    @property
    def sources(self) -> Sources:
        return Sources(self._connected)

    @property
    def variables(self) -> Variables:
        return Variables(self._transaction)

    @python_errors()
    def run(
        self,
        paths: PathName | Iterable[PathName],
        *,
        model: PathName | None = None,
        screen: bool | None = None,
        progress: bool = True,
        **reading: str | None,
    ) -> RunSummary:
        """Load files, folders and URLs of news, and find their events. Repeat it to resume.

        `reading` has the command's options, such as `text_column`, `date_order` and `encoding`.
        If a file cannot be read, it raises once the others are loaded.
        """
        if not (names := [path_name(path) for path in several(paths)]):
            raise ProtestwireError("There is no path to load.")
        model_name = None if model is None else path_name(model)
        request = running.load(names, arguments.reading_options(reading), model_name)
        settings = self._settings if screen is None else replace(self._settings, uses_screen=screen)
        with self._connected(settings) as database:
            run, summary = request.carry_out(database, lambda: progress_bars(progress))
            summary.require_success()
            with database.transaction() as cursor:
                return summarise(cursor, run, summary)

    @python_errors()
    def events(self, *, layout: str = "events", **filters: object) -> pd.DataFrame:
        """A row for each event; in `mentions` and `spans`, for each of those; or as in `acled`.

        `attrs["warnings"]` says what it lacks, as while a run is under way.
        """
        rows, chosen = LAYOUTS[one_of(layout, LAYOUTS, "layout")], arguments.event_filters(filters)
        with self._connected() as database, exports.snapshot(database) as cursor:
            chosen = scoped(cursor, chosen)
            table = exports.table(cursor, rows, chosen)
            found = frame([(column.name, column.type) for column in table.columns], table.rows)
            return _with_warnings(found, cursor, layout, chosen)

    @python_errors()
    def counts(
        self,
        by: str | Sequence[str] = (),
        *,
        validated: bool = False,
        sample: int | None = None,
        **filters: object,
    ) -> pd.DataFrame:
        """The number of `events` by country, region, place, kind, day, week, month, year and more.

        A period is given by its first day. It is missing for events whose date is unknown or does
        not fit in one period, so the counts add up to all events. By `form` or `issue`, an event
        counts under each that it has. There are no rows of zeros: `panel` has those.

        `validated` gives `raw` and `corrected` counts, and a 95% interval from `low` to `high`, by
        the checked `samples` up to the number `sample`. `attrs["warnings"]` says what they cover.
        """
        if sample is not None and not validated:
            raise ProtestwireError("`sample` needs `validated=True`.")
        chosen = arguments.event_filters(filters)
        with self._connected() as database, exports.snapshot(database) as cursor:
            chosen = scoped(cursor, chosen)
            known = counts.groupings(chosen.variables)
            groupings = [one_of(name, known, "grouping") for name in several(by)]
            if validated:
                estimated = estimates(cursor, groupings, chosen, arguments.whole(sample, "sample"))
                return noted_frame(estimated.table, estimated.notes)
            found = frame(*counts.count_events(cursor, groupings, chosen))
            notes = left_out.of_groupings(cursor, chosen, groupings)
            notes += [one.note for one in chosen.variables if one.name in groupings]
            return _with_warnings(found, cursor, "events", chosen, notes)

    @python_errors()
    def panel(
        self,
        period: str = "month",
        *,
        level: str = "country",
        by: str | Sequence[str] = "kind",
        **filters: object,
    ) -> pd.DataFrame:
        """A row for each country or region and each day, week, month or year, with denominators.

        `events` is 0 where there was news and no event, and missing where there was neither. `by`
        adds columns for each kind, form or issue. `attrs["warnings"]` says what is left out.
        """
        shape = arguments.panel_shape(period, level, by)
        chosen = arguments.event_filters(filters)
        with self._connected() as database, exports.snapshot(database) as cursor:
            chosen = scoped(cursor, chosen)
            table, notes = panels.panel(cursor, chosen, shape)
            found = frame([(column.name, column.type) for column in table.columns], table.rows)
            return _with_warnings(found, cursor, "events", chosen, notes)

    @python_errors()
    def sql(
        self,
        query: str,
        parameters: Sequence[object] | Mapping[str, object] | None = None,
        *,
        write: bool = False,
    ) -> pd.DataFrame:
        """`parameters` fill its `%s` or `%(name)s`. Each call is a session of its own."""
        with self._connected() as database:
            return frame(*queries.typed_answer(database, query, parameters, write=write))

    @python_errors()
    def export(
        self,
        path: PathName,
        *,
        format: str | None = None,
        layout: str = "events",
        release: bool = False,
        force: bool = False,
        verbatim: bool = False,
        **filters: object,
    ) -> Exported:
        """Write the events as the command `export` does, in the format of the path's suffix."""
        format = arguments.format_name(format)
        target, chosen = Path(path_name(path)).expanduser(), arguments.event_filters(filters)
        one_of(layout, LAYOUTS, "layout")
        asked = export_or_release(
            target, chosen, layout, format, release=release, force=force, verbatim=verbatim
        )
        warnings: list[str] = []
        with self._connected() as database:
            rows = asked.write(database, warnings.append)
        return Exported(target, rows, tuple(warnings))

    @python_errors()
    def compare(
        self,
        paths: PathName | Iterable[PathName],
        *,
        days: int = Tolerance.days,
        km: float = Tolerance.km,
        date_order: str | None = None,
        encoding: str | None = None,
        **filters: object,
    ) -> "Comparison":
        """Pair the events with a trusted list's, as the command does. It writes nothing."""
        from protestwire.api.comparison import Comparison
        from protestwire.workflows.comparing.comparison import compare_list

        files = [Path(path_name(path)).expanduser() for path in several(paths)]
        reading = arguments.reading_options({"date_order": date_order, "encoding": encoding})
        asked = files, arguments.event_filters(filters), Tolerance(days, km), reading
        with self._connected() as database:
            return Comparison(compare_list(database, *asked))

    @python_errors()
    def forget(
        self,
        *,
        source: str | Iterable[str] = (),
        file: PathName | Iterable[PathName] = (),
        article: str | Iterable[str] = (),
        from_: date | str | None = None,
        to: date | str | None = None,
        yes: bool = False,
        progress: bool = True,
    ) -> Forgotten:
        """Remove the articles that meet every condition, with all their words, and keep them out.

        Without `yes` it removes nothing, and returns what would go. `article` is an id or a URL.
        """
        selection = Selection(
            arguments.names(source, "source"),
            [path_name(path) for path in several(file)],
            arguments.names(article, "article"),
            arguments.day(from_),
            arguments.day(to),
        )
        with self._connected() as database:
            if not yes:
                return forgetting.preview(database, selection)
            with progress_bars(progress) as report:
                return forgetting.forget(database, selection, report)

    @python_errors()
    def readmit(self, number: int) -> list[str]:
        """Let `run` load again what `forget` removed. Returns the files that hold it."""
        if not isinstance(number, Integral):
            raise ProtestwireError(f"{number!r:.60} is not the number of a forgetting.")
        with self._connected() as database:
            return forgetting.readmit(database, int(number))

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


def _with_warnings(
    found: pd.DataFrame, cursor: Cursor, layout: str, filters: Filters, notes: Sequence[str] = ()
) -> pd.DataFrame:
    if filters.scope and layout != "acled":
        found[SCOPE.name] = filters.scope.name
    # Only if there are any: pandas copies `attrs` at every step, and stores it in Parquet.
    if warnings := [*omissions(cursor, layout, filters), *notes]:
        found.attrs["warnings"] = warnings
    return found
