"""Parquet tables, through pyarrow, a few rows at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from protestwire.errors import first_line
from protestwire.readers.base import LONGEST_RECORD, Record, Rejected, Row, UnreadableFileError
from protestwire.readers.charsets import decode
from protestwire.readers.columns import normalise
from protestwire.readers.files.expansion import require_within_limit
from protestwire.readers.files.opening import HEAD, InputFile, has_undecoded_bytes
from protestwire.readers.tables.delimited import check_names, header_of

_MOST_ROWS = 256
_BATCH_BYTES = 200_000_000
_BYTES_A_VALUE = 8


def recognises(file: InputFile) -> bool:
    return file.head.startswith(b"PAR1") and b"\x00" in file.head


def read(file: InputFile) -> Iterator[Record]:
    import pyarrow as pa

    number = 0
    try:
        for batch in _batches(file):
            readable = batch.cast(pa.schema([_readable(field) for field in batch.schema]))
            for place in range(len(batch)):
                number += 1
                row = readable.slice(place, 1)
                if row.nbytes > LONGEST_RECORD:
                    reason = f"the record is longer than {LONGEST_RECORD:,} bytes"
                    yield Rejected(number, reason, f"row {number}")
                else:
                    yield _record(number, row.to_pylist(maps_as_pydicts="lossy")[0], file)
    except (pa.ArrowException, OSError) as error:
        cause = first_line(error)
        raise UnreadableFileError(f"its Parquet data is cut short or damaged ({cause})") from error


def _batches(file: InputFile) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    packed, unpacked = file.path.stat().st_size, 0
    with file.open_bytes() as stream:
        table = ParquetFile(stream, buffer_size=HEAD, pre_buffer=False)
        _check_columns(table.schema_arrow, file)
        groups = [table.metadata.row_group(index) for index in range(table.num_row_groups)]
        sizes = [_declared_size(group) for group in groups]
        require_within_limit(packed, sum(sizes))
        for index, size in enumerate(sizes):
            # A value is stored once however often it is repeated, so any row may be this large.
            rows = max(1, min(_MOST_ROWS, _BATCH_BYTES // (size + 1)))
            for batch in table.iter_batches(rows, row_groups=[index], use_threads=False):
                unpacked += _plain_size(batch)
                require_within_limit(packed, unpacked)
                yield batch


def _declared_size(group: Any) -> int:
    chunks = [group.column(index) for index in range(group.num_columns)]
    return sum(max(c.total_uncompressed_size, c.num_values * _BYTES_A_VALUE) for c in chunks)


def _plain_size(batch: Any) -> int:
    """Every batch of a categorical column carries all of the categories."""
    return sum(
        (column.dictionary_decode() if hasattr(column, "indices") else column).nbytes
        for column in batch.columns
    )


def _check_columns(schema: Any, file: InputFile) -> None:
    header = header_of(0, schema.names, file.columns)
    inner = [part.name for field in schema for part in field.flatten()]
    has_text = header.has_text or header_of(0, inner, file.columns).has_text
    check_names(replace(header, has_text=has_text), file.columns)


def _readable(field: Any) -> Any:
    """Times become text in their own zone. Text becomes bytes, so that a bad byte costs one row."""
    import pyarrow as pa

    kind, types = field.type, pa.types
    if types.is_dictionary(kind):
        return _readable(field.with_type(kind.value_type))
    if types.is_struct(kind):
        return field.with_type(pa.struct([_readable(inner) for inner in kind]))
    if types.is_list(kind) or types.is_large_list(kind):
        return field.with_type(pa.large_list(_readable(kind.value_field)))
    if types.is_temporal(kind) or types.is_decimal(kind):
        return field.with_type(pa.string())
    is_text = types.is_string(kind) or types.is_large_string(kind)
    return field.with_type(pa.large_binary()) if is_text else field


def _record(number: int, row: dict[str, Any], file: InputFile) -> Row:
    fields = {name: _decoded(value, _as_utf8) for name, value in row.items()}
    for name, value in row.items():
        column = normalise(name)
        if column not in file.columns.known or not _is_undecoded(fields[name]):
            continue
        is_binary_id = column in file.columns.id and isinstance(value, bytes)
        fields[name] = (
            value.hex()
            if is_binary_id
            else _decoded(value, partial(decode, label=file.named_encoding))
        )
    return Row(number, fields)


def _decoded(value: Any, to_text: Callable[[bytes], str]) -> Any:
    if isinstance(value, dict):
        return {str(key): _decoded(inner, to_text) for key, inner in value.items()}
    if isinstance(value, list):
        return [_decoded(inner, to_text) for inner in value]
    if isinstance(value, bytes):
        return to_text(value)
    return str(value) if isinstance(value, UUID) else value


def _as_utf8(value: bytes) -> str:
    return value.decode(errors="surrogateescape")


def _is_undecoded(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_is_undecoded, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and has_undecoded_bytes(value)
