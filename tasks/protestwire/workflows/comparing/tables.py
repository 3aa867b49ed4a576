"""A comparison's tables, and the folder that holds them with its plot."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import date
from functools import partial
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.events.comparing.matching import Pair
from protestwire.exports.checksums import checksum
from protestwire.exports.drafts import check_room, drafted
from protestwire.exports.formats import write_table
from protestwire.places.typed import written
from protestwire.schema.study.occurrences import Occurrence
from protestwire.schema.tables import Cells, Column, ColumnType, Table
from protestwire.workflows.comparing.comparison import ListComparison

SUMMARY = "summary.json"
PLOT = "plot.png"

_Columns = dict[str, ColumnType]
_ONE: _Columns = {
    "side": "text",
    "id": "text",
    "date": "date",
    "kind": "text",
    "place": "text",
    "place_read_as": "text",
    "latitude": "number",
    "longitude": "number",
    "origin": "text",
    "description": "text",
}
_PAIR: _Columns = {
    "event_id": "text",
    "list_id": "text",
    "list_origin": "text",
    "date": "date",
    "list_date": "date",
    "place": "text",
    "list_place": "text",
    "level": "text",
    "km": "number",
}
_COUNTS: _Columns = {"ours": "integer", "listed": "integer", "found": "integer"}


def tables(comparison: ListComparison) -> dict[str, Table]:
    figures, tallies = comparison.figures, comparison.figures.tallies
    sides = {"ours": comparison.ours, "list": comparison.listed.rows}

    def each() -> Iterator[tuple[str, Occurrence]]:
        return ((name, one) for name, side in sides.items() for one in side)

    def close_to(one: Occurrence) -> str | None:
        other = figures.matching.taken.get(one)
        return (other.id or other.origin) if other else None

    unmatched = (
        (*_cells(side, one), close_to(one))
        for side, one in each()
        if not one.left_out and one not in figures.paired
    )
    left_out = ((*_cells(side, one), one.left_out) for side, one in each() if one.left_out)
    pairs = sorted(figures.matching.pairs, key=lambda pair: (pair.ours.day, pair.ours.id))
    places = ((unit, *one) for unit in ("country", "region", "town") for one in tallies[unit])
    made = (
        _table("unmatched", _ONE | {"close_to": "text"}, unmatched),
        _table("matched", _PAIR, map(_pair_cells, pairs)),
        _table("left_out", _ONE | {"reason": "text"}, left_out),
        _table("by_day", {"day": "date", **_COUNTS}, tallies["day"]),
        _table("by_place", {"level": "text", "place": "text", **_COUNTS}, places),
    )
    return {table.name: table for table in made}


def check_folder(folder: Path, *, force: bool) -> None:
    """An earlier comparison is replaced, unless somebody has worked on its files since."""
    check_room(folder)
    if not folder.exists():
        return
    if not folder.is_dir() or folder.samefile(Path.cwd()):
        raise ProtestwireError(
            f"{folder} is a file or the current folder. Choose another --folder."
        )
    try:
        checksums = dict(json.loads((folder / SUMMARY).read_bytes())["checksums"]) | {SUMMARY: None}
    except (OSError, ValueError, KeyError, TypeError):
        checksums = {}
    for path in sorted(folder.iterdir()):
        if path.name not in checksums or not path.is_file():
            raise ProtestwireError(
                f"{path} is no part of a comparison. Move it, or choose another --folder."
            )
        if not force and checksums[path.name] not in (None, checksum(path)):
            raise ProtestwireError(f"{path} has been edited. Add --force to replace it.")


def write_folder(comparison: ListComparison, folder: Path, *, force: bool) -> None:
    from protestwire.reports.comparison import draw

    with drafted(folder, partial(check_folder, force=force)) as draft:
        draft.mkdir()
        for name, table in tables(comparison).items():
            with (draft / f"{name}.csv").open("wb") as file:
                write_table(table, file, "csv")
        draw(comparison.figures).savefig(draft / PLOT, dpi=150)
        checksums = {path.name: checksum(path) for path in sorted(draft.iterdir())}
        summary = _summary(comparison) | {"checksums": checksums}
        text = json.dumps(summary, indent=2, ensure_ascii=False, default=date.isoformat)
        (draft / SUMMARY).write_text(text + "\n", encoding="utf-8", errors="replace")


def _summary(comparison: ListComparison) -> dict[str, object]:
    figures, extent, scope = comparison.figures, comparison.figures.extent, comparison.filters.scope
    return {
        "files": [path.name for path in comparison.files],
        "read_as": comparison.listed.layouts,
        "tolerance": asdict(figures.tolerance),
        "filters": dict(comparison.filters.given),
        "scope": scope and str(scope),
        "from": extent.period.first,
        "to": extent.period.last,
        "countries": sorted(extent.starts),
        "regions": extent.regions,
        "kinds": sorted(extent.kinds),
        "ours": len(figures.ours),
        "listed": len(figures.listed),
        "matched": len(figures.matching.pairs),
        "precision": figures.precision,
        "recall": figures.recall,
        "f1": figures.f1,
        "chance": figures.chance,
        "correlations": {unit: one._asdict() for unit, one in figures.correlations.items()},
        "left_out": comparison.left_out,
        "warnings": comparison.warnings,
    }


def _table(name: str, columns: _Columns, rows: Iterable[Cells]) -> Table:
    """Only CSV and frames are made of it, which need neither meanings nor a size."""
    return Table(name, "", tuple(Column(*column, "") for column in columns.items()), 0, rows)


def _cells(side: str, one: Occurrence) -> Cells:
    town = one.place if one.place and one.place.precision == "city" else None
    return (
        *(side, one.id or None, one.day, one.kind_as_written or None),
        *(one.place_as_written or None, written(one.place) or None),
        *(town and town.latitude, town and town.longitude),
        *(one.origin or None, one.description or None),
    )


def _pair_cells(pair: Pair) -> Cells:
    ours, theirs, level = pair
    assert ours.place and theirs.place
    km = round(ours.place.kilometres_to(theirs.place), 1) if level == "town" else None
    places = ours.place_as_written, theirs.place_as_written
    return ours.id, theirs.id or None, theirs.origin, ours.day, theirs.day, *places, level, km
