"""Reading both sides, pairing them, and saying what came of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.events.comparing.extent import narrow
from protestwire.events.comparing.figures import Figures
from protestwire.events.comparing.matching import match
from protestwire.places.countries import country_names
from protestwire.readers.base import ReadOptions
from protestwire.readers.lists.reading import read_list
from protestwire.schema.filters import Filters
from protestwire.schema.study.occurrences import Occurrence, Tolerance, TrustedList
from protestwire.store.database import Database
from protestwire.store.events import own_places
from protestwire.store.study import comparison as stored
from protestwire.store.views.exports import snapshot
from protestwire.text.display import count
from protestwire.workflows.exporting import omissions
from protestwire.workflows.study.scopes import scoped

AREAS_NAMED = 6


@dataclass(frozen=True)
class ListComparison:
    files: Sequence[Path]
    listed: TrustedList
    # All of them, with those that are left out.
    ours: Sequence[Occurrence]
    figures: Figures
    filters: Filters
    warnings: tuple[str, ...]

    @property
    def left_out(self) -> dict[str, dict[str, int]]:
        return {"ours": _reasons(self.ours), "list": _reasons(self.listed.rows)}

    def lines(self) -> list[str]:
        figures, pairs = self.figures, self.figures.matching.pairs
        days, km = figures.tolerance.days, figures.tolerance.km
        lines = [
            f"List:       {count(len(self.listed.rows), 'row')}, read as "
            + " and ".join(self.listed.layouts),
            f"Compared:   {self._extent()}",
            f"Tolerance:  {count(days, 'day')} and {km:g} km, one to one",
            f"Precision:  {_figure(figures.precision)}  {len(pairs):,} of our "
            f"{count(len(figures.ours), 'event')} are in the list",
            f"Recall:     {_figure(figures.recall)}  {len(pairs):,} of its "
            f"{count(len(figures.listed), 'row')} are among ours",
            f"F1:         {_figure(figures.f1)}",
        ]
        if figures.chance is not None:
            lines.append(
                f"By chance:  {_figure(figures.chance)}  of ours find a pair when moved by weeks"
            )
        if vague := sum(pair.level != "town" for pair in pairs):
            lines.append(f"Vague:      {count(vague, 'pair')} in which one side names no town")
        taken = figures.matching.taken
        rows, events = (
            sum(one in taken for one in side) for side in (figures.listed, figures.ours)
        )
        if rows or events:
            lines.append(
                f"Close by:   {count(rows, 'unmatched row')} and {count(events, 'unmatched event')}"
                " are within the tolerance of one that has a pair"
            )
        lines += ["", "Correlation of the counts (Pearson, Spearman):"]
        for unit, found in figures.correlations.items():
            both = f"{_figure(found.pearson)}  {_figure(found.spearman)}"
            lines.append(f"  by {unit:<8} {both}  over {found.units:,}")
        for side, reasons in self.left_out.items():
            lines += ["", f"Left out of {'ours' if side == 'ours' else 'the list'}:"] * bool(
                reasons
            )
            lines += [f"{number:>9,}  {reason}" for reason, number in reasons.items()]
        return lines

    def _extent(self) -> str:
        extent, names = self.figures.extent, country_names()
        areas = sorted(
            f"{region} ({names[code][0]})"
            if (region := extent.regions.get(code))
            else names[code][0]
            for code in extent.starts
        )
        where = ", ".join(areas) if len(areas) <= AREAS_NAMED else f"{len(areas)} countries"
        kinds = ", ".join(sorted(extent.kinds))
        return f"{extent.period.first} to {extent.period.last}; {where}; {kinds}"


def compare_list(
    database: Database,
    files: Sequence[Path],
    filters: Filters,
    tolerance: Tolerance,
    reading: ReadOptions,
) -> ListComparison:
    if not files:
        raise ProtestwireError("There is no list to compare with.")
    with snapshot(database) as cursor:
        filters = scoped(cursor, filters)
        towns = own_places.stored_places(cursor)
        listed = read_list(files, towns, filters.countries or (), reading)
        ours, days = (
            list(stored.our_events(cursor, filters)),
            stored.news_days(cursor, filters.source),
        )
        everywhere = days.get(stored.EVERYWHERE, set())
        news_days = cache(lambda code: sorted(everywhere.union(days.get(code, ()))))
        extent = narrow(ours, listed, filters, news_days)
        if not extent or all(row.left_out for row in listed.rows):
            reasons = (f"{number:,} {reason}" for reason, number in _reasons(listed.rows).items())
            raise ProtestwireError(f"No row of the list can be compared: {'; '.join(reasons)}.")
        matching = match(ours, listed.rows, tolerance)
        for pair in matching.pairs:
            pair.ours.left_out = pair.theirs.left_out = None
        compared = ([one for one in side if not one.left_out] for side in (ours, listed.rows))
        figures = Figures(next(compared), next(compared), matching, extent, tolerance)
        unmatched = {one.id: one for one in figures.ours if one not in figures.paired}
        for event_id, (sentence, url) in stored.evidence(cursor, unmatched).items():
            unmatched[event_id].description, unmatched[event_id].origin = sentence, url
        warnings = (*omissions(cursor, "events", filters), *listed.warnings)
    return ListComparison(files, listed, ours, figures, filters, warnings)


def _reasons(side: Iterable[Occurrence]) -> dict[str, int]:
    return dict(Counter(one.left_out for one in side if one.left_out).most_common())


def _figure(value: float | None) -> str:
    return " none" if value is None else f"{value:5.2f}"
