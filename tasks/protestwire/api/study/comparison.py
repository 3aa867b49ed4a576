"""What `compare` returns."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from protestwire.api.arguments import PathName, path_name
from protestwire.api.frames import frame
from protestwire.api.wording import python_errors
from protestwire.text.display import printable
from protestwire.workflows.comparing import tables
from protestwire.workflows.comparing.comparison import ListComparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison:
    """`precision` and `f1` are None if none of our events is in what the list covers."""

    def __init__(self, comparison: ListComparison) -> None:
        self._comparison = comparison
        figures = comparison.figures
        self.precision, self.recall, self.f1 = figures.precision, figures.recall, figures.f1
        self.chance = figures.chance
        self.days, self.km = figures.tolerance.days, figures.tolerance.km
        self.warnings = comparison.warnings

    def __repr__(self) -> str:
        return printable("\n".join([*self._comparison.lines(), *self.warnings]))

    @cached_property
    def correlations(self) -> pd.DataFrame:
        """Of the two sides' counts, by day, week, town, region and country."""
        types = {"by": "text", "units": "integer", "pearson": "number", "spearman": "number"}
        rows = ((by, *one) for by, one in self._comparison.figures.correlations.items())
        return frame(list(types.items()), rows).set_index("by")

    @cached_property
    def matched(self) -> pd.DataFrame:
        return self._frame("matched")

    @cached_property
    def unmatched(self) -> pd.DataFrame:
        """Its `side` is "ours" or "list"."""
        return self._frame("unmatched")

    @cached_property
    def left_out(self) -> pd.DataFrame:
        return self._frame("left_out")

    @cached_property
    def by_day(self) -> pd.DataFrame:
        return self._frame("by_day")

    @cached_property
    def by_place(self) -> pd.DataFrame:
        return self._frame("by_place")

    def plot(self) -> "Figure":
        from protestwire.reports.comparison import draw

        return draw(self._comparison.figures)

    @python_errors()
    def save(self, folder: PathName, *, force: bool = False) -> None:
        """Write what the command does."""
        tables.write_folder(self._comparison, Path(path_name(folder)).expanduser(), force=force)

    def _frame(self, name: str) -> pd.DataFrame:
        table = tables.tables(self._comparison)[name]
        return frame([(column.name, column.type) for column in table.columns], table.rows)
