"""CSV and TSV, as scrapers write them and as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO

from protestwire.readers.base import LONGEST_RECORD, Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns, normalise
from protestwire.readers.opening import fault_in, numbered_lines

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
    separator: str
    has_spaces: bool


def find_header(lines: list[Line], columns: Columns) -> Header | None:
    """The line and separator that give the most known names, else the most cells."""
    best, best_score = None, (0, 0)
    for number, line in lines:
        for separator in SEPARATORS:
            names = next(
                csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), []
            )
            known = sum(normalise(name) in columns.known for name in names)
            score = (known, len(names) if best is None or known else 0)
            if any(names) and score > best_score:
                actual = separator if len(names) > 1 else NO_SEPARATOR
                has_spaces = line.count(actual + " ") == line.count(actual) > 0
                best, best_score = Header(number, names, actual, has_spaces), score
    return best


def read_table(file: IO[str], columns: Columns) -> Iterator[Row | Rejected]:
    lines = _Lines(numbered_lines(file))
    top = list(islice(lines.source, LINES_ABOVE_HEADER))
    header = find_header(top, columns)
    if header is None:
        return
    _check_names(header.names, columns)
    lines.put_back(top[header.line :])

    while (cells := _next_cells(lines, header)) is not None or lines.taken:
        number, raw = lines.taken[0][0], "".join(line for _, line in lines.taken)
        if cells is None:
            yield _skip_broken_record(lines, header)
        elif fault := fault_in(raw):
            yield Rejected(number, fault, raw)
        elif not "".join(cells).strip() or cells == header.names:
            continue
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
        return next(reader, None)
    except csv.Error:
        lines.put_back(lines.taken[1:])
        del lines.taken[1:]
    # Files written without quoting: a text may well begin with a quotation.
    line = lines.taken[0][1]
    cells = line.rstrip("\n").split(header.separator)
    is_balanced = all(cell.count('"') % 2 == 0 for cell in cells)
    return cells if is_balanced and len(cells) == len(header.names) else None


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


def _check_names(names: list[str], columns: Columns) -> None:
    normalised = [normalise(name) for name in names]
    if not set(normalised) & {*columns.text, *columns.html}:
        raise columns.no_text_error(names)
    for name in names:
        if names.count(name) > 1 and normalise(name) in columns.known:
            raise UnreadableFileError(f"two columns are named {name}: rename one")
