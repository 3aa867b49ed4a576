"""A panel of places and periods: as a table, or written to a file."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from protestwire.errors import ProtestwireError
from protestwire.exports import formats
from protestwire.exports.drafts import check_file, check_room, drafted
from protestwire.places import gazetteer
from protestwire.schema.filters import Filters
from protestwire.schema.progress import OnNotice
from protestwire.schema.tables import Table
from protestwire.store.counts import left_out
from protestwire.store.counts import panel as stored
from protestwire.store.counts.panel import Shape
from protestwire.store.database import Cursor, Database
from protestwire.store.views import exports
from protestwire.text.display import count
from protestwire.workflows.exporting import omissions
from protestwire.workflows.study.scopes import scoped

COUNTRY_MONTHS = Shape()


def panel(
    cursor: Cursor, filters: Filters, shape: Shape = COUNTRY_MONTHS
) -> tuple[Table, list[str]]:
    """The table, whose rows must be read within the cursor's snapshot, and what it leaves out.

    `filters` have been through `scoped`.
    """
    regions = gazetteer.regions() if shape.level == "region" else []
    table = stored.table(cursor, shape, filters, [f"{code}/{name}" for code, name in regions])
    notes = []
    if reasons := left_out.of_periods(cursor, filters, shape.period, needs_country=True):
        notes.append(f"The panel leaves out {left_out.in_words(reasons)}.")
    if undated := stored.undated_articles(cursor):
        notes.append(f"The denominators leave out {count(undated, 'article')} with no date.")
    if homeless := stored.homeless_outlets(cursor):
        notes.append(
            f"The articles of {count(homeless, 'outlet')} with no known home count for every "
            "country. See `protestwire outlets`."
        )
    return table, notes


@dataclass(frozen=True)
class PanelFile:
    """It is checked when it is made, before a database is needed."""

    target: Path | BinaryIO
    filters: Filters
    shape: Shape
    format_name: str | None = None
    force: bool = False

    def __post_init__(self) -> None:
        if formats.format_for(self.target, self.format_name) == "geojson":
            raise ProtestwireError("A panel has no points. Write it as csv, dta, parquet or xlsx.")
        if isinstance(self.target, Path):
            if self.target.is_dir():
                raise ProtestwireError(f"{self.target} is a folder. Name a file.")
            check_file(self.target, force=self.force)
            check_room(self.target)

    def write(self, database: Database, warn: OnNotice) -> int:
        """Returns the number of rows."""
        with ExitStack() as stack:
            output = self.target
            if isinstance(output, Path):
                draft = stack.enter_context(drafted(output, partial(check_file, force=self.force)))
                output = stack.enter_context(draft.open("wb"))
            cursor = stack.enter_context(exports.snapshot(database))
            filters = scoped(cursor, self.filters)
            table, notes = panel(cursor, filters, self.shape)
            for warning in (*omissions(cursor, "events", filters), *notes):
                warn(warning)
            formats.write_table(table, output, formats.format_for(self.target, self.format_name))
            output.flush()
            return table.size
