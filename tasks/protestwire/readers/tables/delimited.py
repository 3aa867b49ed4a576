"""CSV and TSV, as scrapers write them and as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO

from protestwire.readers.base import LONGEST_RECORD, Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns, normalise
from protestwire.readers.files.opening import fault_in, numbered_lines

SEPARATORS = ",\t;|"
# With a single column, commas are text.
NO_SEPARATOR = "\x1f"
LINES_ABOVE_HEADER = 30

Line = tuple[int, str]

csv.field_size_limit(LONGEST_RECORD + 1)


@dataclass(frozen=True)
class Header:
    line: int
    names: list[str]
    filled: int
    known: int
    has_text: bool
    separator: str = NO_SEPARATOR
    has_spaces: bool = False


def find_header(lines: list[Line], columns: Columns) -> Header | None:
    filled = [line for line in lines if line[1].strip(SEPARATORS + ' "\n')]
    return choose_header([_as_header(line, columns) for line in filled])


def choose_header(readings: list[Header]) -> Header | None:
    """The first line that names a text column. If none does, the likeliest, for the message."""
    for header, following in zip(readings, [*readings[1:], None], strict=False):
        # A title that happens to be "Article".
        is_title = header.filled == 1 and following and following.has_text and following.known > 1
        if header.has_text and not is_title:
            return header
    return max(readings, key=lambda header: header.known, default=None)


def header_of(line: int, names: list[str], columns: Columns) -> Header:
    normalised = [normalise(name) for name in names]
    return Header(
        line=line,
        names=names,
        filled=sum(map(bool, normalised)),
        known=sum(name in columns.known for name in normalised),
        has_text=not set(normalised).isdisjoint(columns.text + columns.html),
    )


def _as_header(numbered: Line, columns: Columns) -> Header:
    number, line = numbered
    readings = []
    for separator in SEPARATORS:
        names = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
        readings.append(
            replace(
                header_of(number, names, columns),
                separator=separator if len(names) > 1 else NO_SEPARATOR,
                has_spaces=line.count(separator + " ") == line.count(separator) > 0,
            )
        )
    return max(readings, key=lambda header: (header.has_text, header.known, len(header.names)))


def read_table(file: IO[str], columns: Columns) -> Iterator[Row | Rejected]:
    lines = _Lines(numbered_lines(file))
    top = list(islice(lines.source, LINES_ABOVE_HEADER))
    header = find_header(top, columns)
    if header is None:
        return
    check_names(header, columns)
    lines.put_back(top[header.line :])

    while (cells := _next_cells(lines, header)) is not None or lines.taken:
        number, raw = lines.taken[0][0], "".join(line for _, line in lines.taken)
        if cells is None:
            yield _skip_broken_record(lines, header)
        elif fault := fault_in(raw):
            yield Rejected(number, fault, raw)
        elif not "".join(cells).strip() and raw.strip() != '""':
            continue
        elif sorted(cells) == sorted(header.names):
            # Files joined with `cat` repeat the header, perhaps in another order.
            header = replace(header, names=cells)
        elif _fits(cells, header):
            yield Row(number, dict(zip(header.names, cells, strict=False)))
        else:
            reason = f"the row has {len(cells)} cells where the header has {len(header.names)}"
            yield Rejected(number, reason, raw)


class _Lines:
    """Feeds the csv module, remembering the current record's lines so they can be read again."""

    def __init__(self, source: Iterator[Line]) -> None:
        self.source = source
        self.taken: list[Line] = []
        self._returned: deque[Line] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self.source))
        return self.taken[-1][1]

    def put_back(self, lines: list[Line]) -> None:
        self._returned.extendleft(reversed(lines))


def _next_cells(lines: _Lines, header: Header) -> list[str] | None:
    """None at the end of the file, or when quotes are broken: then one line has been taken."""
    lines.taken = []
    reader = csv.reader(
        lines, delimiter=header.separator, skipinitialspace=header.has_spaces, strict=True
    )
    try:
        cells = next(reader, None)
        if not (has_merged_rows := _has_merged_rows(lines.taken, header)):
            return cells
    except csv.Error:
        has_merged_rows = False
    lines.put_back(lines.taken[1:])
    del lines.taken[1:]
    # Files written without quoting: a text may well begin with a quotation.
    line = lines.taken[0][1]
    cells = line.rstrip("\n").split(header.separator)
    is_balanced = all(cell.count('"') % 2 == 0 for cell in cells)
    return cells if (is_balanced or has_merged_rows) and len(cells) == len(header.names) else None


def _has_merged_rows(taken: list[Line], header: Header) -> bool:
    """Prose has no tabs, so these are whole rows between two quote marks that don't pair."""
    tabs = len(header.names) - 1
    is_multiline_tsv = header.separator == "\t" and len(taken) > 1
    return is_multiline_tsv and all(line.count("\t") == tabs for _, line in taken)


def _skip_broken_record(lines: _Lines, header: Header) -> Rejected:
    """Set lines aside up to the next real row, so that prose with commas is not taken for one."""
    broken = list(lines.taken)
    while (cells := _next_cells(lines, header)) is not None or lines.taken:
        if cells and len(cells) == len(header.names) and not any(c[:1] == " " for c in cells):
            lines.put_back(lines.taken)
            break
        broken += lines.taken
    first, last = broken[0][0], broken[-1][0]
    where = f"line {first}" if first == last else f"lines {first} to {last}"
    raw = "".join(line for _, line in broken)
    return Rejected(first, fault_in(raw) or f"a quote mark is stray or unclosed in {where}", raw)


def _fits(cells: list[str], header: Header) -> bool:
    """Only cells with no name may be missing, and only empty ones may be extra."""
    unnamed = cells[len(header.names) :]
    unfilled = header.names[len(cells) :]
    return not "".join(unnamed + unfilled).strip()


def check_names(header: Header, columns: Columns) -> None:
    if not header.has_text:
        raise columns.no_text_error(header.names)
    for name in header.names:
        if normalise(name) in columns.known and header.names.count(name) > 1:
            raise UnreadableFileError(f"two columns are named {name}: rename one")
