"""The coder's vector of each report, and of the events that they make up."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
from psycopg2.extras import execute_values

from protestwire.schema.events import Report
from protestwire.schema.merge_rules import fairly_common
from protestwire.schema.study.variables import Features
from protestwire.store.database import Cursor
from protestwire.store.events.event_reports import IS_LIVE

_STORED = np.dtype("<f2")


def replace(cursor: Cursor, article_ids: Sequence[str], reports: Mapping[int, Report]) -> None:
    """`reports` are all that the articles now have."""
    cursor.execute(
        """DELETE FROM report_vectors WHERE report_id = ANY(ARRAY(
               SELECT report_id FROM event_reports WHERE article_id = ANY(%s)))""",
        [list(article_ids)],
    )
    rows = [
        (number, report.vector.astype(_STORED).tobytes())
        for number, report in reports.items()
        if report.vector is not None
    ]
    execute_values(cursor, "INSERT INTO report_vectors VALUES %s", rows)


def of_events(cursor: Cursor, event_ids: Sequence[str], coder: str) -> dict[str, Features]:
    """From that coder's reports, outside reprints. An event that has none is left out."""
    cursor.execute(
        f"""SELECT event_id, vector, words FROM event_reports JOIN report_vectors USING (report_id)
            WHERE event_id = ANY(%s) AND coder = %s AND {IS_LIVE}
            ORDER BY event_id, article_id, positions""",
        [list(event_ids), coder],
    )
    found = {}
    for event_id, rows in groupby(cursor, lambda row: row[0]):
        _, stored, words = zip(*rows, strict=True)
        vector = np.mean([np.frombuffer(one, _STORED) for one in stored], 0, np.float32)
        found[event_id] = Features(vector, frozenset(fairly_common(words)))
    return found


def main_coder(cursor: Cursor, event_ids: Sequence[str]) -> str | None:
    """That of the vectors of most of them."""
    cursor.execute(
        f"""SELECT coder FROM event_reports JOIN report_vectors USING (report_id)
            WHERE event_id = ANY(%s) AND {IS_LIVE} AND coder IS NOT NULL
            GROUP BY coder ORDER BY count(DISTINCT event_id) DESC, max(report_id) DESC LIMIT 1""",
        [list(event_ids)],
    )
    return next((coder for (coder,) in cursor), None)


def stories_of(cursor: Cursor, event_ids: Sequence[str]) -> list[tuple[str, str]]:
    """Each event with each story that tells of it. A reprint is its original's story."""
    cursor.execute(
        """SELECT DISTINCT event_id, coalesce(duplicate_of, article_id)
           FROM event_reports JOIN articles USING (article_id)
           WHERE event_id = ANY(%s) AND NOT is_withdrawn""",
        [list(event_ids)],
    )
    return cursor.fetchall()
