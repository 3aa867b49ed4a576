"""Runs, and what each did with its files."""

import json
import os
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.readers.base import ReadOptions
from protestwire.store.database import Cursor, copy_rows, one_row
from protestwire.text.cleaning import storable

COMMAND_LINE = "command line"


@dataclass(frozen=True)
class Run:
    run_id: int
    options: ReadOptions
    model_name: str


@dataclass(frozen=True)
class RunFile:
    position: int
    path: Path
    options: ReadOptions


@dataclass(frozen=True)
class Counts:
    records: int = 0
    added: int = 0
    updated: int = 0
    repeated: int = 0
    rejected: int = 0
    undated: int = 0


@dataclass(frozen=True)
class Summary:
    files_read: int
    files_unchanged: int
    files_waiting: int
    unreadable: list[tuple[str, str]]
    counts: Counts
    error: str | None
    is_planned: bool

    @property
    def explanation(self) -> str:
        """The error, and then a line for each unreadable file."""
        files = [f"  {file}: {reason}" for file, reason in self.unreadable]
        return "\n".join([self.error or "", *files])


def file_name(path: Path) -> str:
    """A path as text that PostgreSQL takes, even when its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


def as_json(options: ReadOptions) -> str:
    return json.dumps(options.given())


def create(cursor: Cursor, name: str, options: ReadOptions, model_name: str) -> Run:
    cursor.execute(
        "INSERT INTO runs (name, options, model_name) VALUES (%s, %s, %s) RETURNING run_id",
        [name, as_json(options), model_name],
    )
    (run_id,) = one_row(cursor)
    # Held while this connection lasts: how `status` tells a live command from a killed one.
    cursor.execute("SELECT pg_advisory_lock(hashtext('protestwire run'), %s::int)", [run_id])
    return Run(run_id, options, model_name)


def latest_named(cursor: Cursor, name: str) -> Run:
    cursor.execute(
        "SELECT run_id, options, model_name FROM runs WHERE name = %s ORDER BY run_id DESC LIMIT 1",
        [name],
    )
    if not cursor.rowcount:
        raise ProtestwireError(f"The run {name} never began. See the log of its first task.")
    run_id, options, model_name = one_row(cursor)
    return Run(run_id, ReadOptions(**options), model_name)


def add_files(cursor: Cursor, run: Run, files: Sequence[tuple[Path, ReadOptions, str]]) -> None:
    """`files` gives each path with its options and its outcome so far."""
    columns = ("run_id", "position", "file", "raw_path", "options", "outcome")
    rows = (
        (
            run.run_id,
            position,
            file_name(path),
            f"\\x{bytes(path).hex()}",
            as_json(options),
            outcome,
        )
        for position, (path, options, outcome) in enumerate(files)
    )
    copy_rows(cursor, "run_files", columns, rows)


def waiting_files(cursor: Cursor, run: Run, first: int = 0, last: int = 2**31 - 1) -> list[RunFile]:
    cursor.execute(
        """SELECT position, raw_path, options FROM run_files
           WHERE run_id = %s AND outcome = 'waiting' AND position BETWEEN %s AND %s
           ORDER BY position""",
        [run.run_id, first, last],
    )
    return [
        RunFile(position, Path(os.fsdecode(bytes(path))), ReadOptions(**options))
        for position, path, options in cursor
    ]


def settle_file(
    cursor: Cursor, run: Run, position: int, outcome: str, counts: Counts, error: str | None = None
) -> None:
    cursor.execute(
        """UPDATE run_files
           SET (outcome, error, records, added, updated, repeated, rejected, undated)
             = (%s, %s, %s, %s, %s, %s, %s, %s)
           WHERE run_id = %s AND position = %s AND outcome = 'waiting'""",
        [outcome, error, *astuple(counts), run.run_id, position],
    )


def note_error(cursor: Cursor, run: Run, error: str) -> None:
    cursor.execute("UPDATE runs SET error = %s WHERE run_id = %s", [storable(error), run.run_id])


def close(cursor: Cursor, run: Run, error: str | None) -> None:
    cursor.execute(
        "UPDATE runs SET state = %s, error = %s, finished_at = now() WHERE run_id = %s",
        ["failed" if error else "succeeded", error and storable(error), run.run_id],
    )


def summary(cursor: Cursor, run: Run) -> Summary:
    cursor.execute(
        """SELECT file, error FROM run_files
           WHERE run_id = %s AND outcome = 'unreadable' ORDER BY position""",
        [run.run_id],
    )
    unreadable = [(file, error) for file, error in cursor]
    cursor.execute(
        """SELECT runs.error, planned_at IS NOT NULL,
                  count(*) FILTER (WHERE outcome = 'read'),
                  count(*) FILTER (WHERE outcome = 'unchanged'),
                  count(*) FILTER (WHERE outcome = 'waiting'),
                  sum(records), sum(added), sum(updated), sum(repeated), sum(rejected), sum(undated)
           FROM runs LEFT JOIN run_files USING (run_id) WHERE run_id = %s GROUP BY run_id""",
        [run.run_id],
    )
    error, is_planned, read, unchanged, waiting, *sums = one_row(cursor)
    counts = Counts(*(total or 0 for total in sums))
    return Summary(read, unchanged, waiting, unreadable, counts, error, is_planned)
