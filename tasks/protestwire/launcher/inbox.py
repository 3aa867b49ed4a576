"""Noticing that the inbox has changed, and starting a run for it."""

import logging
import time
from contextlib import suppress
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.launcher.services import Airflow
from protestwire.readers.files.finding import find_files

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 5

Snapshot = set[tuple[Path, int, int]]


class InboxWatch:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._previous: Snapshot = set()
        self._reported: Snapshot = set()

    def has_settled_news(self) -> bool:
        """True once for new or changed files, when they are as they were at the previous call."""
        current = self._snapshot()
        has_news = current == self._previous and not current <= self._reported
        self._previous = current
        if has_news:
            self._reported = current
        return has_news

    def _snapshot(self) -> Snapshot:
        snapshot = set()
        for path in find_files([self.folder]) if self.folder.exists() else []:
            with suppress(OSError):
                status = path.stat()
                snapshot.add((path, status.st_size, status.st_mtime_ns))
        return snapshot


def keep_loading(airflow: Airflow, inbox: Path, *, watch: bool) -> None:
    """Until Ctrl-C, or until a part of Airflow stops. Unwatched, the inbox waits for the night."""
    changes = InboxWatch(inbox)
    while True:
        airflow.check()
        if watch and changes.has_settled_news():
            _load_inbox(airflow)
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _load_inbox(airflow: Airflow) -> None:
    try:
        if not airflow.api.has_queued_inbox_run():
            log.info("The inbox has changed: started %s", airflow.api.trigger("inbox", {}))
    except ProtestwireError as error:
        log.warning("%s The next run will load the inbox.", error)
