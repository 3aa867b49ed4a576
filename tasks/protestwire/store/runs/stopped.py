"""What stopped backfills have left undone."""

from protestwire.readers.files.finding import Location, from_bytes
from protestwire.store.airflow_schema import has_ended
from protestwire.store.database import Cursor
from protestwire.store.runs.runs import COMMAND_LINE, Run

# Only Airflow knows whether one of its runs has been killed.
MAY_BE_AT_WORK = f"""state = 'running' AND (name <> '{COMMAND_LINE}' OR EXISTS (
    SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = run_id
    AND classid = hashtext('protestwire run')::oid))"""
_IS_LEFT = """former.outcome IN ('waiting', 'growing') AND former.member = 0
              AND backfill.run_id = former.run_id AND backfill.kind = 'backfill'"""


def is_backfill_at_work(cursor: Cursor) -> bool:
    cursor.execute(f"SELECT name FROM runs WHERE kind = 'backfill' AND {MAY_BE_AT_WORK}")
    return not all(has_ended(cursor, name) for (name,) in cursor.fetchall())


def unread_files(cursor: Cursor) -> list[Location]:
    """Unless a later run has dealt with them, perhaps with better options."""
    cursor.execute(
        f"""UPDATE run_files AS former SET outcome = 'passed on' FROM runs AS backfill
            WHERE {_IS_LEFT} AND EXISTS (
                SELECT FROM run_files AS later JOIN runs USING (run_id)
                WHERE later.file = former.file AND later.run_id > former.run_id
                  AND later.outcome NOT IN ('waiting', 'growing', 'passed on')
                  AND coalesce(later.taken_from = former.run_id,
                               daterange(runs.first_day, runs.last_day, '[]')
                               && daterange(backfill.first_day, backfill.last_day, '[]')));
            SELECT DISTINCT raw_path FROM run_files AS former, runs AS backfill WHERE {_IS_LEFT}"""
    )
    return [from_bytes(bytes(path)) for (path,) in cursor]


def take_files(cursor: Cursor, run: Run, files: list[Location]) -> None:
    """They come after the run's own, each with the options of the last backfill that left it."""
    cursor.execute(
        f"""INSERT INTO run_files
                (run_id, position, file, raw_path, options, size, is_named, taken_from)
            SELECT %(run)s, (SELECT count(*) FROM run_files WHERE run_id = %(run)s)
                            + row_number() OVER (ORDER BY file) - 1, *
            FROM (SELECT DISTINCT ON (file)
                         file, raw_path, former.options, size, is_named, former.run_id
                  FROM run_files AS former, runs AS backfill
                  WHERE {_IS_LEFT} AND raw_path IN (
                      SELECT unnest(%(files)s::bytea[])
                      EXCEPT SELECT raw_path FROM run_files WHERE run_id = %(run)s)
                  ORDER BY file, former.run_id DESC) AS unread""",
        {"run": run.run_id, "files": [bytes(file) for file in files]},
    )
