"""Planned and past events, spans and filters. The coder's reports are given."""

import csv
from dataclasses import replace
from datetime import date

import pytest

from protestwire.schema.coded import Span
from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.stages.extract import replace_reports
from protestwire.stages.merge import settle_events
from protestwire.store.events import event_backlog
from tests.event_samples import NAIROBI, NURSES, cite, fate
from tests.exports.samples import invoke
from tests.support import query

LEAD = "Wards stood empty. "
ARTICLES = f"""
INSERT INTO articles (article_id, published_on, text, file, record, text_hash, version_rank)
SELECT id, '2024-03-05', '{LEAD}{NURSES}', '', 1, id, '' FROM unnest(ARRAY['a', 'b', 'c']) AS id;
INSERT INTO sentences SELECT article_id, 0, 0, 18, left(text, 18) FROM articles;
INSERT INTO sentences SELECT article_id, 1, 19, length(text), substr(text, 20) FROM articles;
TRUNCATE reprint_backlog;
"""
COUNTED = ["events", "event_details", "event_mentions", "event_evidence", "event_weeks"]
DAY = EventDate(When(date(2024, 3, 4), "day"))
SPANS = (Span(-1, 0, 5, "where"), Span(1, 0, 9, "size"), Span(1, 10, 16, "who"))


@pytest.fixture
def code(database):
    """Stores a report for each article that is named, and merges."""
    query(database, ARTICLES)

    def code_as(names, **facts):
        told = Facts(kind="demonstration", date=DAY, place=NAIROBI, confidence=0.9, **facts)
        report = Report("", (0, 1), frozenset({"nurs", "allowa"}), told, spans=SPANS)
        store(database, names, [replace(report, article_id=name) for name in names])

    return code_as


def store(database, names, reports):
    with database.transaction() as cursor:
        replace_reports(cursor, list(names), reports, "coder-1")
        event_backlog.pass_on(cursor, dict.fromkeys(names, False), {})
    settle_events(database)


def exported(*options):
    return list(csv.DictReader(invoke("export", "-", *options).stdout.splitlines()))


def former_ids(folder):
    invoke("export", "--release", folder)
    rows = csv.DictReader((folder / "former_ids.csv").read_text("utf-8-sig").splitlines())
    return [(row["cited_id"], row["status"]) for row in rows]


@pytest.mark.parametrize(
    ("status", "table"), [("planned", "planned_events"), ("past", "background_events")]
)
def test_other_statuses_are_merged_and_cited_but_never_counted(
    database, code, tmp_path, status, table
):
    code("ab", status=status)
    ((cited,),) = query(database, f"SELECT event_id FROM {table}")
    assert fate(database, cited) == ("current", cited)
    shown = invoke("events", "show", cited).stdout
    assert f"This event is {status}" in shown and NURSES in shown
    assert [query(database, f"TABLE {view}") for view in COUNTED] == [[]] * len(COUNTED)
    assert exported() == exported("--layout", "mentions") == former_ids(tmp_path / "1") == []

    code("c")
    assert query(database, "SELECT article_count FROM event_details") == [(1,)]
    assert query(database, f"SELECT event_id FROM {table}") == [(cited,)]


def test_an_id_stays_with_the_counted_event_and_else_follows_its_status(database, code, tmp_path):
    code("ab")
    cited = cite(database)
    code("a", status="past")
    assert cite(database) == cited
    code("ab", status="planned")
    status = f"SELECT status FROM event_ids WHERE cited_id = '{cited}'"
    assert (query(database, "TABLE events"), query(database, status)) == ([], [("planned",)])
    assert former_ids(tmp_path / "release") == [(cited, "planned")]
    code("ab")
    assert query(database, "SELECT event_id, status FROM all_events") == [(cited, "new")]


def test_what_only_a_reprint_adds_is_an_event_once(database, code):
    query(database, "UPDATE articles SET duplicate_of = 'a' WHERE article_id <> 'a'")
    told = Facts(kind="demonstration", date=DAY, place=NAIROBI, confidence=0.9)
    march = Report("", (0,), frozenset({"nurs", "allowa"}), told)
    attack = Report("", (1,), frozenset({"bomb", "market"}), replace(told, kind="armed_militancy"))
    found = [replace(march, article_id=name) for name in "abc"]
    store(database, "abc", found + [replace(attack, article_id=name) for name in "bc"])
    counts = "SELECT kind, article_count, reprint_count FROM event_details ORDER BY 1"
    assert query(database, counts) == [("armed_militancy", 2, 1), ("demonstration", 3, 2)]


def test_spans_are_offsets_into_the_text_that_was_coded(database, code):
    code("a")
    spans = """SELECT position, role, spans.text,
                      substr(articles.text, start_offset + 1, end_offset - start_offset)
               FROM event_spans AS spans JOIN articles USING (article_id) ORDER BY start_offset"""
    assert query(database, spans) == [(1, "size", *["About 500"] * 2), (1, "who", *["nurses"] * 2)]
    assert query(database, "SELECT evidence FROM event_details") == [(NURSES,)]
    query(database, "UPDATE articles SET text_hash = 'edited'")
    assert query(database, spans) == []


def test_forms_issues_and_flags_filter_and_a_release_has_no_claims(database, code, tmp_path):
    code("a", forms=("march", "riot"), issues=("labour",), is_violent=True, claims=("back pay",))
    assert [row["claims"] for row in exported("--form", "riot,strike", "--violent")] == ["back pay"]
    for options in (
        ["--form", "strike"],
        ["--issue", "land"],
        ["--not-violent"],
        ["--not-ongoing"],
    ):
        assert exported(*options) == []
    invoke("export", "--release", tmp_path / "release", "--issue", "labour")
    released = (tmp_path / "release/events.csv").read_text()
    assert "march; riot" in released and "back pay" not in released
