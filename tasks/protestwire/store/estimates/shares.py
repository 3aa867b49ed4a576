"""The events of a sample's frame and of its checks, in the groups that they count in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from protestwire.estimation.sharing import CheckedEvent, FoundEvent
from protestwire.schema.filters import Filters
from protestwire.schema.tables import Cells
from protestwire.store.database import Cursor, one_row, records
from protestwire.store.estimates.frames import FRAMED_COLUMNS, WORDS
from protestwire.store.views.counts import GROUPINGS, grouping
from protestwire.store.views.event_filters import chosen, parameters
from protestwire.store.views.exports import ROWS_PER_FETCH

FRAMED_GROUPINGS = [name for name in GROUPINGS if name not in WORDS]

# These stand in for the tables that filters read.
_AS_FRAMED = """WITH
    events AS NOT MATERIALIZED (SELECT * FROM framed_events WHERE sample_id = %(sample)s),
    event_reports AS NOT MATERIALIZED (
        SELECT event_id, article_id, positions, false AS is_withdrawn
        FROM framed_reports WHERE sample_id = %(sample)s)"""
_ROW = "concat(article_check_id, '-', number)"
_IS_TELLER = "article_id IN (SELECT article_id FROM article_check_reports)"
_AS_CHECKED = f"""WITH
    events AS (
        SELECT {_ROW} AS event_id, 1 AS confidence,
               {", ".join(name for name in FRAMED_COLUMNS if name != "confidence")}
        FROM article_check_events WHERE status = 'new'),
    event_reports AS (
        SELECT {_ROW} AS event_id, article_id, positions, false AS is_withdrawn
        FROM article_check_reports),
    articles AS MATERIALIZED (SELECT article_id, source FROM articles WHERE {_IS_TELLER}),
    sentences AS MATERIALIZED (SELECT * FROM sentences WHERE {_IS_TELLER})"""
_SHARES = """
    SELECT event_id, article_id, 1.0::float8 / count(*) OVER (PARTITION BY event_id) AS share
    FROM (SELECT DISTINCT event_id, article_id FROM framed_reports
          WHERE sample_id = %(sample)s AND has_share AND event_id IN ({events})) AS told"""


def raw_total(cursor: Cursor, sample_ids: Sequence[int]) -> int:
    cursor.execute("SELECT count(*) FROM framed_events WHERE sample_id = ANY(%s)", [[*sample_ids]])
    return int(one_row(cursor)[0])


def raw_counts(
    cursor: Cursor, sample_id: int, by: Sequence[str], filters: Filters
) -> dict[Cells, int]:
    groups = grouping(by)
    numbers = ", ".join(str(number + 2) for number in range(len(groups.keys)))
    cursor.execute(
        f"""{_AS_FRAMED} SELECT {", ".join(["count(*)", *groups.keys])}
            FROM events {groups.joins} WHERE {chosen(filters)} GROUP BY {numbers or "()"}""",
        parameters(filters) | {"sample": sample_id},
    )
    return {row[1:]: row[0] for row in cursor}


def framed_groups(
    cursor: Cursor, sample_id: int, event_ids: Iterable[str], by: Sequence[str], filters: Filters
) -> dict[str, list[Cells]]:
    """An event that the filters leave out is in none."""
    return _groups(cursor, _AS_FRAMED, {"sample": sample_id, "ids": [*event_ids]}, by, filters)


def checked_groups(
    cursor: Cursor, rows: Iterable[str], by: Sequence[str], filters: Filters
) -> dict[str, list[Cells]]:
    """A planned or past event is in none either."""
    return _groups(cursor, _AS_CHECKED, {"ids": [*rows]}, by, filters)


def _groups(
    cursor: Cursor, tables: str, values: dict[str, object], by: Sequence[str], filters: Filters
) -> dict[str, list[Cells]]:
    groups = grouping(by)
    cursor.execute(
        f"""{tables} SELECT {", ".join(["event_id", *groups.keys])} FROM events {groups.joins}
            WHERE event_id = ANY(%(ids)s::text[]) AND {chosen(filters)}""",
        parameters(filters) | values,
    )
    found = defaultdict(list)
    for row in cursor:
        found[row[0]].append(row[1:])
    return found


def found_shares(
    cursor: Cursor, sample_id: int, article_ids: Sequence[str]
) -> dict[str, dict[str, float]]:
    """Each article's share of each of its events, at the draw."""
    events = """SELECT event_id FROM framed_reports
                WHERE sample_id = %(sample)s AND article_id = ANY(%(ids)s)"""
    cursor.execute(
        f"""SELECT * FROM ({_SHARES.format(events=events)}) AS shares
            WHERE article_id = ANY(%(ids)s) ORDER BY 1""",
        {"sample": sample_id, "ids": list(article_ids)},
    )
    shares: dict[str, dict[str, float]] = {article_id: {} for article_id in article_ids}
    for event_id, article_id, share in cursor:
        shares[article_id][event_id] = share
    return shares


def found_events(
    cursor: Cursor, sample_id: int, article_ids: Iterable[str]
) -> dict[str, list[FoundEvent]]:
    cursor.execute(
        """SELECT article_id, event_id, country_code, event_date
           FROM framed_reports JOIN framed_events USING (sample_id, event_id)
           WHERE sample_id = %s AND article_id = ANY(%s)""",
        [sample_id, list(article_ids)],
    )
    found = defaultdict(list)
    for article_id, *event in cursor:
        found[article_id].append(FoundEvent(*event))
    return found


def checked_events(
    cursor: Cursor, sample_id: int, earlier: Sequence[int], article_ids: Sequence[str]
) -> dict[str, list[CheckedEvent]]:
    """Of the articles' first codings, in the order in which those were finished."""
    cursor.execute(
        f"""SELECT article_id, number, {_ROW} AS row, coalesce(event_id, {_ROW}) AS event_id,
                   country_code, event_date AS day, former_ids, told.*
            FROM article_checks AS checks
            LEFT JOIN article_check_events AS event USING (article_check_id), LATERAL (
                SELECT array_agg(article_id) FILTER (WHERE sample_id = %(sample)s) AS articles,
                       coalesce(bool_or(sample_id = ANY(%(earlier)s::bigint[])), false)
                           AS is_in_earlier_sample
                FROM (SELECT article_id FROM article_check_reports
                      WHERE (article_check_id, number) = (event.article_check_id, event.number)
                      -- A check from before the draw knows nothing of the articles that followed.
                      UNION SELECT article_id FROM framed_reports
                      JOIN article_samples USING (sample_id)
                      WHERE sample_id = %(sample)s AND event_id = event.event_id
                        AND checks.checked_at < drawn_at) AS tellers
                JOIN framed_articles USING (article_id)) AS told
            WHERE article_id = ANY(%(ids)s) AND state = 'done' AND NOT is_second
            ORDER BY checked_at, article_check_id, number""",
        {"sample": sample_id, "earlier": list(earlier), "ids": list(article_ids)},
    )
    checks: dict[str, list[CheckedEvent]] = {}
    for row in records(cursor):
        events = checks.setdefault(row.pop("article_id"), [])
        if row.pop("number") is not None:
            row.update({name: frozenset(row[name] or ()) for name in ("articles", "former_ids")})
            events.append(CheckedEvent(**row))
    return checks


def article_rows(
    cursor: Cursor, sample_id: int, strata: Iterable[str], filters: Filters
) -> Iterator[Cells]:
    """Id, stratum, source, day, language and share of the chosen events, for the whole frame."""
    events = f"SELECT event_id FROM events WHERE {chosen(filters)}"
    on_server = cursor.connection.cursor(f"frame_{sample_id}")
    on_server.execute(
        f"""{_AS_FRAMED}
            SELECT article_id, stratum, source, published_on, language, coalesce(share, 0)
            FROM framed_articles JOIN articles USING (article_id)
            LEFT JOIN (SELECT article_id, sum(share) AS share
                       FROM ({_SHARES.format(events=events)}) AS shares GROUP BY 1) AS found
                USING (article_id)
            WHERE sample_id = %(sample)s AND stratum = ANY(%(strata)s) ORDER BY 1""",
        parameters(filters) | {"sample": sample_id, "strata": list(strata)},
    )
    while rows := on_server.fetchmany(ROWS_PER_FETCH):
        yield from rows
