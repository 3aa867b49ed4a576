"""One file's records into the ledger and `articles`, within the caller's transaction."""

import hashlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from protestwire.errors import first_line
from protestwire.readers.articles import read_articles
from protestwire.readers.base import (
    Article,
    CutShortError,
    ReadOptions,
    Rejected,
    UnreadableFileError,
)
from protestwire.readers.columns import Columns
from protestwire.readers.formats import explaining_errors, is_export
from protestwire.readers.opening import InputFile
from protestwire.readers.periods import Period
from protestwire.store import articles, ledger, revisions, run_files, runs
from protestwire.store.database import Cursor
from protestwire.store.ledger import Entry
from protestwire.store.runs import Counts, Run, RunFile
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)

MOST_WARNINGS = 5
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Content:
    """Bytes on this machine, with the name that the user knows them by."""

    path: Path
    name: str
    origin: RunFile
    member: int = 0


@dataclass(frozen=True)
class Merged:
    """`key` finds the ledger's entry."""

    key: str
    is_whole: bool


def merge_content(cursor: Cursor, run: Run, content: Content) -> Merged:
    state = _state(content.path)
    size = state[0]
    checksum = checksum_of(content.path, size)
    entry = ledger.entry_for(cursor, checksum, content.name)
    options = _options(cursor, content, entry)
    if _is_current(run, content, entry, options):
        _settle(cursor, run, content, "unchanged", Counts(), options)
        return Merged(checksum, is_whole=True)

    reading = _Reading(content.path, options)
    articles.receive(cursor, reading.records())
    # Unless the bytes were the whole file, they must look new to a later run.
    key = checksum
    if _state(content.path) != state:
        key = f"changed while run {run.run_id} read {checksum}"
        reading.warnings.append("it changed while it was read, and the next run reads it again")
    elif reading.cut:
        key = f"cut short {checksum}"

    articles.wait_for_other_merges(cursor)
    if key == checksum and _is_current(
        run, content, ledger.entry_for(cursor, key, content.name), options
    ):
        _settle(cursor, run, content, "unchanged", Counts(), options)
        return Merged(key, is_whole=True)
    counts = _replace_earlier_readings(cursor, run, content, key, size, reading)
    if reading.cut:
        loaded = f" (its first {counts.records:,} records were read)" if counts.records else ""
        note_unreadable(cursor, run, content, reading.cut + loaded, counts)
    else:
        _settle(cursor, run, content, "read", counts, options)
    return Merged(key, is_whole=key == checksum and not reading.cut)


def note_unreadable(
    cursor: Cursor, run: Run, content: Content, reason: str, counts: Counts | None = None
) -> None:
    position, reason = content.origin.position, storable(reason)
    runs.settle_file(
        cursor, run, position, "unreadable", counts or Counts(), reason, content.member
    )
    ledger.mark_unreadable(cursor, content.name, reason)


def checksum_of(path: Path, size: int | None = None) -> str:
    """Of the first `size` bytes."""
    digest = hashlib.sha256()
    with explaining_errors(), path.open("rb") as file:
        while block := file.read(_BLOCK if size is None else min(_BLOCK, size - file.tell())):
            digest.update(block)
    return digest.hexdigest()


@dataclass
class _Reading:
    path: Path
    options: ReadOptions
    warnings: list[str] = field(default_factory=list)
    cut: str | None = None

    def records(self) -> Iterator[Article | Rejected]:
        try:
            yield from read_articles(self.path, self.options, self.warnings.append)
        except CutShortError as error:
            self.cut = str(error)
        except UnreadableFileError:
            raise
        except Exception as error:
            # Whatever one file does to a parser, the other files must load.
            log.debug("Reading %s failed", self.path, exc_info=True)
            reason = f"reading it failed with {type(error).__name__}: {first_line(error)}"
            raise UnreadableFileError(reason) from error


def _options(cursor: Cursor, content: Content, entry: Entry | None) -> ReadOptions:
    """Options stay with a file."""
    asked = content.origin.options
    if entry is None:
        return replace(ledger.last_options(cursor, content.name), **asked.given())
    # These two are given to mend one file of a folder, and would spoil those that were fine.
    if not content.origin.is_named:
        asked = replace(asked, date_order=None)
    is_one_of_many = content.member or not content.origin.is_named
    if is_one_of_many and asked.encoding and not ledger.has_encoding_rejects(cursor, entry):
        asked = replace(asked, encoding=None)
    return replace(entry.options, **asked.given())


def _is_current(run: Run, content: Content, entry: Entry | None, options: ReadOptions) -> bool:
    if entry is None:
        return False
    if run.job.kind == "retry":
        return entry.run_id == run.run_id
    # Release 0.1, which noted no size, took an export in HTML for one page.
    if entry.size is None and is_export(InputFile(content.path, Columns(), options.encoding)):
        return False
    return entry.is_current_for(options, run.job.period)


def _replace_earlier_readings(
    cursor: Cursor, run: Run, content: Content, key: str, size: int, reading: _Reading
) -> Counts:
    """Those are the same bytes with other options or days, and the start of a file that grew."""
    file = content.name
    same, last = ledger.entry_for(cursor, key, file), ledger.last_entry(cursor, file)
    start = last if last and last.checksum != key and _is_start_of(last, content, size) else None
    mended = last if run.job.kind == "retry" else None
    periods = _periods(cursor, run, file, [entry for entry in (same, start, mended) if entry])
    outside, undated = articles.leave_out(cursor, periods) if periods else (0, 0)

    former_names, former_articles = ledger.withdraw(cursor, key)
    if start and not ledger.hand_to_a_copy(cursor, start, runs.file_name(content.origin.path)):
        former_articles += ledger.withdraw(cursor, start.checksum)[1]
    # Corrections can give the same records other identities.
    if new_ids := revisions.follow_corrections(cursor, file):
        former_articles += new_ids
        revisions.follow_articles(cursor, new_ids)
    revisions.drop_outgrown(cursor, file)

    warnings = reading.warnings[:MOST_WARNINGS]
    warnings += [f"the choice of days left out {undated:,} undated"] if undated else []
    warning = storable("; ".join(filter(None, [reading.cut, *warnings]))) or None
    file_id = ledger.enter(cursor, run, key, file, reading.options, size, periods, outside, warning)
    gone = former_articles and articles.absent_from_incoming(cursor, former_articles)
    counts = articles.merge(cursor, file_id, file, former_names, run.backfill_model, gone)
    articles.delete_unless_recorded(cursor, gone)
    return replace(counts, records=counts.records + outside, outside=outside)


def _periods(cursor: Cursor, run: Run, file: str, earlier: list[Entry]) -> list[Period] | None:
    """Days that were loaded before stay loaded, and a retry adds none. None for all days."""
    if any(entry.periods is None for entry in earlier):
        return None
    loaded = {period for entry in earlier for period in entry.periods or ()}
    is_retry = run.job.kind == "retry"
    if is_retry and loaded:
        return sorted(loaded)
    asked = run_files.period_when_unreadable(cursor, file) if is_retry else run.job.period
    return sorted(loaded | {asked}) if asked else None


def _is_start_of(entry: Entry, content: Content, size: int) -> bool:
    if entry.size is None or entry.size > size:
        return False
    return entry.checksum.endswith(checksum_of(content.path, entry.size))


def _settle(
    cursor: Cursor, run: Run, content: Content, outcome: str, counts: Counts, options: ReadOptions
) -> None:
    position = content.origin.position
    runs.settle_file(cursor, run, position, outcome, counts, None, content.member, options)
    ledger.clear_unreadable(cursor, [content.name])


def _state(path: Path) -> tuple[int, int]:
    with explaining_errors():
        status = path.stat()
    return status.st_size, status.st_mtime_ns
