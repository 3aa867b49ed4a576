"""One file's records into the ledger and `articles`, within the caller's transaction."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from protestwire.readers.base import ReadOptions, UnreadableFileError
from protestwire.readers.columns import Columns
from protestwire.readers.files.growing import GrowingError, state_of
from protestwire.readers.files.opening import InputFile
from protestwire.readers.formats import explaining_errors, is_export
from protestwire.readers.remembered import as_flags, fitting_options
from protestwire.readers.soundness import Reading
from protestwire.schema.dates import Period
from protestwire.stages.files import identifying
from protestwire.stages.outlets import date_incoming
from protestwire.stages.sharing.reading import SharedReading
from protestwire.store.database import Cursor, database_of
from protestwire.store.forgetting import barring
from protestwire.store.ingest import articles, ledger, revisions, versions
from protestwire.store.ingest.ledger import Entry
from protestwire.store.runs import run_files, runs
from protestwire.store.runs.runs import Counts, Run, RunFile
from protestwire.text.cleaning import storable

MOST_WARNINGS = 5
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Content:
    """Bytes on this machine, with the name that the user knows them by."""

    path: Path
    name: str
    origin: RunFile
    member: int = 0
    # A scheduler has other workers help with it, if it is large.
    has_helpers: bool = False


@dataclass(frozen=True)
class Merged:
    """`key` finds the ledger's entry."""

    key: str
    is_whole: bool


def merge_content(cursor: Cursor, run: Run, content: Content) -> Merged:
    state = state_of(content.path)
    size = state[0] if state else 0
    checksum = checksum_of(content.path, size)
    entry = ledger.entry_for(cursor, checksum, content.name)
    options, notes = _options(cursor, content, entry, size)
    if _is_current(run, content, entry, options):
        _settle(cursor, run, content, "unchanged", Counts(), options)
        return Merged(checksum, is_whole=True)

    reading = Reading(content.path, options, notes)
    shared = SharedReading(
        run.run_id, content.origin.position, content.path, state, checksum, options
    )
    with shared.led(database_of(cursor), starts_helpers=not content.has_helpers) as convert:
        articles.receive(cursor, reading.records(convert))
    if state_of(content.path) != state:
        raise GrowingError
    # A wrong option must not cost the articles that a better reading gave.
    if reading.fault and entry and entry.options != options:
        raise UnreadableFileError(reading.fault)
    # A file that fails must look new to a later run.
    key = f"faulty {checksum}" if reading.fault else checksum

    articles.wait_for_other_merges(cursor)
    if key == checksum and _is_current(
        run, content, ledger.entry_for(cursor, key, content.name), options
    ):
        _settle(cursor, run, content, "unchanged", Counts(), options)
        return Merged(key, is_whole=True)
    counts = _replace_earlier_readings(cursor, run, content, key, size, reading)
    if reading.fault:
        note_unreadable(cursor, run, content, reading.fault, counts)
    else:
        _settle(cursor, run, content, "read", counts, options)
    return Merged(key, is_whole=not reading.fault)


def reading_to_share(cursor: Cursor, run: Run, content: Content) -> SharedReading | None:
    """The one that `merge_content` makes or will make, if any."""
    if not (state := state_of(content.path)):
        return None
    checksum = checksum_of(content.path, state[0])
    entry = ledger.entry_for(cursor, checksum, content.name)
    options, _ = _options(cursor, content, entry, state[0])
    if _is_current(run, content, entry, options):
        return None
    return SharedReading(
        run.run_id, content.origin.position, content.path, state, checksum, options
    )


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


def _options(
    cursor: Cursor, content: Content, entry: Entry | None, size: int
) -> tuple[ReadOptions, list[str]]:
    if entry:
        return _options_for_known(cursor, content, entry), []
    return _options_for_new(cursor, content, size)


def _options_for_new(cursor: Cursor, content: Content, size: int) -> tuple[ReadOptions, list[str]]:
    """Those of the path's former content stay if they fit. Returns what to say of them too."""
    asked, last = content.origin.options, ledger.last_entry(cursor, content.name)
    kept = last.options.given().keys() - asked.given().keys() if last else set()
    if not last or not kept:
        return asked, []
    if last.is_whole and _is_start_of(last, content, size):
        return replace(last.options, **asked.given()), []
    options = fitting_options(
        content.path, asked, last.options, *ledger.dates_and_urls(cursor, last)
    )
    dropped = kept - options.given().keys()
    notes = {
        "read with its former content's": as_flags(options, kept),
        "it no longer fits": as_flags(last.options, dropped),
    }
    return options, [f"{note} {flags}" for note, flags in notes.items() if flags]


def _options_for_known(cursor: Cursor, content: Content, entry: Entry) -> ReadOptions:
    asked = content.origin.options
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
    cursor: Cursor, run: Run, content: Content, key: str, size: int, reading: Reading
) -> Counts:
    """Those are the same bytes with other options or days, and the start of a file that grew."""
    file = content.name
    same, last = ledger.entry_for(cursor, key, file), ledger.last_entry(cursor, file)
    start = last if last and last.checksum != key and _is_start_of(last, content, size) else None
    mended = last if run.job.kind == "retry" else None
    periods = _periods(cursor, run, file, [entry for entry in (same, start, mended) if entry])
    forgotten = barring.turn_away(cursor, key)
    # Copies that an earlier version read, under any name and before rows were added.
    likely = identifying.likely_earlier_articles(cursor)
    earlier = [
        one
        for one in ledger.earlier_entries(cursor, likely, size)
        if _is_start_of(one[0], content, size)
    ]
    entries = [same, start, *(entry for entry, _ in earlier)]
    identifying.identify(cursor, file, [entry.file_id for entry in entries if entry])
    outside = articles.leave_out(cursor, periods) if periods else 0

    former_names, former_articles = ledger.withdraw(cursor, key)
    former_names += [name for _, name in earlier]
    identifying.choose_texts(cursor, [file, *former_names])
    if start and not ledger.hand_to_a_copy(cursor, start, runs.file_name(content.origin.path)):
        former_articles += ledger.withdraw(cursor, start.checksum)[1]
    # Corrections can give the same records other identities.
    if new_ids := revisions.follow_corrections(cursor, file):
        former_articles += new_ids
        revisions.follow_articles(cursor, new_ids)
    revisions.drop_outgrown(cursor, file)

    warnings = [reading.fault, *reading.warnings[:MOST_WARNINGS]]
    warning = storable("; ".join(filter(None, warnings))) or None
    file_id = ledger.enter(cursor, run, key, file, reading.options, size, periods, outside, warning)
    gone = former_articles and articles.absent_from_incoming(cursor, former_articles)
    counts = articles.merge(cursor, file_id, file, former_names, run.backfill_model, gone)
    if new_ids:
        revisions.follow_checks(cursor, new_ids)
    articles.delete_unless_recorded(cursor, gone)
    versions.keep_keys(cursor)
    date_incoming(cursor)
    records = counts.records + outside + forgotten
    return replace(counts, records=records, outside=outside, forgotten=forgotten)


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
