"""What people say that whole articles tell of.

A row of `article_checks` is one person's turn with one article. Its `state` is

open     while it is on their screen, so that nobody else is given it;
done     once they have read all of it. Only then do its `article_check_events` mean anything: they
         are every event that the article tells of, of any status. No row means "no event here";
skipped  if they passed it by. That says nothing of its events, and another person may finish it;
undone   if they took a `done` back.

An article has at most one `done` first coding and one `done` second coding, by two people. Both
hold whichever queue gave the article: `sample_id` only tells a sample's skips from others.

The first coding corrects `events` as it goes, and its rows are a copy of the article's events as
they stood at the end, with the values of the whole event and not only of this article. No later
correction, merge or model changes the copy, so look an `event_id` up in `event_ids`. The second
coding is blind: it starts from what the models said, and changes nothing but its own rows. It is
for measuring agreement, so counts rest on first codings alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor, one_row, records
from protestwire.store.events.fact_columns import FACT_COLUMNS, FACT_VALUES

State = Literal["open", "done", "skipped", "undone"]

_IS_UNFINISHED = """NOT EXISTS (
    SELECT FROM article_checks AS other WHERE other.state = 'done'
    AND other.article_id = article_checks.article_id
    AND other.is_second = article_checks.is_second)"""


@dataclass(frozen=True)
class ToldEvent:
    """`article_count` is how many articles told of it, without reprints: each has that share."""

    # None for one that a second coding added.
    event_id: str | None
    facts: Facts
    positions: tuple[int, ...] = ()
    is_added: bool = False
    article_count: int = 1


@dataclass(frozen=True)
class ArticleCheck:
    article_check_id: int
    article_id: str
    checked_by: str
    checked_at: datetime
    is_second: bool
    state: State
    sample_id: int | None
    events: tuple[ToldEvent, ...]


def record(
    cursor: Cursor,
    article_id: str,
    by: str,
    events: Sequence[ToldEvent] = (),
    *,
    state: State = "done",
    is_second: bool = False,
    sample_id: int | None = None,
) -> int:
    cursor.execute(
        """INSERT INTO article_checks (article_id, checked_by, is_second, state, sample_id)
           VALUES (%s, %s, %s, %s, %s) RETURNING article_check_id""",
        [article_id, by, is_second, state, sample_id],
    )
    (article_check_id,) = one_row(cursor)
    set_events(cursor, article_check_id, events)
    return int(article_check_id)


def set_state(cursor: Cursor, article_check_id: int, state: State) -> None:
    cursor.execute(
        """UPDATE article_checks SET state = %s, checked_at = clock_timestamp()
           WHERE article_check_id = %s""",
        [state, article_check_id],
    )


def set_events(cursor: Cursor, article_check_id: int, events: Sequence[ToldEvent]) -> None:
    cursor.execute(
        "DELETE FROM article_check_events WHERE article_check_id = %s", [article_check_id]
    )
    cursor.executemany(
        f"""INSERT INTO article_check_events (article_check_id, number, event_id, positions,
                                              is_added, article_count, {FACT_COLUMNS})
            VALUES (%(article_check_id)s, %(number)s, %(event_id)s, %(positions)s, %(is_added)s,
                    %(article_count)s, {FACT_VALUES})""",
        [
            vars(event)
            | event.facts.to_row()
            | {"article_check_id": article_check_id, "number": n, "positions": [*event.positions]}
            for n, event in enumerate(events)
        ],
    )


def finished(
    cursor: Cursor, article_ids: Iterable[str] | None = None, *, is_second: bool = False
) -> dict[str, ArticleCheck]:
    """The first codings that are done, or the second, by article. None asks for all."""
    found = select(
        cursor,
        "state = 'done' AND is_second = %s AND coalesce(article_id = ANY(%s), true)",
        [is_second, None if article_ids is None else list(article_ids)],
    )
    return {check.article_id: check for check in found}


def skipped(cursor: Cursor, sample_id: int) -> set[str]:
    """The articles that were skipped in the sample's queue, and that nobody has finished."""
    cursor.execute(
        """SELECT article_id FROM article_checks
           WHERE sample_id = %s AND state = 'skipped' AND NOT is_second
           EXCEPT SELECT article_id FROM article_checks WHERE state = 'done' AND NOT is_second""",
        [sample_id],
    )
    return {article_id for (article_id,) in cursor}


def open_turn(cursor: Cursor, article_id: str, by: str) -> ArticleCheck | None:
    """None also if somebody else has finished that coding meanwhile."""
    found = select(
        cursor,
        f"article_id = %s AND checked_by = %s AND state = 'open' AND {_IS_UNFINISHED}",
        [article_id, by],
    )
    return found[-1] if found else None


def last_closed(cursor: Cursor, by: str, sample_id: int | None) -> ArticleCheck | None:
    """What the person last finished or skipped in that queue."""
    found = select(
        cursor,
        f"""article_check_id = (
                SELECT article_check_id FROM article_checks
                WHERE checked_by = %s AND sample_id IS NOT DISTINCT FROM %s
                  AND (state = 'done' OR state = 'skipped' AND {_IS_UNFINISHED})
                ORDER BY checked_at DESC LIMIT 1)""",
        [by, sample_id],
    )
    return found[0] if found else None


def select(cursor: Cursor, where: str, values: Sequence[object]) -> list[ArticleCheck]:
    """The oldest first."""
    cursor.execute(
        f"""SELECT article_check_id, article_id, checked_by, checked_at, is_second, state, sample_id
            FROM article_checks WHERE {where} ORDER BY checked_at""",
        values,
    )
    checks = records(cursor)
    cursor.execute(
        "SELECT * FROM article_check_events WHERE article_check_id = ANY(%s) ORDER BY number",
        [[row["article_check_id"] for row in checks]],
    )
    events = defaultdict(list)
    for row in records(cursor):
        events[row["article_check_id"]].append(
            ToldEvent(
                row["event_id"],
                Facts.from_row(row),
                tuple(row["positions"]),
                row["is_added"],
                row["article_count"],
            )
        )
    return [ArticleCheck(**row, events=tuple(events[row["article_check_id"]])) for row in checks]
