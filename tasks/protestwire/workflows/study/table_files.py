"""A table of counts, written to a file or a stream."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from protestwire.errors import ProtestwireError
from protestwire.exports import formats
from protestwire.exports.drafts import check_file, check_room, drafted
from protestwire.schema.progress import OnNotice
from protestwire.schema.tables import Table
from protestwire.store.database import Cursor, Database
from protestwire.store.views import exports

# With what must be said of it.
Noted = tuple[Table, list[str]]


@dataclass(frozen=True)
class TableFile:
    """It is checked when it is made, before a database is needed."""

    target: Path | BinaryIO
    format_name: str | None = None
    force: bool = False

    def __post_init__(self) -> None:
        if formats.format_for(self.target, self.format_name) == "geojson":
            raise ProtestwireError(
                "Counts have no points. Write them as csv, dta, parquet or xlsx."
            )
        if isinstance(self.target, Path):
            if self.target.is_dir():
                raise ProtestwireError(f"{self.target} is a folder. Name a file.")
            check_file(self.target, force=self.force)
            check_room(self.target)

    def write(self, database: Database, make: Callable[[Cursor], Noted], warn: OnNotice) -> int:
        """`make` gets a snapshot. Returns the number of rows."""
        with ExitStack() as stack:
            output = self.target
            if isinstance(output, Path):
                draft = stack.enter_context(drafted(output, partial(check_file, force=self.force)))
                output = stack.enter_context(draft.open("wb"))
            table, notes = make(stack.enter_context(exports.snapshot(database)))
            for note in notes:
                warn(note)
            formats.write_table(table, output, formats.format_for(self.target, self.format_name))
            output.flush()
            return table.size
