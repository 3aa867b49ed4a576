"""What is exported, whatever the format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

ColumnType = Literal["text", "list", "integer", "number", "date", "boolean"]
Cells = tuple[Any, ...]

LIST_SEPARATOR = "; "


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    meaning: str
    # What its values 1, 2, 3 and so on stand for, in the formats that can say so.
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """Its `size` rows can be read once."""

    name: str
    meaning: str
    columns: tuple[Column, ...]
    size: int
    rows: Iterable[Cells]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def flat_rows(self) -> Iterator[Cells]:
        """For formats that have no lists. An empty list is null."""
        for row in self.rows:
            yield tuple(
                (LIST_SEPARATOR.join(cell) or None) if isinstance(cell, list) else cell
                for cell in row
            )


@dataclass(frozen=True)
class TextTable:
    """Figures laid out for people, the same on a terminal and on a page."""

    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""
