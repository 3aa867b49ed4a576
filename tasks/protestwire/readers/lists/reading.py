"""A list's files to occurrences. A row that cannot be compared is kept, with the reason."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from sys import intern

from protestwire.errors import ProtestwireError
from protestwire.places.own import OwnPlaces
from protestwire.readers import dates
from protestwire.readers.base import DateOrder, ReadOptions, Rejected, Row, UnreadableFileError
from protestwire.readers.cells import plain
from protestwire.readers.columns import PLACEHOLDERS, Fields, list_names, normalise
from protestwire.readers.formats import read_rows
from protestwire.readers.gazetteers import degrees_in
from protestwire.readers.lists import layouts
from protestwire.readers.lists.layouts import ACLED, CROWDS, Layout, Values
from protestwire.readers.lists.locating import MAYBE_NAMIBIA, Where, locate
from protestwire.schema.study.occurrences import (
    ANY_KIND,
    NO_DATE,
    NO_DAY,
    NO_PLACE,
    Occurrence,
    TrustedList,
)
from protestwire.text.cleaning import clean_line
from protestwire.text.display import count

MOST_ROWS = 3_000_000
LONGEST_VALUE = 300
GUESSES_NAMED = 5

UNREADABLE = "on a line that cannot be read"
UNKNOWN_PLACE = "in a place that the gazetteer lacks"
REPEATED = "with the id of an earlier row"

_HALF_A_WEEK = timedelta(3)
# As pandas saves the codes of a column with gaps.
_WHOLE_WITH_A_POINT = re.compile(r"(\d+)[.,]00?")


@dataclass(slots=True)
class _Draft:
    """Its dates and its place are settled once the whole column is known."""

    row: Occurrence
    date: str = ""
    last: str = ""
    date_precision: str = ""
    where: Where | None = None


@dataclass
class _Reading:
    encoding: str | None
    drafts: list[_Draft] = field(default_factory=list)
    layouts: dict[str, Layout] = field(default_factory=dict)
    # Each once, since a list names the same places again and again.
    wheres: dict[Where, Where] = field(default_factory=dict)
    ids: set[tuple[str, Where | None]] = field(default_factory=set)


def read_list(
    paths: Sequence[Path],
    own_places: OwnPlaces,
    countries: Collection[str],
    options: ReadOptions,
) -> TrustedList:
    """Several files are parts of one list. `countries` settle which namesake is meant."""
    reading = _Reading(options.encoding)
    for path in paths:
        try:
            drafts = list(_drafts(path, reading))
            if not drafts:
                raise UnreadableFileError("it has no rows")
            _set_dates(drafts, options.date_order)
        except UnreadableFileError as error:
            raise ProtestwireError(f"Cannot read {path}: {error}.") from error
        reading.drafts += drafts
    places, guesses = locate(reading.wheres, own_places, countries)
    for draft in reading.drafts:
        row = draft.row
        row.place = places[draft.where] if draft.where else None
        if not row.place:
            row.left_out = row.left_out or (UNKNOWN_PLACE if draft.where else NO_PLACE)
    warnings = []
    if guesses:
        warnings.append(
            f"Warning: {count(len(guesses), 'name')} in the list may mean several places. Taken: "
            f"{'; '.join(guesses[:GUESSES_NAMED])}. A column of regions or countries settles it."
        )
    rows = [draft.row for draft in reading.drafts]
    return TrustedList(rows, tuple(reading.layouts), ACLED.name in reading.layouts, tuple(warnings))


def _drafts(path: Path, reading: _Reading) -> Iterator[_Draft]:
    columns_of = cache(_columns)
    for number, row in enumerate(read_rows(path, layouts.HEADER, reading.encoding)):
        if number + len(reading.drafts) == MOST_ROWS:
            raise UnreadableFileError(f"it has over {MOST_ROWS:,} rows: keep those of your study")
        origin = f"{path.name}:{row.record}"
        if isinstance(row, Rejected):
            yield _Draft(Occurrence(origin=origin, description=row.reason, left_out=UNREADABLE))
            continue
        layout, columns = columns_of(tuple(row.fields))
        reading.layouts[layout.name] = layout
        values = _values(row, columns)
        if _is_event(row, values["date"]):
            yield _draft(values, layout, origin, reading)


def _is_event(row: Row, day: str) -> bool:
    """Not a sum, nor the tags that the Humanitarian Data Exchange puts under the header."""
    return day[-1:].isdigit() or not (day.startswith("#date") or Fields(row.fields).is_total())


def _columns(header: tuple[str, ...]) -> tuple[Layout, list[tuple[str, str]]]:
    """Each value's key with a column that may hold it, the best column last."""
    layout = layouts.layout_of(header)
    by_name = {normalise(name): name for name in header}
    found = [
        (key, by_name[name])
        for key, wanted in layout.columns.items()
        for name in reversed(wanted)
        if name in by_name
    ]
    keys = {key for key, _ in found}
    if not keys & {"date", "day"}:
        raise layouts.HEADER.no_text_error(header)
    if not (keys & {"place", "region", "country"} or keys >= {"latitude", "longitude"}):
        raise UnreadableFileError(
            "it has no column of places: call it `place`, or give `latitude` and `longitude` "
            f"(it has: {list_names(header)})"
        )
    return layout, found


def _values(row: Row, columns: list[tuple[str, str]]) -> Values:
    values: dict[str, str] = defaultdict(str)
    for key, name in columns:
        cell = row.fields[name]
        if not isinstance(cell, str):
            cell = str(cell) if isinstance(cell, bool | date) else str(plain(cell))
        cell = cell[:LONGEST_VALUE].strip()
        if whole := _WHOLE_WITH_A_POINT.fullmatch(cell):
            cell = whole[1]
        is_namibia = cell == MAYBE_NAMIBIA and key == "country"
        if is_namibia or cell.lower() not in PLACEHOLDERS:
            values[key] = cell
    if values["day"] and values["date"] in ("", values["day"]) and len(values["day"]) <= 2:
        values["date"] = f"{values['year']} {values['month']} {values['day']}"
    return values


def _draft(values: Values, layout: Layout, origin: str, reading: _Reading) -> _Draft:
    where = _where(values, layout)
    where = where and reading.wheres.setdefault(where, where)
    kinds = layout.kinds(values)
    row = Occurrence(
        id=values["id"],
        kinds=kinds or ANY_KIND,
        kind_as_written=intern(values["kind"]),
        place_as_written=intern(str(where or "")),
        origin=origin,
        description=values["description"],
    )
    if layouts.is_online(values):
        row.left_out = layouts.ONLINE
    elif not kinds:
        row.left_out = layouts.NO_KIND_OF_OURS
    elif layout is ACLED and row.id:
        # Downloads overlap, and one by actors has an event once for each.
        if (row.id, where) in reading.ids:
            row.left_out = REPEATED
        reading.ids.add((row.id, where))
    precision = intern(values["date_precision"].lower())
    return _Draft(row, intern(values["date"]), intern(values["last"]), precision, where)


def _where(values: Values, layout: Layout) -> Where | None:
    name, region = _cleaned(values["place"]), _cleaned(values["region"])
    latitude = degrees_in(values["latitude"], 90, "ns")
    longitude = degrees_in(values["longitude"], 180, "ew")
    is_placed = latitude is not None and longitude is not None and (latitude or longitude)
    position = (latitude or 0, longitude or 0) if is_placed else None
    country = "" if layout is CROWDS and values["country"] == MAYBE_NAMIBIA else values["country"]
    if not (name or region or country or position):
        return None
    is_vague = values["place_precision"].lower() in ("3", "region", "country")
    is_vague |= layout is CROWDS and not name
    return Where(name, region, _cleaned(country) or layout.country, position, is_vague)


def _cleaned(text: str) -> str:
    return text if text.isalpha() else clean_line(text)


def _set_dates(drafts: Sequence[_Draft], order: DateOrder | None) -> None:
    written = {text: None for draft in drafts for text in (draft.date, draft.last) if text}
    if doubtful := next(filter(dates.is_ambiguous, written), None):
        order = dates.order_of_column(written, order, doubtful)
    periods = {text: dates.parse_period(clean_line(text), order) for text in written}
    for draft in drafts:
        row, when, end = draft.row, periods.get(draft.date), periods.get(draft.last)
        if not when:
            row.left_out = row.left_out or NO_DATE
            continue
        row.day = row.first = row.last = when.day
        if when.precision != "day" or draft.date_precision in ("3", "month", "year"):
            row.left_out = row.left_out or NO_DAY
        elif draft.date_precision in ("2", "week"):
            # ACLED dates a week by its middle, and `export` by its Monday.
            row.day += _HALF_A_WEEK * (draft.date_precision == "week")
            row.first, row.last = row.day - _HALF_A_WEEK, row.day + _HALF_A_WEEK
        if end and end.precision == "day":
            row.last = max(row.last, end.day)
    undated = [draft for draft in drafts if not draft.row.day]
    if 2 * len(undated) > len(drafts):
        example = undated[0]
        cause = (
            example.row.description if example.row.left_out == UNREADABLE else repr(example.date)
        )
        raise UnreadableFileError(
            f"most rows have no date that can be read, such as {example.row.origin} ({cause}): "
            "write days as 2021-04-25"
        )
