"""From the draw to the table, on a real database."""

import random
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

import protestwire as pw
from protestwire.errors import ProtestwireError
from protestwire.exports.typed_filters import parse_filters
from protestwire.schema.fields import Facts
from protestwire.store.events.checking_queue import Queue
from protestwire.workflows.checking import turns
from protestwire.workflows.estimates import sampling
from protestwire.workflows.estimates.estimating import TOO_FEW, NoEstimate, estimates
from protestwire.workflows.study.scopes import scoped
from tests.estimates.samples import (
    SHARED,
    add_articles,
    archive,
    check,
    event_sql,
    queue,
    report_sql,
)
from tests.event_samples import (
    NAIROBI,
    NURSES,
    NURSES_AGAIN,
    STUDENTS,
    WIRE,
    article_id,
    cite,
    told,
)
from tests.exports.samples import invoke
from tests.support import GERMAN, WEATHER, query, write_lines


def merge(gone, kept):
    return f"""UPDATE event_reports SET event_id = '{kept}' WHERE event_id = '{gone}';
               DELETE FROM events WHERE event_id = '{gone}';"""


CORRECTIONS = {
    # Every third event is false.
    **{n: f"DELETE FROM events WHERE event_id = 'e{n}'" for n in range(12, 40, 3)},
    1: "UPDATE events SET country_code = 'KE' WHERE event_id = 'e1'",
    2: merge("e4", "e2"),
    5: """WITH planned AS (DELETE FROM events WHERE event_id = 'e5' RETURNING event_id)
          INSERT INTO planned_events (event_id, status, organisations, participants, confidence)
          SELECT event_id, 'planned', '{}', '{}', 1 FROM planned""",
    42: event_sql("split", "KE")
    + "UPDATE event_reports SET event_id = 'split' WHERE article_id = '42'",
    50: report_sql(SHARED, 50),
    51: event_sql("missed", "GH") + report_sql("missed", 51),
    52: """INSERT INTO event_reports (event_id, article_id, positions, is_reprint, words,
                                      organisations, participants, confidence)
           VALUES ('missed', '52', '{0}', false, '{}', '{}', '{}', 1)""",
}


@pytest.fixture
def news(database):
    archive(database)
    return database


def draw(database, size=None, **options):
    with database.transaction() as cursor:
        return sampling.draw(cursor, "ada", size, **{"seed": 1} | options).added


def estimated(database, *by, sample=None, **filters):
    with database.transaction() as cursor:
        return estimates(cursor, by, scoped(cursor, parse_filters(filters)), sample)


@pytest.mark.parametrize("seed", range(3))
def test_checking_every_article_in_any_order_gives_the_corrected_events(news, seed):
    assert draw(news) == 200
    assert dict(query(news, "SELECT stratum, size FROM sample_strata")) == {
        "sure": 30,
        "doubtful": 13,
        "possible": 17,
        "unlikely": 130,
        "unread": 10,
    }
    articles = queue(news)
    check(news, random.Random(seed).sample(articles, len(articles)), CORRECTIONS)

    true = dict(query(news, "SELECT country_code, count(*) FROM events GROUP BY 1"))
    assert true == {"GH": 1, "KE": 17, "NG": 13}
    assert [(row[0], *row[2:6]) for row in estimated(news, "country").rows] == [
        (code, raw, *[true[code]] * 3) for code, raw in (("GH", 0), ("KE", 21), ("NG", 20))
    ]
    assert [row[:3] for row in estimated(news, "form").rows] == [
        ("march", 41, 31),
        ("rally", 41, 31),
    ]
    for filters, expected in (
        ({"source": "courier"}, (1, 1)),
        ({"text": "nurse"}, (1, 1)),
        ({"country": "Ghana", "from": "2021-03-08"}, (0, 1)),
        ({"to": "2021-03-07"}, (0, 0)),
    ):
        assert estimated(news, **filters).rows[0][:2] == expected


def test_an_estimate_is_the_difference_estimator_and_nothing_later_changes_it(news):
    draw(news, 60)
    drawn = queue(news)
    false = {n: sql for n, sql in CORRECTIONS.items() if 12 <= n < 40}
    check(news, drawn[:50], false)
    strata = dict(query(news, "SELECT article_id, stratum FROM framed_articles"))
    sizes, checked = Counter(strata.values()), Counter(strata[key] for key in drawn[:50])
    lost = sum(sizes[strata[key]] / checked[strata[key]] for key in drawn[:50] if int(key) in false)

    first = estimated(news)
    ((raw, corrected, low, high, *_),) = first.rows
    assert (raw, corrected) == (41, pytest.approx(41 - lost, abs=0.001))
    assert lost and low < 31 < high
    assert estimated(news, text="nurse").rows[0][1::6] == (None, TOO_FEW)

    # Articles that someone chose, in the sample and outside it, and other events altogether.
    outside = [key for key in strata if key not in drawn]
    check(news, [*outside, *drawn[53:]], false, sample_id=None)
    query(news, "UPDATE events SET country_code = 'GH'")
    assert estimated(news).rows == first.rows
    assert "7 of its checks will count once" in " ".join(estimated(news).notes)

    # New articles tell of an old event and of a new one.
    add_articles(news, 300, 339)
    query(news, report_sql(SHARED, 300) + event_sql("new", "KE") + report_sql("new", 301))
    assert "Not covered: 40 articles" in " ".join(estimated(news).notes)
    assert (draw(news, 40), draw(news)) == (40, 0)
    assert estimated(news).rows == first.rows
    assert "Sample 2 has too few checks to speak for its 40" in " ".join(estimated(news).notes)
    check(news, queue(news), sample_id=2)
    assert estimated(news).rows[0][:2] == (42, pytest.approx(corrected + 1))
    assert estimated(news, sample=1).rows == first.rows

    # A new start rests on the corrected events, and uses the checks that there are.
    draw(news, 30, anew=True)
    assert estimated(news, sample=1).rows == first.rows
    assert query(news, "SELECT articles FROM article_samples WHERE sample_id = 3") == [(240,)]


def test_a_longer_queue_is_the_one_that_would_have_been_drawn(news):
    draw(news, 90)
    whole = queue(news)
    assert (draw(news, 30, anew=True), queue(news)) == (30, whole[:30])
    with news.transaction() as cursor:
        assert [sampling.extend(cursor, 60, seen=30).added for _ in range(2)] == [60, 0]
    assert queue(news) == whole


def test_skipped_and_removed_articles_are_reported(news):
    draw(news, 80)
    german = [key for key in queue(news) if int(key) >= 190]
    skipped, *others = [key for key in queue(news) if key not in german]
    check(news, [skipped, *german], state="skipped")
    check(news, others)
    said = " ".join(estimated(news).notes)
    assert "covers 190 articles" in said and "leaves out 10 articles that no model read" in said
    assert "People skipped 1 of its articles" in said

    query(news, "DELETE FROM articles WHERE article_id IN ('0', '41', '100')")
    left = estimated(news)
    assert left.rows[0][:2] == (40, 40)
    assert "lost 3 articles" in " ".join(left.notes)
    for table in ("framed_articles", "framed_reports", "article_check_reports"):
        assert not query(news, f"SELECT 1 FROM {table} WHERE article_id IN ('0', '41')")
    assert not query(news, "SELECT 1 FROM framed_events AS one WHERE one::text LIKE '%Union%'")


def test_the_commands_and_python_say_what_to_do_and_agree(database, tmp_path):
    with pw.open() as project:
        with pytest.raises(ProtestwireError, match="no articles"):
            project.samples.draw()
        archive(database)
        with pytest.raises(NoEstimate, match=r"`protestwire sample`.*project.samples.draw"):
            project.counts(validated=True)
        query(database, "INSERT INTO event_backlog (article_id) VALUES ('1')")
        with pytest.raises(ProtestwireError, match="has yet to finish 1 article"):
            project.samples.draw()
        query(database, "TRUNCATE event_backlog")
        assert "Drew 70 articles" in invoke("sample", "--size", "70", "--seed", "3").stdout
        assert "Drew nothing" in invoke("sample").stdout
        assert project.samples.extend(10).in_queue.tolist() == [80]
        with pytest.raises(NoEstimate, match="0 of the 80 in its queue"):
            project.counts(validated=True)

        check(database, queue(database), {n: CORRECTIONS[n] for n in (1, *range(12, 40, 3))})
        counts = project.counts("country", validated=True).set_index("country_code")
        assert "covers 200 articles with 80 checked" in counts.attrs["warnings"][0]
        kenya = counts.loc["KE"]
        assert (
            f"{kenya.low:.0f} to {kenya.high:.0f}" in invoke("estimate", "--by", "country").stdout
        )
        for wrong, message in (
            ({"checked": True}, "filter checked"),
            ({"sample": 9}, "newest is 1"),
        ):
            with pytest.raises(ProtestwireError, match=message):
                project.counts(validated=True, **wrong)

        project.variables.add("students", "yes-no")
        project.scopes.save("campus", where={"students": True})
        with pytest.raises(NoEstimate, match=r"The scope campus .* Choose the scope 'all'"):
            project.counts(validated=True, scope="campus")
        project.scopes.remove("campus")

        invoke("estimate", str(tmp_path / "dsl.csv"), "--dsl", "--country", "KE")
        rows = pd.read_csv(tmp_path / "dsl.csv")
        assert len(rows) == len(project.samples.articles()) == 200
        assert rows.checked_events.notna().tolist() == (rows.labeled == 1).tolist()
        assert rows.sample_prob.sum() == pytest.approx(80) and rows.sample_prob.max() < 1
        errors = (rows.checked_events - rows.predicted_events) / rows.sample_prob
        assert rows.predicted_events.sum() == pytest.approx(kenya.raw)
        corrected = max(kenya.raw + errors.sum(), rows.checked_events.sum())
        assert corrected == pytest.approx(kenya.corrected, abs=0.001)


def test_a_sample_checked_in_the_queue_counts_what_people_left(database, run, tmp_path):
    texts = {"a": NURSES, "b": NURSES_AGAIN, "c": STUDENTS, "d": WIRE, "e": WEATHER, "f": GERMAN}
    run(write_lines(tmp_path / "news.jsonl", *(told(*one) for one in texts.items())))
    names = {article_id(database, name): name for name in texts}
    assert draw(database) == 6
    for _ in texts:
        with database.transaction() as cursor:
            coding = turns.take(cursor, Queue(sample_id=1), "ada").coding
            name = names[coding.turn.article_id]
            if name == "b":
                coding.separate(0)
            elif name == "d":
                coding.reject(0, "no_event")
            elif name == "e":
                coding.add([0], Facts(kind="group_clash", place=NAIROBI, confidence=1))
            turns.finish(turns.take(cursor, Queue(sample_id=1), "ada").coding)
    assert [row[2:5] for row in estimated(database, "country", "kind").rows] == [
        ("demonstration", 1, 0),
        ("demonstration", 2, 3),
        ("group_clash", 0, 1),
    ]
    with pw.open() as project:
        project.forget(article=article_id(database, "c"), yes=True, progress=False)
    assert estimated(database).rows[0][:2] == (2, 3)


def finish_queue(database, amend=lambda coding: None):
    while True:
        with database.transaction() as cursor:
            if not (coding := turns.take(cursor, Queue(sample_id=1), "ada").coding):
                return
            amend(coding)
            turns.finish(turns.take(cursor, Queue(sample_id=1), "ada").coding)


def test_forgetting_takes_from_checks_only_the_words_of_that_article(database, run, tmp_path):
    longer = f"{NURSES_AGAIN} They blame the Zanzu Health Board."
    texts = {"a": NURSES, "b": longer, "c": WIRE}
    run(write_lines(tmp_path / "news.jsonl", *(told(*one) for one in texts.items())))
    draw(database)

    def name_targets(coding):
        facts = coding.event(0).facts
        if facts.country_code == "KE" and "My own words" not in facts.targets:
            coding.correct(0, replace(facts, targets=("Zanzu Health Board", "My own words")))

    finish_queue(database, name_targets)
    kept = f"""SELECT targets FROM article_check_events JOIN article_checks
               USING (article_check_id) WHERE article_id = '{article_id(database, "a")}'"""
    with pw.open() as project:
        project.forget(article=article_id(database, "c"), yes=True, progress=False)
        assert query(database, kept) == [(["Zanzu Health Board", "My own words"],)]
        project.forget(article=article_id(database, "b"), yes=True, progress=False)
        assert query(database, kept) == [(["My own words"],)]
    assert query(database, "SELECT count(*) FROM report_vectors") == [(1,)]


def test_an_article_that_gets_a_new_id_keeps_its_check_and_its_answers(database, run, tmp_path):
    def load(ending):
        rows = ({"date": "2024-03-05", "text": text + ending} for text in (NURSES, WEATHER))
        run(write_lines(tmp_path / "news.jsonl", *rows))
        return {key for (key,) in query(database, "SELECT article_id FROM articles")}

    first = load("")
    draw(database)
    finish_queue(database)
    before = estimated(database)
    with pw.open() as project:
        project.variables.add("students", "yes-no")
        project.variables.answer("students", {cite(database): True})
        assert load(" More is to follow.").isdisjoint(first)
        assert project.events().students.tolist() == [True]
    assert estimated(database) == before and before.rows[0][:2] == (1, 1)
