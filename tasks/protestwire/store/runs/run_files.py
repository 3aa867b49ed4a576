"""A run's list of files: what it found, what their archives held, and its attempts at each."""

from collections.abc import Sequence

from protestwire.readers.files.finding import FoundFile, Location
from protestwire.schema.dates import Period
from protestwire.store.database import Cursor, copy_rows, one_row
from protestwire.store.runs.runs import Run, as_json, file_name


def add_found(cursor: Cursor, run: Run, files: Sequence[FoundFile], named: set[Location]) -> None:
    cursor.execute(
        "UPDATE runs SET paths = %s WHERE run_id = %s",
        [sorted(file_name(path).rstrip("/") for path in named), run.run_id],
    )
    columns = ("run_id", "position", "options", "file", "raw_path", "size", "stamp", "is_named")
    options = as_json(run.options)
    rows = (
        (run.run_id, position, options, *_describe(file), file.location in named)
        for position, file in enumerate(files)
    )
    copy_rows(cursor, "run_files", columns, rows)
    cursor.execute("ANALYZE (SKIP_LOCKED) run_files")


def _describe(file: FoundFile) -> tuple[str, str, int, str | None]:
    return file_name(file.location), f"\\x{bytes(file.location).hex()}", file.size, file.stamp


def period_when_unreadable(cursor: Cursor, file: str) -> Period | None:
    """The days that were asked for when the file last failed."""
    cursor.execute(
        """SELECT first_day, last_day FROM run_files JOIN runs USING (run_id)
           WHERE file = %s AND outcome = 'unreadable' AND kind <> 'retry'
           ORDER BY run_id DESC LIMIT 1""",
        [file],
    )
    return Period.between(*one_row(cursor)) if cursor.rowcount else None


def count_attempt(cursor: Cursor, run: Run, position: int) -> int:
    cursor.execute(
        """UPDATE run_files SET attempts = attempts + 1
           WHERE run_id = %s AND position = %s AND member = 0 RETURNING attempts""",
        [run.run_id, position],
    )
    return int(one_row(cursor)[0])


def add_member(cursor: Cursor, run: Run, position: int, member: int, file: str) -> None:
    cursor.execute(
        """INSERT INTO run_files (run_id, position, member, file, raw_path, options)
           SELECT run_id, position, %s, %s, raw_path, options FROM run_files
           WHERE run_id = %s AND position = %s AND member = 0
           ON CONFLICT DO NOTHING""",
        [member, file, run.run_id, position],
    )
