"""Writing aside and renaming, so that half a file is never taken for the whole."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from protestwire.errors import ProtestwireError, writing


@contextmanager
def drafted(path: Path, check: Callable[[Path], None]) -> Iterator[Path]:
    """Yields where to make the file or folder. `check` raises if `path` may not be replaced."""
    check(path)
    target = Path(os.path.realpath(path))
    with writing(path), _beside(path) as aside:
        draft, former = Path(aside, "new"), Path(aside, "old")
        yield draft
        check(path)
        try:
            if target.is_dir():
                target.rename(former)
            elif target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            if former.exists() and not target.exists():
                former.rename(target)


def check_room(path: Path) -> None:
    """Raises if no draft can be made for it."""
    _beside(path).cleanup()


def _beside(path: Path) -> TemporaryDirectory[str]:
    with writing(path):
        return TemporaryDirectory(prefix=".protestwire-", dir=Path(os.path.realpath(path)).parent)


def check_file(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise ProtestwireError(f"{path} is a folder. Name a file, or add --release.")
    if path.exists() and not path.is_file():
        raise ProtestwireError(f"{path} is not an ordinary file. For standard output, write -.")
    if path.exists() and not force:
        raise ProtestwireError(f"{path} exists. Add --force to replace it.")
