"""Rows as a DataFrame, whose types depend on its columns and never on what the rows hold."""

from collections.abc import Iterable, Sequence

import pandas as pd

from protestwire.schema.tables import Cells, Table

# Any other, such as a list, stays a Python object.
_DTYPES = {
    "text": "str",
    "integer": "Int64",
    "number": "Float64",
    "boolean": "boolean",
    # Nanoseconds would reach back only to 1677.
    "date": "datetime64[s]",
    "time": "datetime64[us]",
    "zoned time": "datetime64[us, UTC]",
    "duration": "timedelta64[us]",
}


def frame(columns: Sequence[tuple[str, str]], rows: Iterable[Cells]) -> pd.DataFrame:
    """`columns` has each one's name and type. A query may give two the same name."""
    cells = list(zip(*rows, strict=True)) or [()] * len(columns)
    typed = (
        pd.Series(list(values), dtype=_DTYPES.get(type_, object))
        for (_, type_), values in zip(columns, cells, strict=True)
    )
    return pd.DataFrame(dict(enumerate(typed))).set_axis([name for name, _ in columns], axis=1)


def noted_frame(table: Table, notes: list[str]) -> pd.DataFrame:
    found = frame([(column.name, column.type) for column in table.columns], table.rows)
    found.attrs["warnings"] = notes
    return found
