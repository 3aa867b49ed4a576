"""The ledger of file contents that have been read, and the files that could not be."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from protestwire.readers.base import ReadOptions
from protestwire.schema.dates import Period
from protestwire.store.database import Cursor, one_row
from protestwire.store.runs.runs import Run, as_json


@dataclass(frozen=True)
class Entry:
    """`periods`: only the articles of these were asked for, and `left_out` others not loaded."""

    file_id: int
    options: ReadOptions
    is_overwritten: bool
    periods: list[Period] | None = None
    checksum: str = ""
    size: int | None = None
    left_out: int = 0
    run_id: int = 0

    @property
    def is_whole(self) -> bool:
        """Or else a remark stands before its checksum."""
        return " " not in self.checksum

    def is_current_for(self, options: ReadOptions, period: Period | None = None) -> bool:
        is_covered = not self.left_out or any(
            period and loaded.covers(period) for loaded in self.periods or ()
        )
        return options == self.options and is_covered and not self.is_overwritten


def entry_for(cursor: Cursor, checksum: str, file: str) -> Entry | None:
    """`is_overwritten`: this path held other content since, so the file has been restored."""
    cursor.execute(
        """SELECT file_id, options,
                  file = %(file)s AND EXISTS
                      (SELECT FROM files WHERE file = %(file)s AND file_id > entry.file_id),
                  periods, checksum, size, left_out, run_id
           FROM files AS entry WHERE checksum = %(checksum)s""",
        {"checksum": checksum, "file": file},
    )
    return _entry(cursor)


def last_entry(cursor: Cursor, file: str) -> Entry | None:
    cursor.execute(
        """SELECT file_id, options, false, periods, checksum, size, left_out, run_id FROM files
           WHERE file = %s ORDER BY file_id DESC LIMIT 1""",
        [file],
    )
    return _entry(cursor)


def _entry(cursor: Cursor) -> Entry | None:
    if not cursor.rowcount:
        return None
    file_id, options, is_overwritten, periods, *rest = one_row(cursor)
    periods = periods and [Period(*map(date.fromisoformat, days)) for days in periods]
    return Entry(file_id, ReadOptions(**options), is_overwritten, periods, *rest)


def has_encoding_rejects(cursor: Cursor, entry: Entry) -> bool:
    cursor.execute(
        "SELECT FROM records WHERE file_id = %s AND strpos(reason, '--encoding') > 0 LIMIT 1",
        [entry.file_id],
    )
    return cursor.rowcount > 0


def dates_and_urls(cursor: Cursor, entry: Entry) -> tuple[list[str], list[str]]:
    """As its articles have them."""
    cursor.execute(
        """SELECT array_remove(array_agg(DISTINCT published_as_written), NULL),
                  array_remove(array_agg(url), NULL)
           FROM records JOIN articles USING (article_id) WHERE file_id = %s""",
        [entry.file_id],
    )
    dates, urls = one_row(cursor)
    return dates or [], urls or []


def earlier_entries(
    cursor: Cursor, article_ids: Sequence[str], size: int
) -> list[tuple[Entry, str]]:
    """A few that earlier readers made of these articles, up to this size. Each with its path."""
    if not article_ids:
        return []
    cursor.execute(
        """SELECT file_id, options, checksum, size, file FROM files
           JOIN records USING (file_id)
           WHERE article_id = ANY(%s) AND has_earlier_readers AND size <= %s
           GROUP BY file_id ORDER BY count(*) DESC, size DESC LIMIT 10""",
        [list(article_ids), size],
    )
    return [
        (Entry(file_id, ReadOptions(**options), False, None, checksum, size), file)
        for file_id, options, checksum, size, file in cursor
    ]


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


def hand_to_a_copy(cursor: Cursor, entry: Entry, origin: str) -> bool:
    """If another path than `origin` holds the same content, the entry becomes that path's."""
    cursor.execute(
        """UPDATE files SET file = seen.file FROM seen_files AS seen
           WHERE file_id = %s AND checksum = ANY(checksums) AND seen.file <> %s AND size > 0""",
        [entry.file_id, origin],
    )
    return cursor.rowcount > 0


def enter(
    cursor: Cursor,
    run: Run,
    checksum: str,
    file: str,
    options: ReadOptions,
    size: int | None = None,
    periods: Sequence[Period] | None = None,
    left_out: int = 0,
    warning: str | None = None,
) -> int:
    days = json.dumps(periods, default=str) if periods else None
    cursor.execute(
        """INSERT INTO files (checksum, file, options, run_id, size, periods, left_out, warning)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s) RETURNING file_id""",
        [checksum, file, as_json(options), run.run_id, size, days, left_out, warning],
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


def clear_unreadable_members(cursor: Cursor, archive: str) -> None:
    cursor.execute("DELETE FROM unreadable_files WHERE starts_with(file, %s)", [f"{archive}/"])
