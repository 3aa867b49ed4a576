"""The ledger of file contents that have been read, and the files that could not be."""

from collections.abc import Sequence

from protestwire.readers.base import ReadOptions
from protestwire.store.database import Cursor, one_row
from protestwire.store.runs import Run, as_json


def is_known(cursor: Cursor, checksum: str, options: ReadOptions) -> bool:
    """Only options that differ from the last reading's ask for a new one; no options never do."""
    cursor.execute(
        "SELECT 1 FROM files WHERE checksum = %s AND options @> %s", [checksum, as_json(options)]
    )
    return cursor.rowcount > 0


def withdraw(cursor: Cursor, checksum: str) -> tuple[list[str], list[str]]:
    """Drop an earlier reading of this content. Returns its path, if any, and its articles."""
    cursor.execute(
        """SELECT DISTINCT article_id FROM records JOIN files USING (file_id)
           WHERE checksum = %s AND article_id IS NOT NULL""",
        [checksum],
    )
    article_ids = [article_id for (article_id,) in cursor]
    cursor.execute("DELETE FROM files WHERE checksum = %s RETURNING file", [checksum])
    return [file for (file,) in cursor], article_ids


def enter(cursor: Cursor, run: Run, checksum: str, file: str) -> int:
    cursor.execute(
        """INSERT INTO files (checksum, file, options, run_id) VALUES (%s, %s, %s, %s)
           RETURNING file_id""",
        [checksum, file, as_json(run.options), run.run_id],
    )
    return int(one_row(cursor)[0])


def drop_outgrown(cursor: Cursor, file_id: int, file: str) -> None:
    """Forget earlier contents of a file that was mended or appended to, and so their rejects.

    A name that is reused for other news holds other articles, and then the old entry stays.
    """
    cursor.execute(
        """DELETE FROM files AS old
           WHERE file = %(file)s AND file_id <> %(new)s
             AND EXISTS (SELECT FROM records WHERE file_id = old.file_id AND article_id IS NOT NULL)
             AND NOT EXISTS (
                 SELECT article_id FROM records
                 WHERE file_id = old.file_id AND article_id IS NOT NULL
                 EXCEPT SELECT article_id FROM records WHERE file_id = %(new)s)""",
        {"file": file, "new": file_id},
    )


def mark_unreadable(cursor: Cursor, file: str, reason: str) -> None:
    cursor.execute(
        """INSERT INTO unreadable_files VALUES (%s, %s)
           ON CONFLICT (file) DO UPDATE SET reason = excluded.reason""",
        [file, reason],
    )


def unreadable_files(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT file FROM unreadable_files")
    return [file for (file,) in cursor]


def clear_unreadable(cursor: Cursor, files: Sequence[str]) -> None:
    cursor.execute("DELETE FROM unreadable_files WHERE file = ANY(%s)", [list(files)])
