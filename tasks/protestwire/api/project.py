"""`open`: a database of articles and events, from Python."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from protestwire.api import arguments
from protestwire.api.arguments import PathName, one_of, path_name, several
from protestwire.api.progress import progress_bars
from protestwire.api.results import Exported, RunSummary, summarise
from protestwire.api.sources import Sources
from protestwire.api.study.samples import Samples
from protestwire.api.study.scopes import Scopes
from protestwire.api.study.variables import Variables
from protestwire.api.tables import Tables
from protestwire.api.wording import python_errors
from protestwire.errors import ProtestwireError
from protestwire.schema.study.occurrences import Tolerance
from protestwire.settings import Settings
from protestwire.store.views.export_layouts import LAYOUTS
from protestwire.workflows import running
from protestwire.workflows.exporting import export_or_release
from protestwire.workflows.forgetting import forget as forgetting
from protestwire.workflows.forgetting.forget import Forgotten
from protestwire.workflows.forgetting.selection import Selection

if TYPE_CHECKING:
    from protestwire.api.study.comparison import Comparison
    from protestwire.api.study.releases import Releases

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


class Project(Tables):
    """It keeps a home's server running until `close`, the end of `with`, or the end of Python.

    `filters` are those of the command `export`, with underscores: `country="IN"`,
    `kind=["demonstration", "group_clash"]`, `from_="2024-01-01"`, `to=date.today()`.
    """

    @property
    def samples(self) -> Samples:
        return Samples(self._connected)

    @property
    def releases(self) -> "Releases":
        from protestwire.api.study.releases import Releases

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
        from protestwire.api.study.comparison import Comparison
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
