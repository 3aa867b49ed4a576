"""Files, archives and URLs to articles. Each file, and each member of an archive, is on its own."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from protestwire import settings
from protestwire.errors import first_line
from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files import archives
from protestwire.readers.files.finding import Location
from protestwire.readers.files.growing import GrowingError
from protestwire.readers.files.remote import InterruptedDownloadError, Remote, downloaded
from protestwire.stages.files.recording import (
    Content,
    checksum_of,
    merge_content,
    note_unreadable,
    reading_to_share,
)
from protestwire.stages.sharing.reading import helpers_for
from protestwire.store.database import Cursor, Database
from protestwire.store.ingest import articles, ledger, seen
from protestwire.store.runs import run_files, runs, shared_blocks
from protestwire.store.runs.runs import Counts, Run, RunFile, file_name

log = logging.getLogger(__name__)


def ingest_file(
    database: Database,
    run: Run,
    waiting: RunFile,
    *,
    is_last_attempt: bool = True,
    has_helpers: bool = False,
) -> None:
    """`has_helpers`: other workers call `help_with_file`. Else a large file starts its own."""
    name, run = file_name(waiting.path), _with_period_of(waiting, run)
    try:
        with on_disk(waiting.path) as path:
            content = Content(path, name, waiting)
            if archives.is_archive(path):
                _ingest_archive(database, run, content)
                return
            content = replace(content, has_helpers=has_helpers and isinstance(waiting.path, Path))
            with database.transaction() as cursor:
                merged = merge_content(cursor, run, content)
                seen.note(cursor, name, waiting.stamp if merged.is_whole else None, [merged.key])
    except UnreadableFileError as error:
        if isinstance(error, InterruptedDownloadError) and not is_last_attempt:
            raise
        give_up(database, run, waiting, str(error))
    except GrowingError:
        with database.transaction() as cursor:
            runs.settle_file(cursor, run, waiting.position, "growing", Counts())
    if helpers_for(waiting.size):
        with database.transaction() as cursor:
            shared_blocks.clear(cursor, run.run_id, waiting.position)


def help_with_file(database: Database, run: Run, waiting: RunFile) -> None:
    """Read blocks for the worker that ingests it, which reports whatever is wrong with it."""
    path = waiting.path
    with suppress(UnreadableFileError):
        if isinstance(path, Path) and _is_regular(path) and not archives.is_archive(path):
            content = Content(path, file_name(path), waiting)
            with database.transaction() as cursor:
                shared = reading_to_share(cursor, _with_period_of(waiting, run), content)
            if shared:
                shared.help(database)


def _with_period_of(file: RunFile, run: Run) -> Run:
    return replace(run, job=replace(run.job, period=file.period)) if file.period else run


def give_up(database: Database, run: Run, waiting: RunFile, reason: str) -> None:
    with database.transaction() as cursor:
        note_unreadable(cursor, run, Content(Path(), file_name(waiting.path), waiting), reason)


@contextmanager
def on_disk(file: Location) -> Iterator[Path]:
    if isinstance(file, Path) and not _is_regular(file):
        raise UnreadableFileError("it is not a regular file, or a folder that can be listed")
    with downloaded(file) if isinstance(file, Remote) else nullcontext(file) as path:
        yield path


def _is_regular(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _ingest_archive(database: Database, run: Run, archive: Content) -> None:
    position, stamp = archive.origin.position, archive.origin.stamp
    keys = []
    with database.transaction() as cursor:
        ledger.clear_unreadable_members(cursor, archive.name)
    try:
        for number, member in enumerate(members_of(archive.path), 1):
            content = replace(archive, name=f"{archive.name}/{member.name}", member=number)
            try:
                if isinstance(member.content, UnreadableFileError):
                    raise member.content
                with database.transaction() as cursor:
                    run_files.add_member(cursor, run, position, number, content.name)
                    merged = merge_content(cursor, run, replace(content, path=member.content))
                keys.append(merged.key)
                stamp = stamp if merged.is_whole else None
            except UnreadableFileError as error:
                stamp = None
                with database.transaction() as cursor:
                    run_files.add_member(cursor, run, position, number, content.name)
                    note_unreadable(cursor, run, content, str(error))
    except UnreadableFileError:
        with database.transaction() as cursor:
            seen.note(cursor, archive.name, None, keys)
        raise
    with database.transaction() as cursor:
        seen.note(cursor, archive.name, stamp, keys)
        runs.settle_file(cursor, run, position, "unpacked", Counts())
        ledger.clear_unreadable(cursor, [archive.name])


def members_of(path: Path) -> Iterator[archives.Member]:
    try:
        yield from archives.members(path)
    except UnreadableFileError:
        raise
    except Exception as error:
        raise UnreadableFileError(f"unpacking it failed: {first_line(error)}") from error


def keep_sample_apart(cursor: Cursor) -> None:
    """The demo's fictional articles must not be counted with real news."""
    checksum = checksum_of(settings.sample_news())
    if ledger.entry_for(cursor, checksum, "") and ledger.has_articles_besides(cursor, checksum):
        articles.wait_for_other_merges(cursor)
        articles.delete_unless_recorded(cursor, ledger.withdraw(cursor, checksum)[1])
        log.info("Removed the fictional sample articles")
