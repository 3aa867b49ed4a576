"""Which article a person is to check next, and who holds which."""

from dataclasses import dataclass, field

from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.events.event_reports import IS_LIVE
from protestwire.store.views.event_filters import IS_OF_SOURCE, MOST_LEFT, chosen, parameters

# Then an article that somebody has left open may go to another.
MINUTES_HELD = 30
PERCENT_CODED_TWICE = 10
# Only an event can pass these filters, and a rejected report cannot.
_OF_EVENTS = ("checked", "source", "text")


@dataclass(frozen=True)
class Queue:
    """A sample's articles in their order, or else those with an event that passes the filters."""

    filters: Filters = field(default_factory=Filters)
    sample_id: int | None = None
    percent_twice: int = PERCENT_CODED_TWICE
    # Whether it comes back to what the person has skipped.
    with_skipped: bool = False


_IS_HELD = f"""EXISTS (
    SELECT FROM article_checks AS held
    WHERE (held.article_id, held.is_second) = (turn.article_id, turn.is_second) AND state = 'open'
      AND checked_by <> %(by)s
      AND checked_at > clock_timestamp() - interval '{MINUTES_HELD} min')"""


def lock(cursor: Cursor) -> None:
    """After the labels, and before any article."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire checking queue'))")


def survey(cursor: Cursor, queue: Queue, by: str) -> NamedRow:
    """The next `article_id` and whether it `is_second`, and how many are `left` and `skipped`.

    Outside a sample, there may be more left than are counted: then `are_more`.
    """
    cursor.execute(
        f"""WITH turns AS ({_turns(queue)}),
            own AS (SELECT article_id, is_second, bool_or(state = 'open') AS is_open,
                           max(checked_at) FILTER (WHERE state = 'skipped') AS skipped_at
                    FROM article_checks WHERE checked_by = %(by)s
                      AND sample_id IS NOT DISTINCT FROM %(sample)s GROUP BY 1, 2),
            waiting AS (
                SELECT *, skipped_at IS NULL OR is_open OR %(with_skipped)s AS is_left
                FROM turns LEFT JOIN own USING (article_id, is_second))
            SELECT * FROM (SELECT least(count(*) FILTER (WHERE is_left), %(most)s) AS left,
                                  count(*) FILTER (WHERE is_left) > %(most)s IS TRUE AS are_more,
                                  count(*) FILTER (WHERE NOT is_left) AS skipped
                           FROM waiting) AS counts
            LEFT JOIN (SELECT article_id, is_second FROM waiting AS turn
                       WHERE is_left AND NOT {_IS_HELD}
                       ORDER BY is_open IS NOT TRUE, skipped_at NULLS FIRST, NOT is_second, rank,
                                article_id LIMIT 1) AS next ON true""",
        parameters(queue.filters)
        | {"by": by, "sample": queue.sample_id, "twice": queue.percent_twice}
        | {"with_skipped": queue.with_skipped, "most": None if queue.sample_id else MOST_LEFT},
    )
    return records(cursor)[0]


def is_free(cursor: Cursor, article_id: str, by: str) -> bool:
    """Whether its first coding is to be done, and that person may do it now."""
    cursor.execute(
        f"""SELECT FROM (SELECT article_id, false AS is_second FROM articles
                         WHERE article_id = %(article)s) AS turn
            WHERE {_awaits_first("turn")} AND NOT {_IS_HELD}""",
        {"article": article_id, "by": by},
    )
    return bool(cursor.rowcount)


def release_others(cursor: Cursor, by: str, kept: int | None) -> None:
    """The first codings that a person has opened and left untouched."""
    cursor.execute(
        """DELETE FROM article_checks WHERE checked_by = %s AND state = 'open' AND NOT is_second
           AND correction_ids = '{}' AND article_check_id IS DISTINCT FROM %s""",
        [by, kept],
    )


def move(cursor: Cursor, article_check_id: int, sample_id: int | None) -> None:
    """It is held anew, in that queue."""
    cursor.execute(
        """UPDATE article_checks SET sample_id = %s, checked_at = clock_timestamp()
           WHERE article_check_id = %s""",
        [sample_id, article_check_id],
    )


def has_sample(cursor: Cursor, sample_id: int) -> bool:
    cursor.execute("SELECT FROM article_samples WHERE sample_id = %s", [sample_id])
    return bool(cursor.rowcount)


def latest_correction(cursor: Cursor) -> int:
    cursor.execute("SELECT coalesce(max(correction_id), 0) FROM event_corrections")
    return int(one_row(cursor)[0])


def note_corrections(cursor: Cursor, article_check_id: int, after: int) -> None:
    """They were made in this turn. The labels' lock has kept other people's out."""
    cursor.execute(
        """UPDATE article_checks SET correction_ids = correction_ids || ARRAY(
               SELECT correction_id FROM event_corrections WHERE correction_id > %s ORDER BY 1)
           WHERE article_check_id = %s""",
        [after, article_check_id],
    )


def pass_corrections_on(cursor: Cursor, earlier: int, later: int) -> None:
    cursor.execute(
        """UPDATE article_checks SET correction_ids =
               (SELECT correction_ids FROM article_checks WHERE article_check_id = %s)
           WHERE article_check_id = %s""",
        [earlier, later],
    )


def corrections_of(cursor: Cursor, article_check_id: int) -> list[NamedRow]:
    """Those of the turn that are not undone, the latest first."""
    cursor.execute(
        """SELECT correction_id, action, description, count(replaced_by) = 0 AS can_be_undone
           FROM article_checks JOIN event_corrections ON correction_id = ANY(correction_ids)
           JOIN event_checks USING (correction_id)
           WHERE article_check_id = %s AND undone_at IS NULL GROUP BY 1, 2, 3 ORDER BY 1 DESC""",
        [article_check_id],
    )
    return records(cursor)


def events_in(cursor: Cursor, article_id: str) -> list[tuple[str, list[int], bool, int]]:
    """In the order of their sentences."""
    cursor.execute(
        f"""SELECT event_id, array_agg(DISTINCT position) AS positions,
                   bool_and(is_added) AS is_added,
                   (SELECT count(DISTINCT article_id) FROM event_reports
                    WHERE event_id = told.event_id AND {IS_LIVE}) AS article_count
            FROM event_reports AS told, unnest(positions) AS position
            WHERE article_id = %s AND NOT is_withdrawn AND event_id IS NOT NULL
            GROUP BY event_id ORDER BY min(position), event_id""",
        [article_id],
    )
    return cursor.fetchall()


def _awaits_first(table: str) -> str:
    return f"""NOT EXISTS (
        SELECT FROM article_checks WHERE article_id = {table}.article_id
        AND CASE WHEN is_second THEN checked_by = %(by)s ELSE state = 'done' END)"""


def _turns(queue: Queue) -> str:
    """Each article that waits for this person, with `is_second` and its `rank`."""
    if queue.sample_id:
        ranked = (
            "SELECT article_id, position AS rank FROM sampled_articles WHERE sample_id = %(sample)s"
        )
        firsts, for_second = ranked, "true"
    else:
        ranked = f"""SELECT article_id, published_on AS rank FROM articles
                     WHERE %(source)s IS NULL OR {IS_OF_SOURCE}"""
        firsts = _firsts(queue.filters)
        # By what the models said, or the first person's answers would choose the articles.
        for_second = f"""EXISTS (
            SELECT FROM event_reports WHERE article_id = ranked.article_id AND NOT is_withdrawn
              AND {chosen(queue.filters.without(*_OF_EVENTS))})"""
    return f"""
        SELECT article_id, false AS is_second, rank FROM ({firsts}) AS ranked
        WHERE {_awaits_first("ranked")}
        UNION ALL
        SELECT article_id, true, rank FROM ({ranked}) AS ranked
        JOIN (SELECT article_id FROM article_checks GROUP BY 1
              HAVING bool_or(state = 'done' AND NOT is_second)
                 AND NOT bool_or(CASE WHEN is_second THEN state = 'done'
                                      ELSE checked_by = %(by)s END)) AS once USING (article_id)
        WHERE ('x' || left(md5(article_id), 7))::bit(28)::int %% 100 < %(twice)s AND {for_second}
          AND NOT EXISTS (SELECT FROM pinned_reports JOIN event_checks USING (check_id)
                          JOIN event_corrections USING (correction_id)
                          WHERE article_id = ranked.article_id AND corrected_by = %(by)s
                            AND NOT is_inherited)"""


def _firsts(filters: Filters) -> str:
    """Not all that wait: the next, the person's own, and enough to count. `rank` is the day."""
    is_of_source = f"""(%(source)s IS NULL OR EXISTS (
        SELECT FROM articles WHERE article_id = turn.article_id AND {IS_OF_SOURCE}))"""
    told = f"""(SELECT article_id, false AS is_second, rank FROM chosen
                JOIN event_reports USING (event_id) WHERE {IS_LIVE}) AS turn
               WHERE {is_of_source} AND {_awaits_first("turn")}"""
    own = """SELECT FROM article_checks WHERE article_id = turn.article_id AND NOT is_second
             AND checked_by = %(by)s AND sample_id IS NULL AND state IN ('open', 'skipped')"""
    is_costly = bool(filters.source or filters.values_of("text"))
    # Ids are hashes, so in their order the articles that pass any filter come evenly.
    # What a person has begun comes back, even if that took its events out of the filters.
    return f"""
        WITH chosen AS {"NOT" * (not is_costly)} MATERIALIZED (
            SELECT event_id, event_date AS rank FROM events WHERE {chosen(filters)}
            {"ORDER BY rank" * is_costly})
        SELECT article_id, min(rank) AS rank FROM (
        (SELECT article_id, least(rank, 'infinity') AS rank
         FROM {told} AND NOT EXISTS ({own}) AND NOT {_IS_HELD}
         ORDER BY turn.rank, (SELECT published_on FROM articles WHERE article_id = turn.article_id),
                  article_id LIMIT 1)
        UNION ALL (SELECT article_id, rank FROM {told} AND EXISTS ({own}))
        UNION ALL (SELECT DISTINCT ON (article_id) article_id, NULL::date
                   FROM {told} AND NOT EXISTS ({own}) ORDER BY article_id LIMIT %(most)s + 1)
        UNION ALL SELECT article_id, NULL FROM article_checks AS turn
        WHERE checked_by = %(by)s AND state = 'open' AND sample_id IS NULL
          AND correction_ids <> '{{}}' AND {is_of_source}) AS some_of_them GROUP BY 1"""
