"""Runs a command, and ends it with all its descendants when standard input closes.

The parent holds the other end of that pipe, so nothing outlives it, even if it is killed.
"""

import select
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil

SECONDS_TO_EXIT = 10


def main(command: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: None)
    child = psutil.Popen(command, stdin=subprocess.DEVNULL)
    family: set[psutil.Process] = {child}
    is_released = False
    while not is_released and child.poll() is None:
        is_released = bool(select.select([sys.stdin], [], [], 1)[0])
        # Noted as they appear: once their parent has died, they can't be traced.
        with suppress(psutil.NoSuchProcess):
            family.update(child.children(recursive=True))
        family = set(filter(_is_ours_to_end, family))

    for ending in (signal.SIGTERM, signal.SIGKILL):
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(ending)
        # Not wait_procs, which waits out zombies where no init process reaps them.
        deadline = time.monotonic() + SECONDS_TO_EXIT
        while any(map(_is_ours_to_end, family)) and time.monotonic() < deadline:
            time.sleep(0.05)
    return 0 if is_released else 1


def _is_ours_to_end(process: psutil.Process) -> bool:
    """A task's database watchdog ends by itself, once it has cleaned up."""
    try:
        is_alive = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return is_alive and "protestwire.store.embedded" not in process.cmdline()
    except psutil.Error:
        return False


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
