"""The files inside .zip, .tar and .tar.gz archives and e-mails, unpacked one at a time."""

import io
import os
import shutil
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from protestwire.errors import first_line
from protestwire.readers.base import UnreadableFileError
from protestwire.readers.columns import Columns
from protestwire.readers.files import mail
from protestwire.readers.files.expansion import ExpansionError, require_within_limit, unpacked_size
from protestwire.readers.files.finding import is_wanted_path
from protestwire.readers.files.opening import InputFile, open_bytes, scratch_file
from protestwire.readers.formats import explaining_errors
from protestwire.text.cleaning import storable

DEEPEST_ARCHIVE = 4
# Finding that a member unpacks past the limit takes a moment too.
MOST_REFUSALS = 5
LONGEST_NAME = 1_000
DAMAGED = "it is cut short or damaged: copy it again"

# Documents that are zip files inside.
_DOCUMENT_PARTS = {"[Content_Types].xml", "word/document.xml", "mimetype"}


@dataclass(frozen=True)
class Member:
    """`content` is a file that lasts until the next member is asked for, or why there is none."""

    name: str
    content: Path | UnreadableFileError


@dataclass(frozen=True)
class _Entry:
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def is_archive(path: Path) -> bool:
    file = InputFile(path, Columns(), None)
    with explaining_errors():
        if file.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return _DOCUMENT_PARTS.isdisjoint(file.zip_names)
        return file.head[257:263] in (b"ustar\x00", b"ustar ") or mail.is_mail(file)


def members(path: Path) -> Iterator[Member]:
    """Those of archives within it too. Raises UnreadableFileError where the archive breaks off."""
    with explaining_errors():
        yield from _Unpacker(path.stat().st_size).members(path, depth=1)


class _Unpacker:
    """One allowance for all levels, or small archives within each other would multiply it."""

    def __init__(self, packed: int) -> None:
        self.packed = packed
        self.unpacked = 0
        self.refusals = 0

    def members(self, path: Path, depth: int) -> Iterator[Member]:
        if depth > DEEPEST_ARCHIVE:
            raise UnreadableFileError(f"archives are nested over {DEEPEST_ARCHIVE} deep: unpack it")
        unpacked_size(path)
        names: Counter[str] = Counter()
        for entry in _entries(path):
            if not is_wanted_path(entry.name):
                continue
            name = _shown(entry.name)
            names[name] += 1
            name += f" ({names[name]})" if names[name] > 1 else ""
            self._count(entry.size)
            try:
                with explaining_errors(), _unpacked(entry) as copy:
                    if is_archive(copy):
                        for inner in self.members(copy, depth + 1):
                            yield Member(f"{name}/{inner.name}", inner.content)
                    else:
                        self._count(unpacked_size(copy) - entry.size)
                        yield Member(name, copy)
            except UnreadableFileError as error:
                self.refusals += isinstance(error, ExpansionError)
                if self.refusals > MOST_REFUSALS:
                    raise
                self._count(0)
                yield Member(name, error)

    def _count(self, size: int) -> None:
        self.unpacked += size
        require_within_limit(self.packed, self.unpacked)


def _entries(path: Path) -> Iterator[_Entry]:
    if mail.is_mail(message := InputFile(path, Columns(), None)):
        for name, content in mail.files_in(message):
            yield _Entry(name, len(content), partial(io.BytesIO, content))
        return
    with open_bytes(path) as file:
        is_zip = file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
        file.seek(0)
        try:
            yield from _zip_entries(file) if is_zip else _tar_entries(file)
        except (zipfile.BadZipFile, tarfile.TarError) as error:
            raise UnreadableFileError(DAMAGED) from error


def _zip_entries(file: IO[bytes]) -> Iterator[_Entry]:
    def open_entry(entry: zipfile.ZipInfo) -> IO[bytes]:
        if entry.flag_bits & 1:
            raise UnreadableFileError("it is locked with a password: unpack it yourself")
        return archive.open(entry)

    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            name = entry.filename.replace("\\", "/")
            if not name.endswith("/"):
                yield _Entry(name, entry.file_size, partial(open_entry, entry))


def _tar_entries(file: IO[bytes]) -> Iterator[_Entry]:
    def open_entry(entry: tarfile.TarInfo) -> IO[bytes]:
        if entry.isfile() and (content := archive.extractfile(entry)):
            return content
        raise UnreadableFileError("it is a link or a device, not a file")

    with tarfile.open(fileobj=file, mode="r:") as archive:
        for entry in archive:
            # The content of a hard link is another member's.
            if not (entry.isdir() or entry.islnk()):
                yield _Entry(entry.name, entry.size, partial(open_entry, entry))
        # tarfile takes a missing or broken header for the end.
        file.seek(archive.offset)
        if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise UnreadableFileError(DAMAGED)
        if any(block.strip(b"\0") for block in iter(partial(file.read, 1 << 20), b"")):
            raise UnreadableFileError("more data follows the archive's end: unpack it yourself")


@contextmanager
def _unpacked(entry: _Entry) -> Iterator[Path]:
    with scratch_file(entry.name) as copy:
        try:
            with entry.open() as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
        except (zipfile.BadZipFile, tarfile.TarError, EOFError) as error:
            raise UnreadableFileError(DAMAGED) from error
        except NotImplementedError as error:
            raise UnreadableFileError(f"{first_line(error)}: unpack it yourself") from error
        yield copy


def _shown(name: str) -> str:
    text = os.fsencode(name.removeprefix("./").lstrip("/")).decode(errors="backslashreplace")
    return storable(text[-LONGEST_NAME:])
