"""Listing a run's files. None is opened here, so that a hundred thousand take seconds."""

import logging
from collections.abc import Sequence
from pathlib import PurePath

from protestwire.errors import ProtestwireError
from protestwire.readers.finding import Location, locate, survey
from protestwire.readers.periods import Period, period_in_path
from protestwire.store import ledger, run_files, seen
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import Run, file_name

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


def _with_rejects(database: Database) -> set[Location]:
    with database.transaction() as cursor:
        listed = seen.with_rejects(cursor)
    remaining: set[Location] = set()
    for location in listed:
        try:
            remaining.update(locate([location]))
        except ProtestwireError:
            log.warning("%r has rejects, but is no longer there", file_name(location))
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
