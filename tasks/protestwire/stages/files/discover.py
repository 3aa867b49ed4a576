"""Listing a run's files. None is opened here, so that a hundred thousand take seconds."""

import logging
from collections.abc import Sequence
from pathlib import Path, PurePath

from protestwire.errors import ProtestwireError
from protestwire.readers.files.finding import Location, locate, survey
from protestwire.readers.files.growing import state_of, still_growing
from protestwire.readers.files.periods import period_in_path
from protestwire.schema.dates import Period
from protestwire.stages.files.identifying import key_earlier_articles
from protestwire.store.database import Cursor, Database
from protestwire.store.ingest import ledger, seen
from protestwire.store.runs import run_files, runs, stopped
from protestwire.store.runs.runs import Counts, Run, RunFile, file_name

log = logging.getLogger(__name__)


def discover(
    database: Database, run: Run, paths: Sequence[str | Location], filed_under: Period | None = None
) -> None:
    """With `filed_under`, files whose path names another day or month are passed over."""
    named = set(locate(paths))
    roots = named or (_with_rejects(database) if run.job.kind == "retry" else set())
    found = survey(roots)
    wanted = [file for file in found if not _is_filed_elsewhere(file.location, roots, filed_under)]
    with database.transaction() as cursor:
        run_files.add_found(cursor, run, wanted, named)
        if run.job.kind != "retry":
            seen.pass_over_untouched(cursor, run)
        _forget_removed(cursor, roots, {file.location for file in found})
        if run.job.kind == "inbox" and not filed_under and not stopped.is_backfill_at_work(cursor):
            left = stopped.unread_files(cursor)
            stopped.take_files(cursor, run, [file for file in left if _may_exist(file)])
        waiting = runs.waiting_files(cursor, run)
    if waiting:
        _pass_over_growing(database, run, waiting)
        key_earlier_articles(database)


def _may_exist(file: Location) -> bool:
    return not isinstance(file, Path) or state_of(file) is not None


def _pass_over_growing(database: Database, run: Run, waiting: Sequence[RunFile]) -> None:
    local = {file.path: file for file in waiting if isinstance(file.path, Path)}
    growing = still_growing(local, {path for path, file in local.items() if file.is_named})
    with database.transaction() as cursor:
        for path in growing:
            runs.settle_file(cursor, run, local[path].position, "growing", Counts())


def _with_rejects(database: Database) -> set[Location]:
    with database.transaction() as cursor:
        listed = seen.with_rejects(cursor)
    remaining: set[Location] = set()
    for location in listed:
        try:
            remaining.update(locate([location]))
        except ProtestwireError as error:
            cause = "is no longer there" if isinstance(location, PurePath) else f"is left: {error}"
            log.warning("%r has rejects, but %s", file_name(location), cause)
    return remaining


def _is_filed_elsewhere(file: Location, roots: set[Location], period: Period | None) -> bool:
    if period is None:
        return False
    below_root = min((str(file).removeprefix(str(root)) for root in roots), key=len)
    named = period_in_path(below_root)
    return named is not None and not named.overlaps(period)


def _forget_removed(cursor: Cursor, roots: set[Location], found: set[Location]) -> None:
    if unreadable := ledger.unreadable_files(cursor):
        covered, present = ({PurePath(file_name(at)) for at in group} for group in (roots, found))
        removed = [
            file
            for file in unreadable
            if _is_within(file, covered) and not _is_within(file, present)
        ]
        ledger.clear_unreadable(cursor, removed)


def _is_within(file: str, places: set[PurePath]) -> bool:
    return not places.isdisjoint([PurePath(file), *PurePath(file).parents])
