"""Blocks of a large file that one worker has read for another. Any may be deleted at any time."""

from typing import NamedTuple

from protestwire.store.database import Cursor, one_row
from protestwire.store.runs.stopped import MAY_BE_AT_WORK

_IS_BLOCK = "(run_id, position, reading, block) = (%s, %s, %s, %s)"

_FREE_THE_DISK = """DO $$ BEGIN
    LOCK shared_blocks NOWAIT;
    IF NOT EXISTS (SELECT FROM shared_blocks) THEN TRUNCATE shared_blocks; END IF;
EXCEPTION WHEN lock_not_available OR insufficient_privilege THEN NULL;
END $$"""


class SharedFile(NamedTuple):
    run_id: int
    position: int
    reading: str


def claim(cursor: Cursor, file: SharedFile, block: int) -> bool:
    """True for the first who asks."""
    cursor.execute(
        "INSERT INTO shared_blocks VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING", [*file, block]
    )
    return bool(cursor.rowcount)


def is_wanted(cursor: Cursor, file: SharedFile) -> bool:
    cursor.execute(
        """SELECT FROM run_files
           WHERE run_id = %s AND position = %s AND member = 0 AND outcome = 'waiting'""",
        [file.run_id, file.position],
    )
    return bool(cursor.rowcount)


def put(cursor: Cursor, file: SharedFile, block: int, records: str) -> None:
    cursor.execute(
        f"UPDATE shared_blocks SET records = %s WHERE {_IS_BLOCK}", [records, *file, block]
    )


def get(cursor: Cursor, file: SharedFile, block: int) -> str | None:
    """It stays, for the next attempt if this one is killed."""
    cursor.execute(f"SELECT max(records) FROM shared_blocks WHERE {_IS_BLOCK}", [*file, block])
    records: str | None = one_row(cursor)[0]
    return records


def clear(cursor: Cursor, run_id: int, position: int | None = None) -> None:
    """With what stopped runs have left. It needs a short transaction of its own."""
    cursor.execute(
        f"""DELETE FROM shared_blocks WHERE ctid = ANY(ARRAY(
                SELECT ctid FROM shared_blocks
                WHERE run_id = %s AND position = coalesce(%s, position)
                   OR claimed_at < now() - interval '2 days'
                   OR run_id NOT IN (SELECT run_id FROM runs WHERE {MAY_BE_AT_WORK})
                FOR UPDATE SKIP LOCKED))""",
        [run_id, position],
    )
    if cursor.rowcount:
        cursor.execute(_FREE_THE_DISK)
