"""Noticing that the inbox has changed."""

from contextlib import suppress
from pathlib import Path

from protestwire.readers.finding import find_files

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
