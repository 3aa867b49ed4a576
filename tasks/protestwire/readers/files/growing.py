"""Files that are still being written. Read now, they would give a cut record as a whole one."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from time import sleep, time

# A file that was saved a moment ago is watched until it has been still for this long.
SECONDS_OF_QUIET = 2.0
# A download may stall. After this long, a file that is kept open counts as finished.
SECONDS_OF_STALL = 600


class GrowingError(Exception):
    """The file changed while it was read."""


def still_growing(paths: Collection[Path], named: Collection[Path]) -> set[Path]:
    """One that was `named` may be open in the program that saved it, so only a change counts."""
    before = {path: state_of(path) for path in paths}
    ages = {path: time() - state[1] / 1e9 for path, state in before.items() if state}
    fresh = [path for path, age in ages.items() if age < SECONDS_OF_QUIET]
    if fresh:
        sleep(SECONDS_OF_QUIET - max(min(ages.values()), 0))
    recent = {path for path, age in ages.items() if age < SECONDS_OF_STALL and path not in named}
    changed = {path for path in fresh if state_of(path) != before[path]}
    return changed | (recent and recent & _open_for_writing())


def state_of(path: Path) -> tuple[int, int] | None:
    """Its size and the time of its last change."""
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def _open_for_writing() -> set[Path]:
    """By the processes that this one may see. Only Linux tells how a file is open."""
    import psutil

    return {
        Path(file.path)
        for process in psutil.process_iter(["open_files"])
        for file in process.info["open_files"] or ()
        if getattr(file, "mode", "r") != "r"
    }
