"""Files to articles. A file is one transaction: all of its records are entered, or none."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from protestwire import settings
from protestwire.errors import first_line
from protestwire.readers.articles import read_articles
from protestwire.readers.base import Article, ReadOptions, Rejected, UnreadableFileError
from protestwire.readers.finding import find_files, require_existing
from protestwire.store import articles, ledger, revisions, runs
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import Counts, Run, RunFile, file_name
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)


def discover(database: Database, run: Run, paths: Sequence[Path]) -> None:
    """List the run's files, marking those that the ledger already has."""
    roots = set(require_existing(paths))
    with database.transaction() as cursor:
        found = [
            (path, *_assess(cursor, path, run.options, is_named=path in roots))
            for path in find_files(roots)
        ]
        runs.add_files(cursor, run, found)
        # Files under these paths that are not waiting have been mended or taken away.
        waiting = {file_name(path) for path, _, outcome in found if outcome == "waiting"}
        covered = {Path(file_name(root)) for root in roots}
        settled = [
            file
            for file in ledger.unreadable_files(cursor)
            if file not in waiting and not covered.isdisjoint([Path(file), *Path(file).parents])
        ]
        ledger.clear_unreadable(cursor, settled)


def _assess(
    cursor: Cursor, path: Path, asked: ReadOptions, *, is_named: bool
) -> tuple[ReadOptions, str]:
    """The options to read a file with, and whether it needs reading. Options stay with a file."""
    try:
        entry = ledger.entry_for(cursor, _checksum(path), file_name(path))
    except UnreadableFileError:
        entry = None
    if entry is None:
        return replace(ledger.last_options(cursor, file_name(path)), **asked.given()), "waiting"
    if not is_named:
        # These two are given to mend one file of a folder, and would spoil those that were fine.
        asked = replace(asked, date_order=None)
        if asked.encoding is not None and not ledger.has_encoding_rejects(cursor, entry):
            asked = replace(asked, encoding=None)
    options = replace(entry.options, **asked.given())
    return options, "unchanged" if entry.is_current_for(options) else "waiting"


def ingest_file(database: Database, run: Run, waiting: RunFile) -> None:
    file = file_name(waiting.path)
    try:
        with database.transaction() as cursor:
            counts = _merge_file(cursor, run, waiting.path, waiting.options)
            outcome = "unchanged" if counts is None else "read"
            runs.settle_file(cursor, run, waiting.position, outcome, counts or Counts())
            ledger.clear_unreadable(cursor, [file])
    except UnreadableFileError as error:
        reason = storable(str(error))
        with database.transaction() as cursor:
            runs.settle_file(cursor, run, waiting.position, "unreadable", Counts(), reason)
            ledger.mark_unreadable(cursor, file, reason)


def _merge_file(cursor: Cursor, run: Run, path: Path, options: ReadOptions) -> Counts | None:
    checksum, file = _checksum(path), file_name(path)
    articles.receive(cursor, _records(path, options))
    if _checksum(path) != checksum:
        # What was read is neither content. Both must look new to a later run.
        checksum = f"changed while run {run.run_id} read {checksum}"
    articles.wait_for_other_merges(cursor)
    if (entry := ledger.entry_for(cursor, checksum, file)) and entry.is_current_for(options):
        return None

    # Other options, or corrections, can give the same records other identities.
    former_names, former_articles = ledger.withdraw(cursor, checksum)
    former_articles += revisions.follow_corrections(cursor, file)
    revisions.drop_outgrown(cursor, file)
    file_id = ledger.enter(cursor, run, checksum, file, options)
    counts = articles.merge(cursor, file_id, file, former_names)
    articles.delete_unless_recorded(cursor, former_articles)
    return counts


def keep_sample_apart(cursor: Cursor) -> None:
    """The demo's fictional articles must not be counted with real news."""
    checksum = _checksum(settings.sample_news())
    if ledger.entry_for(cursor, checksum, "") and ledger.has_articles_besides(cursor, checksum):
        articles.wait_for_other_merges(cursor)
        articles.delete_unless_recorded(cursor, ledger.withdraw(cursor, checksum)[1])
        log.info("Removed the fictional sample articles")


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


def _checksum(path: Path) -> str:
    try:
        if not path.is_file():
            raise UnreadableFileError("it is not a regular file, or a folder that can be listed")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UnreadableFileError(error.strerror or first_line(error)) from error
