"""Choosing a format, and writing a table in it."""

from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from protestwire.errors import ProtestwireError
from protestwire.schema.tables import Table

# The module of each is imported when it is needed.
FORMATS = {
    "csv": "csv_file",
    "parquet": "parquet",
    "xlsx": "xlsx",
    "dta": "stata",
    "geojson": "geojson",
}
TEXT_FORMATS = ("csv", "geojson")

_OTHER_NAMES = {"stata": "dta", "json": "geojson", "pq": "parquet"}


def format_named(name: str) -> str | None:
    name = _OTHER_NAMES.get(name.lower(), name.lower())
    return name if name in FORMATS else None


def format_of(path: Path, asked: str | None) -> str:
    by_suffix = format_named(path.suffix.removeprefix("."))
    if asked and by_suffix and asked != by_suffix:
        raise ProtestwireError(f"{path} is named as {by_suffix}, but --format is {asked}.")
    if chosen := asked or by_suffix:
        return chosen
    suffixes = ", ".join(f".{name}" for name in FORMATS)
    raise ProtestwireError(f"End the name {path} with one of {suffixes}, or give --format.")


def format_for(target: Path | BinaryIO, asked: str | None) -> str:
    if isinstance(target, Path):
        return format_of(target, asked)
    if asked not in (None, *TEXT_FORMATS):
        raise ProtestwireError(f"{asked} cannot go to standard output. Name a file.")
    return asked or "csv"


def write_table(table: Table, file: BinaryIO, format_name: str, *, verbatim: bool = False) -> None:
    options = {"verbatim": verbatim} if format_name == "csv" else {}
    import_module(f"protestwire.exports.{FORMATS[format_name]}").write(table, file, **options)
