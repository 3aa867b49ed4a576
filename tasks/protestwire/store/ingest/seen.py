"""What each path or URL held when it was last opened."""

from collections.abc import Sequence

from protestwire.readers.files.finding import Location, from_bytes
from protestwire.store.database import Cursor
from protestwire.store.runs.runs import Run, as_json


def note(cursor: Cursor, file: str, stamp: str | None, checksums: Sequence[str]) -> None:
    cursor.execute(
        """INSERT INTO seen_files VALUES (%s, %s, %s)
           ON CONFLICT (file)
           DO UPDATE SET stamp = excluded.stamp, checksums = excluded.checksums""",
        [file, stamp, list(checksums)],
    )


def pass_over_untouched(cursor: Cursor, run: Run) -> None:
    """Settle the files whose stamp is known and whose content is wholly loaded, as asked."""
    cursor.execute("ANALYZE (SKIP_LOCKED) seen_files, files")
    cursor.execute(
        """UPDATE run_files SET outcome = 'unchanged'
           FROM seen_files AS seen
           WHERE run_id = %s AND seen.file = run_files.file AND seen.stamp = run_files.stamp
             AND NOT EXISTS (SELECT FROM unreadable_files WHERE file = seen.file)
             AND true = ALL (
                 SELECT EXISTS (SELECT FROM files WHERE checksum = held AND left_out = 0
                                                    AND files.options @> %s)
                 FROM unnest(checksums) AS held)""",
        [run.run_id, as_json(run.options)],
    )


def with_rejects(cursor: Cursor) -> list[Location]:
    """The files and archives from which anything has been rejected."""
    cursor.execute(
        """SELECT DISTINCT raw_path FROM run_files WHERE file IN (
               SELECT file FROM rejected_records
               -- The same content may have another name by now.
               UNION SELECT seen.file
               FROM seen_files AS seen, unnest(checksums) AS held JOIN files ON checksum = held
               WHERE file_id IN (SELECT file_id FROM records WHERE reason IS NOT NULL))
           ORDER BY 1"""
    )
    return [from_bytes(bytes(path)) for (path,) in cursor]
