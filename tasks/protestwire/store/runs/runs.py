"""Runs, and what each did with its files."""

import json
import os
from dataclasses import astuple, dataclass, field, replace
from datetime import date
from typing import Literal

from protestwire.errors import ProtestwireError
from protestwire.readers.base import ReadOptions
from protestwire.readers.files.finding import Location, from_bytes
from protestwire.schema.dates import Period
from protestwire.store.database import Cursor, one_row
from protestwire.text.cleaning import storable

COMMAND_LINE = "command line"


@dataclass(frozen=True)
class Job:
    """What a run is for. `period` limits a backfill to the articles published in it."""

    kind: Literal["run", "inbox", "backfill", "retry"] = "run"
    period: Period | None = None
    reclassifies: Literal["its files", "all"] | None = None


@dataclass(frozen=True)
class Run:
    """`model` is the version of `model_name`, once that has been found."""

    run_id: int
    options: ReadOptions
    model_name: str
    job: Job = field(default_factory=Job)
    model: str | None = None

    @property
    def backfill_model(self) -> str | None:
        """Backfills queue their articles apart, so that a nightly run need not do them."""
        return self.model if self.job.kind == "backfill" else None

    @property
    def takes_backfills_events(self) -> bool:
        return self.job.kind != "inbox"


@dataclass(frozen=True)
class RunFile:
    position: int
    path: Location
    options: ReadOptions
    is_named: bool = False
    size: int = 0
    stamp: str | None = None
    # The days of the stopped backfill that left it.
    period: Period | None = None


@dataclass(frozen=True)
class Counts:
    records: int = 0
    added: int = 0
    updated: int = 0
    repeated: int = 0
    rejected: int = 0
    undated: int = 0
    outside: int = 0
    forgotten: int = 0


@dataclass(frozen=True)
class Summary:
    files_read: int
    files_unchanged: int
    files_waiting: int
    unreadable: list[tuple[str, str]]
    counts: Counts
    error: str | None
    is_planned: bool
    # Files that are still being written, and whether each was given by name.
    growing: dict[str, bool] = field(default_factory=dict)

    @property
    def explanation(self) -> str:
        """The error, and then a line for each unreadable file."""
        files = [f"  {file}: {reason}" for file, reason in self.unreadable]
        return "\n".join([self.error or "", *files])

    def require_success(self) -> None:
        if self.error:
            raise ProtestwireError(self.explanation)


def file_name(path: Location) -> str:
    """A path as text that PostgreSQL takes, even when its bytes are not UTF-8."""
    return os.fsencode(str(path)).decode(errors="backslashreplace")


def as_json(options: ReadOptions) -> str:
    return json.dumps(options.given())


def create(
    cursor: Cursor, name: str, options: ReadOptions, model_name: str, job: Job = Job()
) -> Run:
    days = [None if day in (date.min, date.max) else day for day in job.period or Period()]
    cursor.execute(
        """INSERT INTO runs (name, options, model_name, kind, reclassifies, first_day, last_day)
           VALUES (%s, %s, %s, %s, %s, %s, %s) RETURNING run_id""",
        [name, as_json(options), model_name, job.kind, job.reclassifies, *days],
    )
    (run_id,) = one_row(cursor)
    # Held while this connection lasts: how `status` tells a live command from a killed one.
    cursor.execute("SELECT pg_advisory_lock(hashtext('protestwire run'), %s::int)", [run_id])
    return Run(run_id, options, model_name, job)


def set_model(cursor: Cursor, run: Run, model: str, model_name: str | None = None) -> Run:
    """From here on the run keeps to this version, whatever is promoted."""
    run = replace(run, model=model, model_name=model_name or run.model_name)
    cursor.execute(
        "UPDATE runs SET model = %s, model_name = %s WHERE run_id = %s",
        [model, run.model_name, run.run_id],
    )
    return run


def reclassify_all(cursor: Cursor, run: Run) -> Run:
    cursor.execute("UPDATE runs SET reclassifies = 'all' WHERE run_id = %s", [run.run_id])
    return replace(run, job=replace(run.job, reclassifies="all"))


def find_latest(cursor: Cursor, name: str) -> Run | None:
    cursor.execute(
        """SELECT run_id, options, model_name, kind, first_day, last_day, reclassifies, model
           FROM runs WHERE name = %s ORDER BY run_id DESC LIMIT 1""",
        [name],
    )
    if not cursor.rowcount:
        return None
    run_id, options, model_name, kind, first, last, reclassifies, model = one_row(cursor)
    job = Job(kind, Period.between(first, last), reclassifies)
    return Run(run_id, ReadOptions(**options), model_name, job, model)


def latest_named(cursor: Cursor, name: str) -> Run:
    if run := find_latest(cursor, name):
        return run
    raise ProtestwireError(f"The run {name} never began. See the log of its first task.")


def waiting_files(cursor: Cursor, run: Run, first: int = 0, last: int = 2**31 - 1) -> list[RunFile]:
    cursor.execute(
        """SELECT position, raw_path, run_files.options, is_named, size, stamp, first_day, last_day
           FROM run_files LEFT JOIN runs ON runs.run_id = taken_from
           WHERE run_files.run_id = %s AND outcome = 'waiting' AND position BETWEEN %s AND %s
             AND member = 0
           ORDER BY position""",
        [run.run_id, first, last],
    )
    return [
        RunFile(
            position,
            from_bytes(bytes(path)),
            ReadOptions(**options),
            is_named,
            size,
            stamp,
            Period.between(*days),
        )
        for position, path, options, is_named, size, stamp, *days in cursor
    ]


def settle_file(
    cursor: Cursor,
    run: Run,
    position: int,
    outcome: str,
    counts: Counts,
    error: str | None = None,
    member: int = 0,
    options: ReadOptions | None = None,
) -> None:
    cursor.execute(
        """UPDATE run_files
           SET (outcome, error, records, added, updated, repeated, rejected, undated, outside,
                forgotten)
             = (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s), options = coalesce(%s, options)
           WHERE run_id = %s AND position = %s AND member = %s AND outcome = 'waiting'""",
        [
            *(outcome, error, *astuple(counts), options and as_json(options)),
            *(run.run_id, position, member),
        ],
    )


def note_error(cursor: Cursor, run: Run, error: str) -> None:
    cursor.execute("UPDATE runs SET error = %s WHERE run_id = %s", [storable(error), run.run_id])


def note_to_code(cursor: Cursor, run: Run, firsts: list[str]) -> None:
    cursor.execute("UPDATE runs SET uncoded_from = %s WHERE run_id = %s", [firsts, run.run_id])


def note_coded(cursor: Cursor, run: Run, first: str) -> None:
    cursor.execute(
        "UPDATE runs SET uncoded_from = array_remove(uncoded_from, %s) WHERE run_id = %s",
        [first, run.run_id],
    )


def has_coded(cursor: Cursor, run: Run) -> bool:
    cursor.execute("SELECT uncoded_from = '{}' FROM runs WHERE run_id = %s", [run.run_id])
    return bool(one_row(cursor)[0])


def note_merged(cursor: Cursor, run: Run) -> None:
    cursor.execute("UPDATE runs SET merged_at = now() WHERE run_id = %s", [run.run_id])


def has_merged(cursor: Cursor, run: Run) -> bool:
    cursor.execute("SELECT merged_at IS NOT NULL FROM runs WHERE run_id = %s", [run.run_id])
    return bool(one_row(cursor)[0])


def close(cursor: Cursor, run: Run, error: str | None) -> None:
    cursor.execute(
        "UPDATE runs SET state = %s, error = %s, finished_at = now() WHERE run_id = %s",
        ["failed" if error else "succeeded", error and storable(error), run.run_id],
    )


def summary(cursor: Cursor, run: Run) -> Summary:
    cursor.execute(
        """SELECT file, error FROM run_files
           WHERE run_id = %s AND outcome = 'unreadable' ORDER BY position, member""",
        [run.run_id],
    )
    unreadable = [(file, error) for file, error in cursor]
    cursor.execute(
        "SELECT file, is_named FROM run_files WHERE run_id = %s AND outcome = 'growing' ORDER BY 1",
        [run.run_id],
    )
    growing = dict(cursor.fetchall())
    cursor.execute(
        """SELECT runs.error, planned_at IS NOT NULL,
                  count(*) FILTER (WHERE outcome = 'read'),
                  count(*) FILTER (WHERE outcome = 'unchanged'),
                  count(*) FILTER (WHERE outcome = 'waiting'),
                  sum(records), sum(added), sum(updated), sum(repeated), sum(rejected),
                  sum(undated), sum(outside), sum(forgotten)
           FROM runs LEFT JOIN run_files USING (run_id) WHERE run_id = %s GROUP BY run_id""",
        [run.run_id],
    )
    error, is_planned, read, unchanged, waiting, *sums = one_row(cursor)
    counts = Counts(*(total or 0 for total in sums))
    return Summary(read, unchanged, waiting, unreadable, counts, error, is_planned, growing)
