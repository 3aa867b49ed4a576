"""Opening a file, gzipped or not."""

import gzip
import io
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Protocol, cast

from protestwire.readers.base import LONGEST_RECORD, Record
from protestwire.readers.charsets import BLOCK, encoding_of
from protestwire.readers.columns import Columns

HEAD = 65_536
WRONG_ENCODING = "has bytes that don't decode: save the file as UTF-8, or name its --encoding"

_UNDECODED = re.compile(r"[\udc80-\udcff]")


@dataclass(frozen=True)
class InputFile:
    """What a format needs to recognise a file and to read it."""

    path: Path
    columns: Columns
    named_encoding: str | None

    def open_bytes(self) -> IO[bytes]:
        return open_bytes(self.path)

    def open_text(self) -> IO[str]:
        """Bytes that don't decode are kept as marks, so they cost one record and not the file."""
        return io.TextIOWrapper(self.open_bytes(), self.encoding, errors="surrogateescape")

    @cached_property
    def encoding(self) -> str:
        return encoding_of(_blocks(self.path), self.named_encoding)

    @property
    def suffix(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def head(self) -> bytes:
        return head_of(self.path)

    @cached_property
    def head_text(self) -> str:
        """The start as text, without leading space and with "\\n" for every line end."""
        text = io.TextIOWrapper(io.BytesIO(self.head), self.encoding, errors="replace")
        return text.read().lstrip("\ufeff \t\n")

    @cached_property
    def zip_names(self) -> list[str]:
        """The parts of a zip file, such as a DOCX. Empty for any other file."""
        if not self.head.startswith(b"PK"):
            return []
        with suppress(zipfile.BadZipFile), self.open_bytes() as file:
            return zipfile.ZipFile(file).namelist()
        return []


class Format(Protocol):
    """A module that reads one format. It imports its library only once it has a file to read."""

    def recognises(self, file: InputFile) -> bool: ...

    def read(self, file: InputFile) -> Iterator[Record]: ...


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if is_gzipped(path) else path.open("rb")


def head_of(path: Path) -> bytes:
    """The first bytes, even of a gzip file that is cut short."""
    head = b""
    with cast(io.BufferedIOBase, open_bytes(path)) as file, suppress(EOFError):
        while more := file.read1(HEAD - len(head)):
            head += more
    return head


def _blocks(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as file, suppress(EOFError):
        while block := file.read(BLOCK):
            yield block


@contextmanager
def scratch_file(name: str) -> Iterator[Path]:
    """A place for a copy. The end of `name`, which may be anything, still hints at the format."""
    safe = re.sub(r"[^A-Za-z0-9._ -]", "_", name.rpartition("/")[2][-100:]).strip(".")
    with tempfile.TemporaryDirectory(prefix="protestwire-") as folder:
        yield Path(folder, safe or "copy")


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
