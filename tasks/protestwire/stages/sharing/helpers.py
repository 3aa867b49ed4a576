"""A function in a process of its own, since Python's threads take turns.

Not multiprocessing: it would run a user's script again, and its workers outlive a killed parent.
"""

import gc
import io
import json
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO

from protestwire.errors import first_line
from protestwire.models.network.device import cores
from protestwire.store.database import Database, connected_again

log = logging.getLogger(__name__)

SECONDS_TO_STOP = 5
_SECONDS_BETWEEN_REPORTS = 0.2


class Helper:
    """What the process has said so far."""

    def __init__(self) -> None:
        self.progress = (0, 0)
        self._has_ended = False
        self._news = threading.Condition()

    def wait_for(self, done: int) -> None:
        """Until it has done so much, or ended."""
        with self._news:
            self._news.wait_for(lambda: self._has_ended or self.progress[0] >= done)

    def finish(self, report: Callable[[int, int], None]) -> None:
        has_ended = False
        while not has_ended:
            with self._news:
                has_ended = self._news.wait_for(lambda: self._has_ended, _SECONDS_BETWEEN_REPORTS)
            report(*self.progress)

    def listen(self, lines: IO[bytes]) -> None:
        try:
            for line in lines:
                with suppress(ValueError), self._news:
                    match json.loads(line):
                        case ["progress", done, total]:
                            self.progress = done, total
                        case ["log", name, level, message]:
                            logging.getLogger(name).log(level, "%s", message)
                    self._news.notify_all()
        finally:
            with self._news:
                self._has_ended = True
                self._news.notify_all()


def spare_cores() -> int:
    return cores() - 1


@contextmanager
def helper(database: Database, work: Callable[..., None], *arguments: object) -> Iterator[Helper]:
    """Runs `work(database, *arguments, report)` until the context or this process ends.

    It may fail or never start, so the caller must do whatever it leaves.
    """
    said = Helper()
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Ctrl-C reaches it through this process alone.
            start_new_session=True,
        )
    except OSError as error:
        log.debug("No helper starts: %s", error)
        said.listen(io.BytesIO())
        yield said
        return
    assert process.stdin and process.stdout
    listening = threading.Thread(target=said.listen, args=[process.stdout], daemon=True)
    try:
        listening.start()
        with suppress(BrokenPipeError):
            pickle.dump((database.parameters, database.settings, work, arguments), process.stdin)
            process.stdin.flush()
        yield said
    finally:
        with suppress(BrokenPipeError):
            process.stdin.close()
        process.wait()
        listening.join()
        process.stdout.close()


class _ToParent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _tell("log", record.name, record.levelno, record.getMessage())


def _tell(*message: object) -> None:
    with suppress(BrokenPipeError):
        print(json.dumps(message), flush=True)


def _stop_with_parent(database: Database) -> None:
    """As Ctrl-C would, so that no article is blamed for it."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGINT)
    for _ in range(SECONDS_TO_STOP):
        time.sleep(1)
        with suppress(Exception):
            database.connection.cancel()
    os._exit(1)


def _main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The work makes millions of small objects, and hardly any cycles.
    gc.set_threshold(100_000)
    ours = logging.getLogger("protestwire")
    ours.addHandler(_ToParent())
    ours.setLevel(logging.INFO)
    try:
        parameters, settings, work, arguments = pickle.load(sys.stdin.buffer)
        with connected_again(parameters, settings) as database:
            threading.Thread(target=_stop_with_parent, args=[database], daemon=True).start()
            work(database, *arguments, partial(_tell, "progress"))
    except Exception as error:
        _tell("log", ours.name, logging.DEBUG, f"A helper failed: {first_line(error)}")
    finally:
        # The parent waits, and unloading the libraries takes time.
        os._exit(0)


if __name__ == "__main__":
    _main()
