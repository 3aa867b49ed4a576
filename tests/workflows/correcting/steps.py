"""What a coder does to events, and what is then stored."""

from dataclasses import replace

from protestwire.places.typed import meanings
from protestwire.stages.merge import settle_events
from protestwire.store.events import event_backlog
from protestwire.workflows import correcting
from tests.event_samples import article_id
from tests.support import query

TWO_TOWNS = "Thousands of protesters marched in Warsaw and Prague on Monday against a press law."
(LYON,), (MOMBASA,), (KENYA,) = map(meanings, ("Lyon", "Mombasa", "Kenya"))


def act(database, action, event_id, *more, by="coder1", **facts):
    with database.transaction() as cursor:
        event = correcting.current(cursor, event_id)
        if facts:
            more = (replace(event.check.facts, **facts),)
        return getattr(correcting, action)(cursor, event_id, event.version, by, *more)


def add(database, name, positions, facts):
    key = article_id(database, name)
    with database.transaction() as cursor:
        return correcting.add(cursor, key, positions, "coder1", facts)


def undo(database, correction=None):
    latest = "SELECT max(correction_id) FROM event_corrections WHERE undone_at IS NULL"
    correction = correction or query(database, latest)[0][0]
    with database.transaction() as cursor:
        correcting.undo(cursor, correction, "coder2")


def rebuild(database):
    with database.transaction() as cursor:
        event_backlog.add_all(cursor)
    settle_events(database)


def state(database):
    tables = ("events", "event_mentions", "event_sentences")
    return [sorted(query(database, f"SELECT * FROM {table}"), key=repr) for table in tables]
