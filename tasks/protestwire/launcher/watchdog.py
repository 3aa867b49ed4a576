"""Ends processes with all their descendants when standard input closes.

The parent holds the other end of that pipe, so nothing outlives it, even if it is killed.
"""

import select
import signal
import sys
import time
from contextlib import suppress
from typing import Self

import psutil

SECONDS_TO_EXIT = 10


class Watchdog:
    def __init__(self) -> None:
        self._families: dict[psutil.Process, set[psutil.Process]] = {}

    def __enter__(self) -> Self:
        # A service manager signals every process at once; this one has yet to clean up.
        signal.signal(signal.SIGTERM, lambda *_: None)
        return self

    def add(self, child: psutil.Process) -> psutil.Process:
        self._families[child] = {child}
        return child

    def wait(self) -> psutil.Process | None:
        """Until standard input closes or a child ends. Returns that child."""
        while not is_released(seconds=1):
            for child in self._families:
                if child not in self._family(child):
                    return child
        return None

    def __exit__(self, *_: object) -> None:
        for child in reversed(self._families):
            _end(self._family(child))

    def _family(self, child: psutil.Process) -> set[psutil.Process]:
        """Noted as they appear: once their parent has died, they can't be traced."""
        with suppress(psutil.NoSuchProcess):
            self._families[child].update(child.children(recursive=True))
        self._families[child] = set(filter(_is_ours_to_end, self._families[child]))
        return self._families[child]


def is_released(seconds: float = 0) -> bool:
    return bool(select.select([sys.stdin], [], [], seconds)[0])


def restore_signals() -> None:
    """In a child that was forked and not started anew."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _end(family: set[psutil.Process]) -> None:
    for ending in (signal.SIGTERM, signal.SIGKILL):
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(ending)
        # Not wait_procs, which waits out zombies where no init process reaps them.
        deadline = time.monotonic() + SECONDS_TO_EXIT
        while any(map(_is_ours_to_end, family)) and time.monotonic() < deadline:
            time.sleep(0.05)


def _is_ours_to_end(process: psutil.Process) -> bool:
    """A task's database watchdog ends by itself, once it has cleaned up."""
    try:
        is_alive = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return is_alive and "protestwire.store.embedded" not in process.cmdline()
    except psutil.Error:
        return False
