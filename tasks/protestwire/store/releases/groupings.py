"""Which reports make which event, under which ids. That depends on the order in which news came."""

from collections.abc import Iterable, Iterator

from protestwire.store.database import Cursor, NamedRow, copy_rows
from protestwire.store.views.exports import streamed

# The same wherever one coder reads one article.
_REPORT = """left(md5(row(positions, tie_breaker, event_date - date '2000-01-01', date_precision,
                          country_code, region, place, pinned_to)::text), 12)"""


def rows(cursor: Cursor) -> Iterator[NamedRow]:
    query = f"""
        SELECT json_build_object('article_id', article_id, 'report', {_REPORT},
                   'event_id', event_id,
                   'ids', ARRAY(SELECT cited_id FROM issued_event_ids
                                WHERE report_id = event_reports.report_id ORDER BY seniority))
        FROM event_reports WHERE NOT is_withdrawn AND NOT is_reprint
        ORDER BY article_id, positions, {_REPORT}"""
    return (row for (row,) in streamed(cursor, "groupings", query, {}))


def impose(cursor: Cursor, given: Iterable[NamedRow]) -> tuple[list[str], list[str]]:
    """Returns the articles that must be merged again, and the events that lost a report."""
    cursor.execute(
        """CREATE TEMPORARY TABLE given_reports
           (article_id text COLLATE "C", report text, event_id text COLLATE "C", ids text)
           ON COMMIT DROP"""
    )
    copy_rows(
        cursor,
        "given_reports",
        ("article_id", "report", "event_id", "ids"),
        ((r["article_id"], r["report"], r.get("event_id"), " ".join(r["ids"])) for r in given),
    )
    cursor.execute(
        f"""ANALYZE given_reports;
            CREATE TEMPORARY TABLE found_reports ON COMMIT DROP AS
            SELECT report_id, article_id, former, event_id, string_to_array(ids, ' ') AS ids
            FROM (SELECT report_id, article_id, event_id AS former, {_REPORT} AS report
                  FROM event_reports WHERE NOT is_withdrawn) AS own
            JOIN given_reports USING (article_id, report);
            ANALYZE found_reports;

            WITH wanted AS (
                SELECT DISTINCT ON (cited_id) cited_id, report_id FROM (
                    SELECT unnest(ids) AS cited_id, report_id, 1 AS choice FROM found_reports
                    -- Another coder's reports may not be found, and a checked event needs its id.
                    UNION ALL SELECT pinned_to, report_id, 2 FROM event_reports
                    WHERE pinned_to IS NOT NULL AND NOT is_withdrawn) AS holders
                ORDER BY cited_id, choice, report_id
            ), moved AS (
                INSERT INTO issued_event_ids AS issued (cited_id, report_id, was_counted)
                SELECT *, false FROM wanted ON CONFLICT (cited_id) DO UPDATE
                SET report_id = excluded.report_id WHERE issued.report_id <> excluded.report_id
                RETURNING report_id
            ), regrouped AS (
                UPDATE event_reports AS own SET event_id = found.event_id
                FROM found_reports AS found
                WHERE own.report_id = found.report_id AND former IS DISTINCT FROM found.event_id
                RETURNING own.report_id)
            SELECT article_id, event_id FROM event_reports
            WHERE report_id IN (TABLE moved UNION TABLE regrouped)"""
    )
    changed = cursor.fetchall()
    # An event takes the oldest of its ids.
    cursor.execute(
        """UPDATE issued_event_ids AS issued SET seniority = DEFAULT
           WHERE NOT EXISTS (SELECT FROM found_reports WHERE event_id = issued.cited_id)"""
    )
    return sorted({key for key, _ in changed}), sorted({key for _, key in changed if key})
