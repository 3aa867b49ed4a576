"""Parquet, with each column's meaning in its metadata."""

from itertools import islice
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from protestwire.schema.tables import Table

ROWS_PER_GROUP = 20_000

_TYPES = {
    "text": pa.string(),
    "list": pa.list_(pa.string()),
    "integer": pa.int64(),
    "number": pa.float64(),
    "date": pa.date32(),
    "boolean": pa.bool_(),
}


def write(table: Table, file: BinaryIO) -> None:
    schema = pa.schema(
        pa.field(column.name, _TYPES[column.type], metadata={"description": column.meaning})
        for column in table.columns
    )
    rows = iter(table.rows)
    with pq.ParquetWriter(file, schema) as writer:
        while group := list(islice(rows, ROWS_PER_GROUP)):
            writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))
