"""A panel of places and periods: as a table, or written to a file."""

from protestwire.places import gazetteer
from protestwire.schema.filters import Filters
from protestwire.schema.progress import OnNotice
from protestwire.schema.tables import Table
from protestwire.store.counts import left_out
from protestwire.store.counts import panel as stored
from protestwire.store.counts.panel import Shape
from protestwire.store.database import Cursor, Database
from protestwire.text.display import count
from protestwire.workflows.exporting import omissions
from protestwire.workflows.study.scopes import scoped
from protestwire.workflows.study.table_files import Noted, TableFile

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


def write_panel(
    database: Database, file: TableFile, typed: Filters, shape: Shape, warn: OnNotice
) -> int:
    """Returns the number of rows."""

    def table(cursor: Cursor) -> Noted:
        filters = scoped(cursor, typed)
        made, notes = panel(cursor, filters, shape)
        return made, [*omissions(cursor, "events", filters), *notes]

    return file.write(database, table, warn)
