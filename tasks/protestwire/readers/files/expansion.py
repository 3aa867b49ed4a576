"""The limit on how much a compressed file may grow when it is unpacked."""

import zipfile
from contextlib import suppress
from pathlib import Path

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files.opening import is_gzipped, open_bytes

# News shrinks to between a third and a twentieth of its size.
LARGEST_RATIO = 200
ALWAYS_ALLOWED = 100_000_000
_BLOCK = 1 << 20


class ExpansionError(UnreadableFileError):
    pass


def require_within_limit(packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_ALLOWED, LARGEST_RATIO * packed):
        raise ExpansionError(
            f"it unpacks to over {LARGEST_RATIO} times its size: if it is news, unpack it yourself"
        )


def unpacked_size(path: Path) -> int:
    """Refuses a file past the limit, before any parser meets it."""
    packed = size = path.stat().st_size
    with open_bytes(path) as file, suppress(EOFError):
        is_zip = file.read(2) == b"PK"
        if is_gzipped(path):
            size = 0
            while block := file.read(_BLOCK):
                size += len(block)
                require_within_limit(packed, size)
        if is_zip:
            # zipfile never yields more than an entry declares.
            with suppress(zipfile.BadZipFile):
                size = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
    require_within_limit(packed, size)
    return size
