"""The files under the paths that a user gives."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from protestwire.errors import ProtestwireError

UNFINISHED_SUFFIXES = (".part", ".partial", ".tmp", ".crdownload")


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
    return not (name.startswith((".", "~$")) or name.lower().endswith(UNFINISHED_SUFFIXES))
