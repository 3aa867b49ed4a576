"""Each article's reports of events."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from psycopg2.extras import Json, execute_values

from protestwire.coding.article import EventArticle
from protestwire.events.days import LONGEST_RUN
from protestwire.events.joining import Membership
from protestwire.events.stretches import Stretch
from protestwire.schema.coded import Span
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor, NamedRow, records
from protestwire.store.events.fact_columns import REPORT_COLUMNS, REPORT_VALUES
from protestwire.store.ingest import outlets

IS_LIVE = "NOT is_reprint AND NOT is_withdrawn"
HAS_SAME_TEXT = """coded_text_hash IN
    (SELECT text_hash FROM articles WHERE article_id = event_reports.article_id)"""
IS_IN_STRETCH = f"""status = %(status)s AND coalesce(country_code, '') = %(country_code)s
    AND greatest(event_date, last_date) BETWEEN %(first)s AND %(last)s + {LONGEST_RUN}
    AND event_date <= %(last)s"""

Reports = dict[int, Report]


def stretch_values(stretch: Stretch) -> dict[str, object]:
    return {"status": stretch.status, "country_code": stretch.country_code} | stretch.days._asdict()


def lock(cursor: Cursor) -> None:
    """Whoever writes reports or events holds this, and locks no article after it."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire events'))")


def articles_to_code(cursor: Cursor, article_ids: Sequence[str]) -> list[EventArticle]:
    """Those among them that have an event sentence, or a report that a person has checked."""
    cursor.execute(
        """SELECT article_id, title, source, url, published_on, sentences, language,
                  ARRAY(SELECT position FROM loaded_predictions
                        WHERE article_id = articles.article_id) AS flagged
           FROM articles, LATERAL (SELECT array_agg(text ORDER BY position) AS sentences
                                   FROM sentences WHERE article_id = articles.article_id) AS split
           WHERE article_id = ANY(%(ids)s) AND sentences IS NOT NULL AND article_id IN (
               SELECT article_id FROM loaded_predictions WHERE article_id = ANY(%(ids)s)
               UNION SELECT article_id FROM pinned_reports JOIN event_checks USING (check_id)
               WHERE article_id = ANY(%(ids)s) AND replaced_by IS NULL)
           ORDER BY 1""",
        {"ids": list(article_ids)},
    )
    found = [EventArticle(**row) for row in records(cursor)]
    known = outlets.named(cursor, [article.source for article in found if article.source])
    return [replace(article, outlet=known.get(article.source or "")) for article in found]


def articles_by_coder(cursor: Cursor) -> list[tuple[str | None, int]]:
    """Of those that report an event. None stands for the rules that came before the coder."""
    cursor.execute(
        """SELECT coder, count(DISTINCT article_id) FROM event_reports WHERE NOT is_withdrawn
           GROUP BY 1 ORDER BY 2 DESC, 1"""
    )
    return list(cursor)


def in_events(cursor: Cursor, event_ids: Iterable[str]) -> Reports:
    return _select(cursor, f"event_id = ANY(%(ids)s) AND {IS_LIVE}", {"ids": list(event_ids)})


def counts_in(cursor: Cursor, event_ids: Iterable[str]) -> dict[str, int]:
    cursor.execute(
        f"""SELECT event_id, count(*) FROM event_reports
            WHERE event_id = ANY(%s) AND {IS_LIVE} GROUP BY 1""",
        [list(event_ids)],
    )
    return dict(cursor.fetchall())


def pinned_to(cursor: Cursor, event_ids: Iterable[str]) -> Reports:
    where = "pinned_to = ANY(%(ids)s) AND NOT is_withdrawn"
    return _select(cursor, where, {"ids": list(event_ids)})


def of_articles(cursor: Cursor, article_ids: Iterable[str], where: str = "true") -> Reports:
    return _select(cursor, f"article_id = ANY(%(ids)s) AND {where}", {"ids": list(article_ids)})


def within(cursor: Cursor, stretch: Stretch) -> Reports:
    """Those that a coder made, and that nobody has rejected."""
    where = f"""{IS_IN_STRETCH} AND {IS_LIVE} AND NOT is_added
                AND NOT EXISTS (SELECT FROM event_checks WHERE event_id = pinned_to
                                AND replaced_by IS NULL AND is_rejected)"""
    return _select(cursor, where, stretch_values(stretch))


def memberships(cursor: Cursor, report_ids: Iterable[int]) -> dict[int, Membership]:
    cursor.execute(
        """SELECT report_id, event_id,
                  event_id IN (SELECT event_id FROM event_checks WHERE replaced_by IS NULL) IS TRUE,
                  EXISTS (SELECT FROM issued_event_ids WHERE report_id = report.report_id)
           FROM event_reports AS report WHERE report_id = ANY(%s::bigint[])""",
        [list(report_ids)],
    )
    return {number: Membership(*rest) for number, *rest in cursor}


def originals_of(cursor: Cursor, event_id: str, article_ids: Iterable[str]) -> list[str]:
    """The articles whose reports of the event these reprints follow."""
    cursor.execute(
        """SELECT original.article_id FROM event_reports AS copy
           JOIN event_reports AS original ON original.report_id = copy.copy_of
           WHERE copy.article_id = ANY(%s) AND copy.event_id = %s AND NOT copy.is_withdrawn""",
        [list(article_ids), event_id],
    )
    return [article_id for (article_id,) in cursor]


def withdraw(cursor: Cursor, article_ids: Sequence[str]) -> None:
    cursor.execute(
        """UPDATE event_reports SET is_withdrawn = true
           WHERE article_id = ANY(%s) AND NOT is_withdrawn""",
        [list(article_ids)],
    )


def add(cursor: Cursor, reports: Sequence[Report], coder: str | None = None) -> Reports:
    numbers = execute_values(
        cursor,
        f"""INSERT INTO event_reports
                ({REPORT_COLUMNS}, pinned_to, coder, coded_text_hash, is_reprint)
            VALUES %s RETURNING report_id""",
        (report_row(report) | {"coder": coder} for report in reports),
        template=f"""({REPORT_VALUES}, %(pinned_to)s, %(coder)s,
                      (SELECT text_hash FROM articles WHERE article_id = %(article_id)s),
                      (SELECT %(pinned_to)s IS NULL AND duplicate_of IS NOT NULL FROM articles
                       WHERE article_id = %(article_id)s))""",
        fetch=True,
    )
    return {number: report for (number,), report in zip(numbers, reports, strict=True)}


def pass_ids_on(cursor: Cursor, successors: Mapping[int, int]) -> None:
    """Each successor takes over the ids of the old report, and its event until the next merge."""
    cursor.execute(
        """WITH lineage AS (
               SELECT * FROM unnest(%s::bigint[], %s::bigint[]) AS _ (former, successor)),
           moved AS (UPDATE issued_event_ids SET report_id = successor FROM lineage
                     WHERE report_id = former)
           UPDATE event_reports AS later SET event_id = earlier.event_id
           FROM lineage JOIN event_reports AS earlier ON earlier.report_id = former
           WHERE later.report_id = successor AND earlier.event_id IS NOT NULL""",
        [list(successors), list(successors.values())],
    )


def printings(cursor: Cursor, article_ids: Sequence[str]) -> list[list[str]]:
    """Each story with reprints that one of the articles belongs to, its original first."""
    # An article that has left a story must not leave its former copies following it.
    cursor.execute(
        """SELECT copy.article_id FROM event_reports AS told
           JOIN event_reports AS copy ON copy.copy_of = told.report_id
           WHERE told.article_id = ANY(%s)""",
        [list(article_ids)],
    )
    followers = [article_id for (article_id,) in cursor]
    cursor.execute(
        """SELECT duplicate_of || array_agg(article_id ORDER BY published_on, article_id)
           FROM articles WHERE duplicate_of = ANY(ARRAY(
               SELECT coalesce(duplicate_of, article_id) FROM articles WHERE article_id = ANY(%s)))
           GROUP BY duplicate_of""",
        [[*article_ids, *followers]],
    )
    return [story for (story,) in cursor]


def make_original(cursor: Cursor, report_ids: Sequence[int]) -> None:
    cursor.execute(
        """UPDATE event_reports SET is_reprint = false, copy_of = NULL
           WHERE report_id = ANY(%s::bigint[]) AND is_reprint""",
        [list(report_ids)],
    )


def link_copies(cursor: Cursor, originals: Mapping[int, int]) -> None:
    """A copy's ids go to its original, so that the event keeps them."""
    cursor.execute(
        """WITH links AS (SELECT * FROM unnest(%s::bigint[], %s::bigint[]) AS _ (copy, original)),
           moved AS (UPDATE issued_event_ids SET report_id = original FROM links
                     WHERE report_id = copy)
           UPDATE event_reports SET copy_of = original, is_reprint = true
           FROM links WHERE report_id = copy""",
        [list(originals), list(originals.values())],
    )


def report_row(report: Report) -> NamedRow:
    return report.facts.to_row() | {
        "article_id": report.article_id,
        "positions": list(report.positions),
        "words": sorted(report.words),
        "pinned_to": report.pinned_to,
        "spans": Json([(one.sentence, one.start, one.end, one.role) for one in report.spans]),
        "reported_on": report.published_on,
        "tie_breaker": report.tie_breaker,
        "is_added": report.is_added,
    }


def report_from(row: NamedRow) -> Report:
    return Report(
        article_id=row["article_id"],
        positions=tuple(row["positions"]),
        words=frozenset(row["words"]),
        facts=Facts.from_row(row),
        pinned_to=row["pinned_to"],
        spans=tuple(Span(*span) for span in row["spans"]),
        published_on=row["reported_on"],
        tie_breaker=row["tie_breaker"],
        is_added=row["is_added"],
    )


def _select(cursor: Cursor, where: str, values: Mapping[str, object]) -> Reports:
    cursor.execute(
        f"""SELECT report_id, pinned_to, {REPORT_COLUMNS}
            FROM event_reports WHERE {where} ORDER BY 1""",
        values,
    )
    return {row["report_id"]: report_from(row) for row in records(cursor)}
