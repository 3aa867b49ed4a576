from protestwire.readers.base import ReadOptions
from protestwire.store.runs.backlog import CHARACTERS_PER_SHARD
from protestwire.store.runs.runs import Job
from protestwire.workflows.pipeline import run_pipeline
from tests.support import (
    GERMAN,
    MARCH,
    STRIKE,
    WEATHER,
    protestwire,
    query,
    story,
    with_settings,
    write_lines,
)

BUSINESS = " ".join(f"Sales of product {number} rose in the quarter." for number in range(10))
NEWS = [
    story("brief", STRIKE),
    story("report", f"{MARCH} {BUSINESS} {STRIKE}"),
    story("passing", f"{BUSINESS} {STRIKE} {WEATHER}"),
    story("none", WEATHER),
    story("german", GERMAN),
]
NAME = "split_part(url, '/', 4)"


def shown(database, view="event_sentences"):
    return [name for (name,) in query(database, f"SELECT DISTINCT {NAME} FROM {view} ORDER BY 1")]


def reclassify(database):
    run_pipeline(database, [], ReadOptions(), "default", job=Job("backfill", None, "all"))


def test_the_threshold_moves_articles_without_reclassifying(database, run, tmp_path):
    run(write_lines(tmp_path / "a.jsonl", *NEWS))
    assert shown(database) == ["brief", "report"]
    assert shown(database, "all_event_sentences") == ["brief", "passing", "report"]
    written = query(database, "SELECT xmin::text FROM predictions")

    assert "1 article changed" in protestwire("threshold", 0).stdout
    run(write_lines(tmp_path / "b.jsonl", story("later", f"{BUSINESS} {MARCH}")))
    verdicts = dict(query(database, f"SELECT {NAME}, is_event_article FROM articles"))
    expected = dict.fromkeys(["brief", "later", "passing", "report"], True)
    assert verdicts == expected | {"none": False, "german": None}
    assert query(database, "SELECT xmin::text FROM predictions")[: len(written)] == written
    for wrong in ("1.5", "nan", "high"):
        protestwire("threshold", wrong, expect=2)


def test_an_article_from_before_scores_keeps_its_verdict_until_reclassified(
    database, run, tmp_path
):
    run(write_lines(tmp_path / "a.jsonl", NEWS[2]))
    query(database, "UPDATE articles SET event_score = NULL, is_event_article = true")
    assert "Unscored: 1 article" in protestwire("threshold", 0.9).stdout
    assert shown(database) == ["passing"]
    reclassify(database)
    assert shown(database) == []


def test_screened_sentences_are_marked_and_can_be_given_to_the_network(database, run, tmp_path):
    run(write_lines(tmp_path / "a.jsonl", story(1, f"{STRIKE} {WEATHER}")))
    marks = "SELECT is_event, is_screened_out FROM predictions ORDER BY position"
    assert query(database, marks) == [(True, False), (False, True)]
    reclassify(with_settings(database, uses_screen=False))
    assert query(database, marks) == [(True, False), (False, False)]
    assert query(database, "SELECT text FROM event_sentences") == [(STRIKE,)]


def test_shards_that_are_split_ahead_are_all_loaded(database, run, tmp_path):
    gap = " " * (CHARACTERS_PER_SHARD // 2)
    stories = [story(number, f"{STRIKE}{gap}Rain fell {number} times.") for number in range(7)]
    assert run(write_lines(tmp_path / "a.jsonl", *stories)).error is None
    assert query(database, "SELECT text FROM event_sentences") == [(STRIKE,)] * 7
