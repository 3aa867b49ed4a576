"""Checks on files that a command will write, made before its slow work."""

import os
from collections.abc import Sequence
from pathlib import Path

from protestwire.errors import ProtestwireError, writing


def check_destinations(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Each output must be writable, and be neither an input nor another output."""
    for index, path in enumerate(outputs):
        _check_writable(path)
        if any(is_same_file(path, other) for other in inputs):
            raise ProtestwireError(f"{path} is an input, and would be lost. Choose another name.")
        if any(is_same_file(path, other) for other in outputs[:index]):
            raise ProtestwireError(f"{path} is named for two outputs. Give each its own file.")


def is_same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def _check_writable(path: Path) -> None:
    with writing(path):
        if not path.exists():
            target = Path(os.path.realpath(path))
            target.touch(exist_ok=False)
            target.unlink()
        elif path.is_file():  # opening a pipe would block, or end its reader's input
            path.open("ab").close()
