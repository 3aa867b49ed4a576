"""What is next, and how much is left, without reading everything."""

from protestwire.schema.filters import Filters
from protestwire.store.events import checking_queue
from protestwire.store.views import event_views
from tests.counts.plain_events import add_events, check_events
from tests.support import query


def test_next_goes_once_through_the_unchecked_events_in_the_overviews_order(database, monkeypatch):
    add_events(database, range(40))
    check_events(database, "event_id LIKE '%3'")
    listed = """SELECT event_id FROM events WHERE confidence < 1
                ORDER BY event_date DESC NULLS LAST, event_id"""
    ids = [event_id for (event_id,) in query(database, listed)]
    with database.transaction() as cursor:
        found = [event_views.progress(cursor, Filters(), event_id) for event_id in ids]
        assert [one["next"] for one in found] == [*ids[1:], ids[0]]
        assert event_views.checked_count(cursor, Filters({"checked": False})) == 4
        for most, are_more in [(36, False), (35, True)]:
            monkeypatch.setattr(event_views, "MOST_LEFT", most)
            one = event_views.progress(cursor, Filters(), ids[0])
            assert (one["left"], one["are_more"]) == (most, are_more)


def test_a_queue_that_is_too_long_to_count_keeps_its_order_and_its_skips(database, monkeypatch):
    monkeypatch.setattr(checking_queue, "MOST_LEFT", 5)
    add_events(database, range(20))
    listed = "SELECT article_id FROM articles ORDER BY published_on, article_id"
    held, *ids = (article_id for (article_id,) in query(database, listed))
    record = "INSERT INTO article_checks (article_id, checked_by, state) VALUES (%s, %s, %s)"
    with database.transaction() as cursor:
        cursor.execute(record, [held, "ben", "open"])
        for skipped, article_id in enumerate(ids):
            assert checking_queue.survey(cursor, checking_queue.Queue(), "ana") == {
                "article_id": article_id,
                "is_second": False,
                "left": min(20 - skipped, 5),
                "are_more": skipped < 15,
                "skipped": skipped,
            }
            cursor.execute(record, [article_id, "ana", "skipped"])
