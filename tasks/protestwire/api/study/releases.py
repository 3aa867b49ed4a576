"""`project.releases` and `verify_release`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from protestwire.api import arguments
from protestwire.api.arguments import PathName
from protestwire.api.progress import progress_bars
from protestwire.api.results import Exported
from protestwire.api.wording import python_errors
from protestwire.exports.release.citation import Citation
from protestwire.store.database import Database
from protestwire.workflows.releases import verifying
from protestwire.workflows.releases.importing import Imported, import_release
from protestwire.workflows.releases.making import Counts, Release
from protestwire.workflows.releases.verifying import Verified


@python_errors()
def verify_release(folder: PathName, other: PathName | None = None) -> Verified:
    """Raises unless it is as it was released. With `other`, `differences` says what differs."""
    return verifying.verify(_path(folder), None if other is None else _path(other))


class Releases:
    """Folders to publish with a paper. They hold no article text."""

    def __init__(self, connected: Callable[[], AbstractContextManager[Database]]) -> None:
        self._connected = connected

    @python_errors()
    def make(
        self,
        folder: PathName,
        *,
        period: str = "month",
        level: str = "country",
        by: str | Sequence[str] = "kind",
        estimates: str | Sequence[str] = (),
        title: str | None = None,
        authors: str | Sequence[str] = (),
        version: str | None = None,
        doi: str | None = None,
        format: str | None = None,
        force: bool = False,
        **filters: object,
    ) -> Exported:
        """Each of `estimates` is a table's grouping, as in "country,year"."""
        shape = arguments.panel_shape(period, level, by)
        asked = Release(
            _path(folder),
            arguments.event_filters(filters),
            arguments.format_name(format),
            force,
            counts=Counts(shape, arguments.names(estimates, "estimates")),
            citation=Citation(title, arguments.names(authors, "authors"), version, doi),
        )
        warnings: list[str] = []
        with self._connected() as database:
            return Exported(asked.folder, asked.write(database, warnings.append), tuple(warnings))

    @python_errors()
    def import_(self, folder: PathName, *, progress: bool = True) -> Imported:
        """Apply its corrections to a new project with the same articles. See `is_reproduced`."""
        with self._connected() as database, progress_bars(progress) as report:
            return import_release(database, _path(folder), report)


def _path(given: PathName) -> Path:
    return Path(arguments.path_name(given)).expanduser()
