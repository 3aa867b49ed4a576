"""From articles to merged events with lasting ids, with the shipped model."""

import random
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.events.dates import When
from protestwire.events.merging import merge
from protestwire.events.reports import Facts, Report
from protestwire.readers.base import ReadOptions
from protestwire.stages.events import settle_events
from protestwire.stages.pipeline import run_pipeline
from protestwire.store import event_backlog, event_reports
from protestwire.store.runs import Job
from tests.event_samples import (
    NURSES,
    NURSES_AGAIN,
    STUDENTS,
    WIRE,
    cite,
    fate,
    grouping,
    reclassify,
    told,
)
from tests.retraining_samples import LEARNING, trained
from tests.support import WEATHER, protestwire, query, write_lines


def test_nights_add_to_an_event_and_another_protest_stays_apart(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES_AGAIN, "2024-03-06")))
    cited = cite(database)
    assert query(database, "SELECT date_precision FROM events") == [("publication",)]

    run(write_lines(tmp_path / "2.jsonl", told("b", NURSES), told("c", STUDENTS)))
    run(write_lines(tmp_path / "3.jsonl", told("d", f"{NURSES} {WEATHER}", "2024-04-02")))
    assert grouping(database) == ["ab", "c", "d"]
    fields = "kind, event_date, date_precision, country_code, place, place_precision, size_text"
    assert query(database, f"SELECT {fields} FROM events WHERE event_id = '{cited}'") == [
        ("demonstration", date(2024, 3, 4), "day", "KE", "Nairobi", "city", "About 500")
    ]


def test_an_id_outlives_a_merge_a_rebuild_and_the_loss_of_its_article(database, run, tmp_path):
    first = told("a", NURSES_AGAIN, "2024-03-05")
    run(write_lines(tmp_path / "1.jsonl", first))
    older = cite(database)
    run(write_lines(tmp_path / "2.jsonl", told("b", f"{NURSES_AGAIN} {WEATHER}", "2024-03-06")))
    ((newer,),) = query(database, f"SELECT event_id FROM events WHERE event_id <> '{older}'")

    run(write_lines(tmp_path / "3.jsonl", told("c", NURSES)))
    assert (grouping(database), fate(database, newer)) == (["abc"], ("merged", older))
    protestwire("events", "rebuild")
    query(database, "DELETE FROM articles WHERE url LIKE '%/a'")
    settle_events(database)
    assert (grouping(database), cite(database)) == (["bc"], older)
    shown = protestwire("events", "show", newer.upper()).stdout
    assert f"now part of {older}" in shown and NURSES in shown
    assert "never had" in protestwire("events", "show", "pw-0", expect=1).stderr


def test_an_event_that_a_model_or_threshold_drops_comes_back_with_its_id(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES)))
    cited = cite(database)
    protestwire("threshold", 1)
    assert (grouping(database), fate(database, cited)) == ([], ("withdrawn", None))
    assert "Nairobi" in protestwire("events", "show", cited).stdout
    protestwire("threshold", 0)
    assert cite(database) == cited

    # This model knows no kinds.
    other = str(trained(tmp_path / "other", LEARNING))
    reclassify(database, other)
    assert query(database, "SELECT event_id, kind FROM events") == [(cited, None)]


def test_reprints_add_mentions_and_no_event_even_when_the_original_comes_last(
    database, run, tmp_path
):
    copies = [
        told(name, WIRE, f"2024-03-{day}") for name, day in zip("bcde", range(10, 14), strict=True)
    ]
    run(write_lines(tmp_path / "1.jsonl", *copies))
    cited = cite(database)
    run(write_lines(tmp_path / "2.jsonl", told("a", WIRE)))
    assert (grouping(database), cite(database)) == (["abcde"], cited)
    assert query(database, "SELECT event_date::text FROM events") == [("2024-03-04",)]

    query(database, "DELETE FROM articles WHERE duplicate_of IS NULL")
    run()
    assert (grouping(database), cite(database)) == (["bcde"], cited)


def test_a_reprint_stands_for_an_original_that_is_no_event_article(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", *(told(n, WIRE, f"2024-03-0{n}") for n in (5, 6, 7))))
    cited = cite(database)
    for verdict, expected in (("false", "67"), ("true", "567")):
        query(database, f"UPDATE articles SET is_event_article = {verdict} WHERE url LIKE '%5'")
        settle_events(database)
        assert (grouping(database), cite(database)) == ([expected], cited)


def test_the_nightly_run_leaves_a_backfills_events_alone(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES)))
    query(database, "INSERT INTO event_backlog SELECT article_id, 'extract', true FROM articles")
    run_pipeline(database, [], ReadOptions(), "default", job=Job("inbox"))
    assert "the events of 1 article" in protestwire("status").stdout
    run()
    assert query(database, "SELECT * FROM event_backlog") == []


def test_evaluate_counts_each_event_once(tmp_path):
    def listed(place, day):
        return {"kind": "Demonstration", "main": True, "date": day, "country": "ke", "place": place}

    nurses = told("a", NURSES) | {"events": [listed("Nairobi", "2024-03-03")] * 2}
    file = write_lines(tmp_path / "a.jsonl", nurses, told("b", WIRE) | {"events": []})
    lines = protestwire("events", "evaluate", file).stdout.splitlines()[2:]
    counts = [" ".join(line.split()[-4:-1]) for line in lines]
    assert counts == ["1 of 2", "1 of 2", "1 of 1", "1 of 2", "1 of 2"]
    write_lines(file, told("a", NURSES) | {"events": [listed("Nairobi", "3/4/24")]})
    assert "record 1: an event's `date`" in protestwire("events", "evaluate", file, expect=1).stderr


def random_report(chance, article_id):
    when = When(date(2024, 3, 1) + timedelta(chance.randrange(16)), "day")
    words = frozenset(chance.sample(["pay", "fees", "fuel", "rent"], 2))
    facts = Facts("demonstration", when, chance.random() < 0.5, None, None, (), (), 1.0)
    return Report(article_id, (0,), words, facts)


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_any_order_of_arrivals_and_changes_ends_in_the_grouping_of_all_at_once(database, seed):
    query(database, "TRUNCATE articles, events, event_reports, event_backlog CASCADE")
    query(
        database,
        """INSERT INTO articles (article_id, text, file, record, text_hash, version_rank)
           SELECT n::text, '', '', n, '', '' FROM generate_series(0, 29) AS n""",
    )
    chance, latest, cited = random.Random(seed), {}, set()
    for _ in range(15):
        names = list(map(str, chance.sample(range(30), 3)))
        new = {name: random_report(chance, name) for name in names[: chance.randint(2, 3)]}
        latest = {name: one for name, one in latest.items() if name not in names} | new
        with database.transaction() as cursor:
            event_reports.withdraw(cursor, names)
            event_reports.add(cursor, list(new.values()))
            event_backlog.pass_on(cursor, dict.fromkeys(names, False), {})
        settle_events(database)
        cited.update(query(database, "SELECT event_id FROM events"))

    stored = query(
        database,
        """SELECT array_agg(article_id ORDER BY article_id)
           FROM events LEFT JOIN event_mentions USING (event_id) GROUP BY event_id""",
    )
    expected = [sorted(report.article_id for report in group) for group in merge(latest.values())]
    assert sorted(names for (names,) in stored) == sorted(expected)
    resolving = """SELECT cited_id FROM event_ids
                   WHERE state = 'withdrawn' OR event_id IN (SELECT event_id FROM events)"""
    assert set(query(database, resolving)) == cited
