"""Stata's format 118, for Stata 14 and later."""

import textwrap
from typing import BinaryIO

import pandas as pd

from protestwire.schema.tables import Table

# Wider text becomes a strL, which is not padded.
WIDEST_FIXED_TEXT = 244
LONGEST_LABEL = 80


def write(table: Table, file: BinaryIO) -> None:
    frame = pd.DataFrame(table.flat_rows(), columns=table.names, dtype=object)
    long_texts = []
    for column in table.columns:
        cells = frame[column.name]
        if column.type in ("text", "list"):
            frame[column.name] = cells.fillna("")
            if any(len(cell) > WIDEST_FIXED_TEXT for cell in frame[column.name]):
                long_texts.append(column.name)
        elif column.type == "date":
            frame[column.name] = cells.to_numpy().astype("datetime64[D]").astype("datetime64[s]")
        else:
            # Stata has no booleans, and its integers stop short of PostgreSQL's.
            frame[column.name] = cells.astype(float)
    frame.to_stata(
        file,
        version=118,
        write_index=False,
        data_label=f"protestwire {table.name}",
        convert_strl=long_texts,
        convert_dates={column.name: "td" for column in table.columns if column.type == "date"},
        value_labels={
            column.name: dict(enumerate(column.labels, 1))
            for column in table.columns
            if column.labels
        },
        variable_labels={
            column.name: textwrap.shorten(column.meaning, LONGEST_LABEL, placeholder="...")
            for column in table.columns
        },
    )
