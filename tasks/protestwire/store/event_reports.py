"""Each article's reports of events."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from datetime import date
from typing import Any

from psycopg2.extras import execute_values

from protestwire.events.dates import When
from protestwire.events.extraction import EventSentence, Story
from protestwire.events.places import Place
from protestwire.events.reports import Facts, Report
from protestwire.events.sizes import Size
from protestwire.store.database import Cursor
from protestwire.store.fact_columns import FACT_COLUMNS

IS_LIVE = "NOT is_reprint AND NOT is_withdrawn"

Reports = dict[int, Report]


@dataclass(frozen=True)
class Stretch:
    """Days of one kind and country. Unknown ones are empty strings."""

    kind: str
    country_code: str
    first: date
    last: date


def lock(cursor: Cursor) -> None:
    """Whoever writes reports or events holds this, and locks no article after it."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire events'))")


def stories(cursor: Cursor, article_ids: Sequence[str], pinned: Sequence[str] = ()) -> list[Story]:
    """The event articles among them, and the pinned ones in any case."""
    cursor.execute(
        """SELECT article_id, position, kind,
                  CASE WHEN checked_by IS NULL THEN probability ELSE 1 END
           FROM event_sentences WHERE article_id = ANY(%s) ORDER BY 1, 2""",
        [[*article_ids, *pinned]],
    )
    found = defaultdict(list)
    for article_id, *sentence in cursor:
        found[article_id].append(EventSentence(*sentence))
    cursor.execute(
        """SELECT article_id, title, source, url, published_on, coalesce(event_score, 1),
                  ARRAY(SELECT text FROM sentences WHERE article_id = articles.article_id
                        ORDER BY position)
           FROM articles WHERE article_id = ANY(%s) ORDER BY 1""",
        [[*found, *pinned]],
    )
    return [
        Story(key, title, source, url, day, score, texts, found[key])
        for key, title, source, url, day, score, texts in cursor
    ]


def predicted(cursor: Cursor, article_id: str) -> dict[int, EventSentence]:
    """The model's own event sentences, whatever their labels."""
    cursor.execute(
        """SELECT position, kind, probability FROM articles JOIN predictions USING (article_id)
           WHERE article_id = %s AND model = classified_by AND is_event""",
        [article_id],
    )
    return {row[0]: EventSentence(*row) for row in cursor}


def in_events(cursor: Cursor, event_ids: Iterable[str]) -> Reports:
    return _select(cursor, f"event_id = ANY(%s) AND {IS_LIVE}", [list(event_ids)])


def pinned_to(cursor: Cursor, event_ids: Iterable[str]) -> Reports:
    return _select(cursor, "pinned_to = ANY(%s) AND NOT is_withdrawn", [list(event_ids)])


def of_articles(cursor: Cursor, article_ids: Iterable[str], where: str = "true") -> Reports:
    return _select(cursor, f"article_id = ANY(%s) AND {where}", [list(article_ids)])


def within(cursor: Cursor, stretch: Stretch) -> Reports:
    where = f"""coalesce(kind, '') = %s AND coalesce(country_code, '') = %s
                AND event_date BETWEEN %s AND %s AND {IS_LIVE}
                AND NOT EXISTS (SELECT FROM event_checks WHERE event_id = pinned_to
                                AND replaced_by IS NULL AND is_rejected)"""
    return _select(cursor, where, astuple(stretch))


def withdraw(cursor: Cursor, article_ids: Sequence[str]) -> None:
    cursor.execute(
        """UPDATE event_reports SET is_withdrawn = true
           WHERE article_id = ANY(%s) AND NOT is_withdrawn""",
        [list(article_ids)],
    )


def add(cursor: Cursor, reports: Sequence[Report]) -> Reports:
    rows = [
        (
            *(r.article_id, list(r.positions), sorted(r.words), r.pinned_to, *fact_row(r.facts)),
            *(r.pinned_to is None, r.article_id),
        )
        for r in reports
    ]
    if not rows:
        return {}
    is_reprint = "(SELECT %s AND duplicate_of IS NOT NULL FROM articles WHERE article_id = %s)"
    numbers = execute_values(
        cursor,
        f"""INSERT INTO event_reports
                (article_id, positions, words, pinned_to, {FACT_COLUMNS}, is_reprint)
            VALUES %s RETURNING report_id""",
        rows,
        template=f"({'%s, ' * (len(rows[0]) - 2)}{is_reprint})",
        fetch=True,
    )
    return {number: report for (number,), report in zip(numbers, reports, strict=True)}


def bequeath(cursor: Cursor, heirs: Mapping[int, int]) -> None:
    """Each heir takes over the ids of the old report, and its event until the next merge."""
    cursor.execute(
        """WITH lineage AS (SELECT * FROM unnest(%s::bigint[], %s::bigint[]) AS _ (former, heir)),
           moved AS (UPDATE issued_event_ids SET report_id = heir FROM lineage
                     WHERE report_id = former)
           UPDATE event_reports AS later SET event_id = earlier.event_id
           FROM lineage JOIN event_reports AS earlier ON earlier.report_id = former
           WHERE later.report_id = heir AND earlier.event_id IS NOT NULL""",
        [list(heirs), list(heirs.values())],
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


def link_copies(cursor: Cursor, originals: Mapping[int, int | None]) -> None:
    """A copy's ids go to its original, so that the event keeps them."""
    cursor.execute(
        """WITH links AS (SELECT * FROM unnest(%s::bigint[], %s::bigint[]) AS _ (copy, original)),
           moved AS (UPDATE issued_event_ids SET report_id = original FROM links
                     WHERE report_id = copy AND original IS NOT NULL)
           UPDATE event_reports SET copy_of = original, is_reprint = true
           FROM links WHERE report_id = copy""",
        [list(originals), list(originals.values())],
    )


def fact_row(facts: Facts) -> tuple[object, ...]:
    """In the order of FACT_COLUMNS."""
    return (
        facts.kind,
        facts.when and facts.when.day,
        facts.date_precision,
        *(astuple(facts.place) if facts.place else [None] * 7),
        *(astuple(facts.size) if facts.size else [None] * 3),
        list(facts.organisations),
        list(facts.participants),
        facts.confidence,
    )


def _select(cursor: Cursor, where: str, values: Sequence[object]) -> Reports:
    cursor.execute(
        f"""SELECT report_id, article_id, positions, words, pinned_to, {FACT_COLUMNS}
            FROM event_reports WHERE {where} ORDER BY 1""",
        values,
    )
    return {
        number: Report(article_id, tuple(positions), frozenset(words), facts_from(row), pinned)
        for number, article_id, positions, words, pinned, *row in cursor
    }


def facts_from(row: Sequence[Any]) -> Facts:
    (kind, day, precision), place, size = row[:3], row[3:10], row[10:13]
    organisations, participants, confidence = row[13:]
    is_assumed = precision == "publication"
    return Facts(
        kind,
        When(day, "day" if is_assumed else precision) if day else None,
        is_assumed,
        Place(*place) if place[0] else None,
        Size(*size) if size[0] else None,
        tuple(organisations),
        tuple(participants),
        confidence,
    )
