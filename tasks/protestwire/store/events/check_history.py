"""The checks that an event's standing one grew out of."""

from collections import defaultdict

from protestwire.events.checks import Check
from protestwire.schema.events import Report
from protestwire.store.database import Cursor, records
from protestwire.store.events.event_checks import check_from
from protestwire.store.events.event_reports import report_from


def lineage(cursor: Cursor, event_id: str) -> list[tuple[Check, list[Report]]]:
    """Each with the reports that it pinned, the latest first."""
    cursor.execute(
        """WITH RECURSIVE earlier AS (
               SELECT * FROM event_checks WHERE event_id = %s AND replaced_by IS NULL
               UNION
               SELECT former.* FROM earlier JOIN event_checks AS former
                   ON former.replaced_by = earlier.correction_id
                  AND former.correction_id <> earlier.correction_id)
           SELECT * FROM earlier ORDER BY check_id DESC""",
        [event_id],
    )
    checks = {row["check_id"]: check_from(row) for row in records(cursor)}
    cursor.execute(
        "SELECT *, NULL AS pinned_to FROM pinned_reports WHERE check_id = ANY(%s)", [list(checks)]
    )
    pinned = defaultdict(list)
    for row in records(cursor):
        pinned[row["check_id"]].append(report_from(row))
    return [(check, pinned[number]) for number, check in checks.items() if pinned[number]]
