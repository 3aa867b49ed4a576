"""Raw and corrected counts, with intervals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from protestwire.estimation import difference
from protestwire.estimation.difference import LEAST_ARTICLES, Tally
from protestwire.schema.filters import SCOPE, Filters, Scope, with_scope
from protestwire.schema.tables import Cells, Column, Table, TextTable
from protestwire.store.database import Cursor
from protestwire.store.estimates import shares
from protestwire.store.views.counts import grouping
from protestwire.store.views.exports import columns_of
from protestwire.workflows.estimates import evidence
from protestwire.workflows.estimates.evidence import NoEstimate

__all__ = ["Estimates", "NoEstimate", "estimates"]

TOO_FEW = "too few checked articles"
RAW = "Raw is the count as it stood at the draw. Later corrections and models do not change it."
_PERIODS = {"year": "%Y", "month": "%Y-%m"}
FIGURES = (
    Column("raw", "integer", "Events as the database had them when the sample was drawn."),
    Column("corrected", "number", "Events that checking every covered article would give."),
    Column("low", "number", "Lower end of the 95% interval of corrected."),
    Column("high", "number", "Upper end of that interval."),
    Column("standard_error", "number", "Of corrected, from the errors that the checks found."),
    Column("checked_articles", "integer", "Checked articles with such an event, found or true."),
    Column("articles_to_halve", "integer", "Further checks that would halve the interval."),
    Column("note", "text", f"Why corrected is null: under {LEAST_ARTICLES} checked_articles."),
)


@dataclass(frozen=True)
class Estimates:
    """Each row has the cells of `groups`, and then `FIGURES`. `notes` say what they cover."""

    groups: tuple[Column, ...]
    rows: list[Cells]
    notes: list[str]
    scope: Scope | None = None

    @property
    def table(self) -> Table:
        meaning = "Counts of events, corrected by a checked random sample of articles."
        columns, rows = (*self.groups, *FIGURES), self.rows
        if self.scope:
            columns, rows = (*columns, SCOPE), list(with_scope(rows, self.scope))
        return Table("estimates", meaning, columns, len(rows), rows)

    def for_people(self, most_rows: int) -> TextTable:
        """A longer table keeps only the groups that have an estimate."""
        rows = [row for row in self.rows if len(self.rows) <= most_rows or row[-1] is None]
        hidden = len(self.rows) - len(rows)
        headers = ["raw", "corrected", "95% interval", "checked articles with one"]
        return TextTable(
            "Validated counts",
            [*(column.name for column in self.groups), *headers, "more to halve it"],
            [_in_words(row, self.groups) for row in rows],
            f"Not shown: {hidden:,} of the groups, with {TOO_FEW}." if hidden else "",
        )


def estimates(
    cursor: Cursor,
    by: Sequence[str],
    filters: Filters,
    sample_id: int | None = None,
    *,
    counts_uncovered: bool = True,
) -> Estimates:
    """`by` are names of `GROUPINGS`, and `filters` have been through `scoped`.

    The cursor should be a snapshot's. `NoEstimate` says what to do if there can be none.
    """
    series = evidence.gather(cursor, sample_id)
    usable = evidence.usable(series, by, filters)
    raw: Counter[Cells] = Counter()
    tally: Tally[Cells] = Tally()
    for one in usable:
        raw.update(shares.raw_counts(cursor, one.sample.sample_id, by, filters))
        for article in one.articles(cursor, by, filters):
            tally.add(article.stratum, article.found, article.true)
    strata = [stratum for one in usable for stratum in one.strata.values()]
    total = shares.raw_total(cursor, [one.sample.sample_id for one in usable])

    def figures(group: Cells) -> Cells:
        pairs = tally.pairs(group)
        checked = difference.articles_in(pairs)
        if not (found := difference.estimate(raw[group], pairs, strata, total)):
            return raw[group], None, None, None, None, checked, None, TOO_FEW
        numbers = (found.count, found.low, found.high, found.standard_error)
        rounded = (round(float(number), 3) for number in numbers)
        return raw[group], *rounded, checked, found.articles_to_halve, None

    groups = sorted({*raw, *tally.groups}, key=lambda group: [(one is None, one) for one in group])
    notes = [note for one in series for note in one.notes()]
    notes += evidence.uncovered(cursor, series) if counts_uncovered else []
    if filters.first or filters.last:
        notes.append("The filter on days leaves out events with no date.")
    rows = [(*group, *figures(group)) for group in groups]
    return Estimates(_group_columns(cursor, by), rows, [*filters.notes, *notes, RAW], filters.scope)


def _group_columns(cursor: Cursor, by: Sequence[str]) -> tuple[Column, ...]:
    known = {column.name: column for column in columns_of(cursor, "event_details")}
    return tuple(
        known.get(name)
        or (
            Column(name, "date", f"First day of the {name}. Null if the date fits no one {name}.")
            if type_ == "date"
            else Column(name, "text", f"The {name}. An event with several counts under each.")
        )
        for name, type_ in grouping(by).columns
    )


def _in_words(row: Cells, groups: Sequence[Column]) -> list[str]:
    *group, raw, corrected, low, high, _, checked, more, note = row
    names = [
        "unknown" if cell is None else format(cell, _PERIODS.get(column.name, ""))
        for cell, column in zip(group, groups, strict=True)
    ]
    if note:
        return [*names, f"{raw:,}", "", note, f"{checked:,}", ""]
    interval = f"{low:,.0f} to {high:,.0f}" if more else "exact: all are checked"
    halving = f"{more:,}" if more else ""
    return [*names, f"{raw:,}", f"{corrected:,.0f}", interval, f"{checked:,}", halving]
