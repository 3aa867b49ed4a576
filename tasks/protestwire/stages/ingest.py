"""Files to articles. A file is one transaction: all of its records are entered, or none."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from protestwire import settings
from protestwire.errors import first_line
from protestwire.readers.articles import read_articles
from protestwire.readers.base import Article, ReadOptions, Rejected, UnreadableFileError
from protestwire.readers.finding import find_files, require_existing
from protestwire.store import articles, ledger, runs
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import Counts, Run, file_name
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)


def discover(database: Database, run: Run, paths: Sequence[Path]) -> None:
    """List the run's files, marking those whose content the ledger already has."""
    roots = require_existing(paths)
    with database.transaction() as cursor:
        found = [
            (path, "unchanged" if _is_unchanged(cursor, path, run.options) else "waiting")
            for path in find_files(roots)
        ]
        runs.add_files(cursor, run, found)
        # Files under these paths that are not waiting have been mended or taken away.
        waiting = {file_name(path) for path, outcome in found if outcome == "waiting"}
        settled = [
            file
            for file in ledger.unreadable_files(cursor)
            if file not in waiting and any(Path(file).is_relative_to(file_name(r)) for r in roots)
        ]
        ledger.clear_unreadable(cursor, settled)
        if waiting and all(path.name != settings.sample_news().name for path, _ in found):
            _remove_sample(cursor)


def _remove_sample(cursor: Cursor) -> None:
    """The demo's fictional articles must not be counted with real news."""
    articles.wait_for_other_merges(cursor)
    _, article_ids = ledger.withdraw(cursor, _checksum(settings.sample_news()))
    if article_ids:
        articles.delete_unless_recorded(cursor, article_ids)
        log.info("Removed the fictional sample articles")


def ingest_file(database: Database, run: Run, position: int, path: Path) -> None:
    file = file_name(path)
    try:
        with database.transaction() as cursor:
            counts = _merge_file(cursor, run, path)
            outcome = "unchanged" if counts is None else "read"
            runs.settle_file(cursor, run, position, outcome, counts or Counts())
            ledger.clear_unreadable(cursor, [file])
    except UnreadableFileError as error:
        reason = storable(str(error))
        with database.transaction() as cursor:
            runs.settle_file(cursor, run, position, "unreadable", Counts(), reason)
            ledger.mark_unreadable(cursor, file, reason)


def _merge_file(cursor: Cursor, run: Run, path: Path) -> Counts | None:
    # Hashed before it is read: a file that grows meanwhile looks changed to the next run.
    checksum, file = _checksum(path), file_name(path)
    articles.receive(cursor, _records(path, run.options))
    articles.wait_for_other_merges(cursor)
    if ledger.is_known(cursor, checksum, run.options):
        return None
    former_names, former_articles = ledger.withdraw(cursor, checksum)
    file_id = ledger.enter(cursor, run, checksum, file)
    counts = articles.merge(cursor, file_id, file, former_names)
    # Other options can give the same records other identities.
    articles.delete_unless_recorded(cursor, former_articles)
    ledger.drop_outgrown(cursor, file_id, file)
    return counts


def _records(path: Path, options: ReadOptions) -> Iterator[Article | Rejected]:
    try:
        yield from read_articles(path, options)
    except UnreadableFileError:
        raise
    except Exception as error:
        # Whatever one file does to a parser, the other files must load.
        log.debug("Reading %s failed", path, exc_info=True)
        reason = f"reading it failed with {type(error).__name__}: {first_line(error)}"
        raise UnreadableFileError(reason) from error


def _is_unchanged(cursor: Cursor, path: Path, options: ReadOptions) -> bool:
    try:
        return ledger.is_known(cursor, _checksum(path), options)
    except UnreadableFileError:
        return False


def _checksum(path: Path) -> str:
    try:
        if not path.is_file():
            raise UnreadableFileError("it is not a regular file, or a folder that can be listed")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UnreadableFileError(error.strerror or first_line(error)) from error
