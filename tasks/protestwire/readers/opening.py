"""Opening a file, gzipped or not."""

import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from protestwire.readers.base import LONGEST_RECORD

WRONG_ENCODING = (
    "is not UTF-8 text: save the file as UTF-8, or run it with --encoding, such as cp1252 or utf-16"
)

_UNDECODED = re.compile(r"[\udc80-\udcff]")


def open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    return cast(IO[bytes], gzip.open(path)) if is_gzipped else path.open("rb")


def open_text(path: Path, encoding: str | None) -> IO[str]:
    """Bytes that don't decode are kept as marks, so that they cost one record and not the file."""
    return io.TextIOWrapper(open_bytes(path), encoding or "utf-8", errors="surrogateescape")


def has_undecoded_bytes(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None


def numbered_lines(file: IO[str]) -> Iterator[tuple[int, str]]:
    """A line past the limit is cut just beyond it, and so never fills the memory."""
    number = 0
    while line := file.readline(LONGEST_RECORD + 1):
        number += 1
        rest = line
        while rest and not rest.endswith("\n"):
            rest = file.readline(LONGEST_RECORD)
        # Files joined with `cat` have a byte-order mark at the start of each part.
        yield number, line.removeprefix("\ufeff")


def fault_in(raw: str) -> str | None:
    """What is wrong with a record whatever its format."""
    if len(raw) > LONGEST_RECORD:
        return f"the record is longer than {LONGEST_RECORD:,} characters"
    return f"the record {WRONG_ENCODING}" if has_undecoded_bytes(raw) else None
