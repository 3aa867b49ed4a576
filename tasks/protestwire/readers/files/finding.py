"""The files under the paths and URLs that a user gives."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from protestwire.errors import ProtestwireError
from protestwire.readers.files.remote import Remote, list_remote, require_remote

UNFINISHED_SUFFIXES = (".part", ".partial", ".tmp", ".crdownload")
LITTER = ("__macosx", "thumbs.db", "desktop.ini")
# Within one tick of a file system's clock, a file can change without its times showing it.
SECONDS_TO_SETTLE = 3

Location = Path | Remote

_URL = re.compile(r"(?:\w+::)*[A-Za-z][\w+.-]*://")


@dataclass(frozen=True)
class FoundFile:
    """While `stamp` stays the same, so does the content. None promises nothing."""

    location: Location
    size: int
    stamp: str | None


def locate(given: Iterable[str | Location]) -> list[Location]:
    """Absolute paths, and URLs. All of them exist."""
    locations: list[Location] = []
    for name in map(str, given):
        if _URL.match(name) and not name.startswith("file://"):
            locations.append(require_remote(name))
            continue
        if name.startswith("file://"):
            name = name.removeprefix("file://")
            name = name if Path(name).exists() else unquote(name)
        if not name:
            raise ProtestwireError("The path is empty.")
        locations += require_existing([Path(name)])
    return locations


def from_bytes(raw: bytes) -> Location:
    """The inverse of `bytes(location)`."""
    name = os.fsdecode(raw)
    return Path(name) if name.startswith("/") else Remote(name)


def survey(locations: Iterable[Location]) -> list[FoundFile]:
    """Every file at or below these locations, each once, in a fixed order."""
    roots = set(locations)
    found = {
        path: _found(path) for path in find_files(root for root in roots if isinstance(root, Path))
    }
    remote = {
        root.below(path) if path else root: description
        for root in roots
        if isinstance(root, Remote)
        for path, description in list_remote(root).items()
        if is_wanted_path(path)
    }
    return [*found.values(), *(FoundFile(file, *remote[file]) for file in sorted(remote, key=str))]


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Sorted, each once. A folder that can't be listed is returned, so that it fails by name."""
    found: set[Path] = set()
    for path in require_existing(paths):
        found.update(_walk(path) if path.is_dir() else [path])
    return sorted(found)


def require_existing(paths: Iterable[Path]) -> list[Path]:
    # Path's own methods raise on an unknown ~user and on a loop of links.
    resolved = [Path(os.path.realpath(os.path.expanduser(path))) for path in paths]  # noqa: PTH111
    for path in resolved:
        if not path.exists():
            raise ProtestwireError(f"There is no file or folder {path}.")
    return resolved


def is_wanted_path(relative: str) -> bool:
    return all(_is_wanted(name) for name in relative.split("/") if name not in (".", ".."))


def _found(path: Path) -> FoundFile:
    try:
        status = path.stat()
    except OSError:
        return FoundFile(path, 0, None)
    # Unlike the time of modification, ctime can't be set back.
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
    is_settled = time.time() - status.st_ctime > SECONDS_TO_SETTLE
    return FoundFile(path, status.st_size, stamp if is_settled else None)


def _walk(top: Path) -> Iterator[Path]:
    errors: list[OSError] = []
    visited: set[Path] = set()
    for name, folders, files in os.walk(top, onerror=errors.append, followlinks=True):
        folder = Path(name).resolve()
        if folder in visited:
            folders.clear()
            continue
        visited.add(folder)
        folders[:] = filter(_is_wanted, folders)
        yield from (folder / file for file in files if _is_wanted(file))
    yield from (Path(error.filename) for error in errors)


def _is_wanted(name: str) -> bool:
    name = name.lower()
    return not (
        name.startswith((".", "~$")) or name.endswith(UNFINISHED_SUFFIXES) or name in LITTER
    )
