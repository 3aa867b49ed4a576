"""What is exported, whatever the format."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, Literal

ColumnType = Literal["text", "list", "integer", "number", "date", "boolean"]
Row = tuple[Any, ...]

LIST_SEPARATOR = "; "


@dataclass(frozen=True)
class Filters:
    first: date | None = None
    last: date | None = None
    countries: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    min_confidence: float | None = None
    # An outlet that reports it, and words in one of its sentences.
    source: str | None = None
    text: str | None = None
    is_checked: bool | None = None

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, ())}


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    meaning: str


@dataclass(frozen=True)
class Table:
    """Its `size` rows can be read once."""

    name: str
    meaning: str
    columns: tuple[Column, ...]
    size: int
    rows: Iterable[Row]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def flat_rows(self) -> Iterator[Row]:
        """For formats that have no lists. An empty list is null."""
        for row in self.rows:
            yield tuple(
                (LIST_SEPARATOR.join(cell) or None) if isinstance(cell, list) else cell
                for cell in row
            )
