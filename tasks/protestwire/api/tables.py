"""The methods of a project that give DataFrames."""

from collections.abc import Mapping, Sequence

import pandas as pd

from protestwire.api import arguments
from protestwire.api.arguments import one_of, several
from protestwire.api.connection import Connection
from protestwire.api.frames import frame, noted_frame
from protestwire.api.wording import python_errors
from protestwire.errors import ProtestwireError
from protestwire.schema.filters import SCOPE, Filters
from protestwire.store.counts import left_out
from protestwire.store.database import Cursor
from protestwire.store.views import counts, exports, queries
from protestwire.store.views.export_layouts import LAYOUTS
from protestwire.workflows.estimates.estimating import estimates
from protestwire.workflows.exporting import omissions
from protestwire.workflows.study import panels
from protestwire.workflows.study.scopes import scoped


class Tables(Connection):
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


def _with_warnings(
    found: pd.DataFrame, cursor: Cursor, layout: str, filters: Filters, notes: Sequence[str] = ()
) -> pd.DataFrame:
    if filters.scope and layout != "acled":
        found[SCOPE.name] = filters.scope.name
    # Only if there are any: pandas copies `attrs` at every step, and stores it in Parquet.
    if warnings := [*omissions(cursor, layout, filters), *notes]:
        found.attrs["warnings"] = warnings
    return found
