"""The ledger of file contents that have been read, and the files that could not be."""

from collections.abc import Sequence
from dataclasses import dataclass

from protestwire.readers.base import ReadOptions
from protestwire.store.database import Cursor, one_row
from protestwire.store.runs import Run, as_json


@dataclass(frozen=True)
class Entry:
    file_id: int
    options: ReadOptions
    is_overwritten: bool

    def is_current_for(self, options: ReadOptions) -> bool:
        return options == self.options and not self.is_overwritten


def entry_for(cursor: Cursor, checksum: str, file: str) -> Entry | None:
    """`is_overwritten`: this path held other content since, so the file has been restored."""
    cursor.execute(
        """SELECT file_id, options,
                  file = %(file)s AND EXISTS
                      (SELECT FROM files WHERE file = %(file)s AND file_id > entry.file_id)
           FROM files AS entry WHERE checksum = %(checksum)s""",
        {"checksum": checksum, "file": file},
    )
    row = cursor.fetchone()
    return Entry(row[0], ReadOptions(**row[1]), row[2]) if row else None


def has_encoding_rejects(cursor: Cursor, entry: Entry) -> bool:
    cursor.execute(
        "SELECT FROM records WHERE file_id = %s AND strpos(reason, '--encoding') > 0 LIMIT 1",
        [entry.file_id],
    )
    return cursor.rowcount > 0


def last_options(cursor: Cursor, file: str) -> ReadOptions:
    cursor.execute(
        "SELECT options FROM files WHERE file = %s ORDER BY file_id DESC LIMIT 1", [file]
    )
    row = cursor.fetchone()
    return ReadOptions(**row[0]) if row else ReadOptions()


def has_articles_besides(cursor: Cursor, checksum: str) -> bool:
    cursor.execute(
        """SELECT FROM records JOIN files USING (file_id)
           WHERE checksum <> %s AND article_id IS NOT NULL LIMIT 1""",
        [checksum],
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


def enter(cursor: Cursor, run: Run, checksum: str, file: str, options: ReadOptions) -> int:
    cursor.execute(
        """INSERT INTO files (checksum, file, options, run_id) VALUES (%s, %s, %s, %s)
           RETURNING file_id""",
        [checksum, file, as_json(options), run.run_id],
    )
    return int(one_row(cursor)[0])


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
