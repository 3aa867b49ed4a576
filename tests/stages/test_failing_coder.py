"""An article whose coding fails."""

from protestwire.store.events import event_backlog
from protestwire.store.views import status
from protestwire.workflows import correcting
from tests.event_samples import NURSES, WIRE, cite, grouping, told
from tests.support import query, write_lines


def test_it_keeps_its_events_is_listed_and_holds_up_no_other(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES)))
    cited = cite(database)
    with database.transaction() as cursor:
        correcting.confirm(cursor, cited, correcting.current(cursor, cited).version, "coder1")
        # No text is known to make it fail, but a damaged check does.
        cursor.execute("UPDATE pinned_reports SET sentence_texts = '{}'")
        event_backlog.add_all(cursor)

    news = write_lines(tmp_path / "2.jsonl", told("b", WIRE))
    run(news)

    assert set(grouping(database)) == {"a", "b"}
    ((reason, text),) = query(database, "SELECT reason, raw FROM rejected_records")
    assert "finding events failed" in reason and text == NURSES
    with database.transaction() as cursor:
        assert (status.set_aside(cursor), event_backlog.waiting(cursor)) == (1, {})

    query(database, f"UPDATE pinned_reports SET sentence_texts = ARRAY['{NURSES}']")
    run(news)
    assert query(database, "TABLE rejected_records") == query(database, "TABLE event_backlog") == []
