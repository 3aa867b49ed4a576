"""From articles to merged events with lasting ids, with the shipped model."""

import random
from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.events.merging import merge
from protestwire.readers.base import ReadOptions
from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.labels import LabelledSentence
from protestwire.stages.merge import settle_events
from protestwire.stages.verdicts import republish
from protestwire.store.events import event_backlog, event_reports
from protestwire.store.runs.runs import Job
from protestwire.workflows.pipeline import begin, run_pipeline
from tests.event_samples import (
    NURSES,
    NURSES_AGAIN,
    STUDENTS,
    WIRE,
    article_id,
    cite,
    fate,
    grouping,
    reclassify,
    told,
)
from tests.retraining_samples import LEARNING, trained
from tests.support import WEATHER, protestwire, query, write_lines


def test_nights_add_to_an_event_and_another_protest_stays_apart(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES_AGAIN)))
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
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES_AGAIN)))
    older = cite(database)
    run(write_lines(tmp_path / "2.jsonl", told("b", NURSES.replace("Nairobi", "Kampala"))))
    ((newer,),) = query(database, f"SELECT event_id FROM events WHERE event_id <> '{older}'")

    run(write_lines(tmp_path / "2.jsonl", told("b", NURSES), told("c", f"{NURSES} {WEATHER}")))
    assert (grouping(database), fate(database, newer)) == (["abc"], ("merged", older))
    protestwire("events", "rebuild")
    query(database, "DELETE FROM articles WHERE url LIKE '%/a'")
    settle_events(database)
    assert (grouping(database), cite(database)) == (["bc"], older)
    shown = protestwire("events", "show", newer.upper()).stdout
    assert f"now part of {older}" in shown and NURSES in shown
    assert "never had" in protestwire("events", "show", "pw-0", expect=1).stderr


def test_an_event_that_a_model_drops_comes_back_with_its_id(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES)))
    cited = cite(database)
    unseen = [LabelledSentence(NURSES, False, None, "train")] * 20
    reclassify(database, trained(tmp_path / "blind", LEARNING + unseen))
    assert (grouping(database), fate(database, cited)) == ([], ("withdrawn", None))
    assert "Nairobi" in protestwire("events", "show", cited).stdout
    reclassify(database, "default")
    assert cite(database) == cited


def test_one_event_sentence_is_enough_whatever_the_threshold(database, run, tmp_path):
    business = " ".join(f"Sales of product {number} rose in the quarter." for number in range(10))
    run(write_lines(tmp_path / "1.jsonl", told("a", f"{business} {NURSES} {WEATHER}")))
    assert query(database, "SELECT is_event_article FROM articles") == [(False,)]
    assert query(database, "SELECT sentence FROM event_evidence") == [(NURSES,)]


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


def test_a_reprint_stands_for_an_original_that_is_not_flagged(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", *(told(n, WIRE, f"2024-03-0{n}") for n in (5, 6, 7))))
    cited, original = cite(database), article_id(database, "5")
    query(database, f"DELETE FROM loaded_predictions WHERE article_id = '{original}'")
    query(database, f"SELECT queue_for_coder('{original}')")
    settle_events(database)
    assert (grouping(database), cite(database)) == (["67"], cited)
    with database.transaction() as cursor:
        republish(cursor, [original])
    settle_events(database)
    assert (grouping(database), cite(database)) == (["567"], cited)


def test_the_nightly_run_leaves_a_running_backfills_events_alone(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES)))
    begin(database, "at work", [], ReadOptions(), "default", Job("backfill"))
    query(database, "INSERT INTO event_backlog SELECT article_id, 'extract', true FROM articles")
    run_pipeline(database, [], ReadOptions(), "default", job=Job("inbox"))
    assert "1 article to be coded" in protestwire("status").stdout
    run()
    assert query(database, "SELECT * FROM event_backlog") == []


def random_report(chance, article_id):
    when = When(date(2024, 3, 1) + timedelta(chance.randrange(16)), "day")
    words = frozenset(chance.sample(["pay", "fees", "fuel", "rent"], 2))
    facts = Facts(kind="demonstration", date=EventDate(when, chance.random() < 0.5), confidence=1.0)
    return Report(article_id, (0,), words, facts)


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_any_order_of_arrivals_and_changes_ends_in_the_grouping_of_all_at_once(database, seed):
    query(database, "TRUNCATE articles, all_events, event_reports, event_backlog CASCADE")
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
