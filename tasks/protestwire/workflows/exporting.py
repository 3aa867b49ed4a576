"""Events to a file or a stream."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from protestwire.errors import ProtestwireError
from protestwire.exports import formats
from protestwire.exports.drafts import check_file, check_room, drafted
from protestwire.schema.filters import Filters
from protestwire.schema.progress import OnNotice
from protestwire.store.counts.left_out import by_date_filter
from protestwire.store.database import Cursor, Database
from protestwire.store.views import exports
from protestwire.store.views.export_layouts import ACLED, EVENTS, LAYOUTS
from protestwire.text.display import count
from protestwire.workflows.study.scopes import scoped

if TYPE_CHECKING:
    from protestwire.workflows.releases.making import Release


@dataclass(frozen=True)
class Export:
    """It is checked when it is made, before a database is needed."""

    target: Path | BinaryIO
    filters: Filters
    layout: str = "events"
    format_name: str | None = None
    force: bool = False
    verbatim: bool = False

    def __post_init__(self) -> None:
        self._format()
        if isinstance(self.target, Path):
            self._check(self.target)
            check_room(self.target)

    def write(self, database: Database, warn: OnNotice) -> int:
        """Returns the number of rows."""
        with ExitStack() as stack:
            output = self.target
            if isinstance(output, Path):
                output = stack.enter_context(drafted(output, self._check))
            cursor = stack.enter_context(exports.snapshot(database))
            filters = scoped(cursor, self.filters)
            for warning in omissions(cursor, self.layout, filters):
                warn(warning)
            if isinstance(output, Path):
                output = stack.enter_context(output.open("wb"))
            table = exports.table(cursor, LAYOUTS[self.layout], filters)
            formats.write_table(table, output, self._format(), verbatim=self.verbatim)
            output.flush()
            return table.size

    def _check(self, path: Path) -> None:
        check_file(path, force=self.force)

    def _format(self) -> str:
        return formats.format_for(self.target, self.format_name)


def export_or_release(
    target: Path | BinaryIO,
    filters: Filters,
    layout: str,
    format_name: str | None,
    *,
    release: bool,
    force: bool,
    verbatim: bool,
) -> "Export | Release":
    if not release:
        return Export(target, filters, layout, format_name, force, verbatim)
    if not isinstance(target, Path) or layout != "events":
        raise ProtestwireError("--release needs a folder's name, and takes no --layout.")
    from protestwire.workflows.releases.making import Release

    return Release(target, filters, format_name, force, verbatim)


def omissions(cursor: Cursor, layout: str, filters: Filters) -> list[str]:
    """What a table of these events lacks."""
    warnings = [*filters.notes, *by_date_filter(cursor, filters)]
    unsettled = exports.unsettled(cursor).items()
    if waiting := [f"{count(n, 'article')} in {backlog}" for backlog, n in unsettled if n]:
        warnings.append(
            f"Warning: events may be missing or may change: {', '.join(waiting)}. "
            "See `protestwire status`."
        )
    if layout == "acled":
        left_out = exports.size(cursor, EVENTS, filters) - exports.size(cursor, ACLED, filters)
        if left_out:
            events = count(left_out, "event")
            warnings.append(f"ACLED's layout leaves out {events} with no month or day.")
    return warnings
