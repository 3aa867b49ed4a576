from pathlib import Path

import pytest

from protestwire import settings
from protestwire.errors import ProtestwireError, TransientError
from protestwire.models.catalogue import SHIPPED
from protestwire.models.saved import read_manifest
from protestwire.readers.base import ReadOptions
from protestwire.store.events import event_backlog
from protestwire.store.runs import backlog, runs
from protestwire.store.runs.runs import RunFile
from protestwire.workflows import pipeline, scheduled
from tests.support import MARCH, STRIKE, WEATHER, query, story, write_lines

EVENTS = "SELECT position, text, kind FROM event_sentences ORDER BY url, position"


@pytest.fixture
def news(tmp_path):
    return write_lines(
        tmp_path / "news.jsonl",
        {"url": "https://a.example/1", "text": f"Café 😀\n\n{STRIKE} {WEATHER}"},
        {"url": "https://a.example/2", "text": WEATHER},
    )


def test_from_a_file_to_event_sentences(database, run, news):
    assert run(news).error is None
    assert query(database, EVENTS) == [(1, STRIKE, "industrial_action")]
    assert query(database, "SELECT is_event_article FROM articles ORDER BY url") == [
        (True,),
        (False,),
    ]
    assert query(database, "SELECT model, count(*) FROM predictions GROUP BY 1") == [
        (read_manifest(SHIPPED).version, 4)
    ]
    assert query(
        database,
        """SELECT bool_and(s.text = substr(a.text, start_offset + 1, end_offset - start_offset))
           FROM sentences AS s JOIN articles AS a USING (article_id)""",
    ) == [(True,)]


def test_changed_text_replaces_its_sentences(database, run, news):
    run(news)
    run(write_lines(news, {"url": "https://a.example/1", "text": MARCH}))
    assert query(database, EVENTS) == [(0, MARCH, "demonstration")]
    assert query(database, "SELECT count(*) FROM sentences") == [(2,)]


def test_stages_can_be_repeated_in_small_shards(database, news):
    scheduled.ingest(
        database.settings,
        "test",
        scheduled.begin(database.settings, "test", {"paths": [str(news)]})[0],
    )
    run = pipeline.begin(database, "other", [], ReadOptions(), "default")
    with database.transaction() as cursor:
        shards = backlog.plan(cursor, run, characters=10)
    assert [shard.articles for shard in shards] == [1, 1]
    for shard in shards:
        for name in ("load", "split", "split", "classify", "split", "classify", "load", "load"):
            pipeline.SHARD_STAGES[name](database, run, shard)
    assert "merging the events" in pipeline.finish(database, run).error
    (articles,) = pipeline.plan_coding(database, run)
    pipeline.merge_events(database, run)
    assert "coding the articles" in pipeline.finish(database, run).error
    pipeline.code(database, run, *articles)
    pipeline.merge_events(database, run)
    assert pipeline.finish(database, run).error is None
    assert query(database, EVENTS) == [(1, STRIKE, "industrial_action")]


@pytest.mark.parametrize(
    ("table", "stage"),
    [("sentences", "split"), ("predictions", "classify"), ("loaded_predictions", "load")],
)
def test_a_failed_stage_commits_nothing_and_the_next_run_finishes(
    database, run, news, table, stage
):
    write_lines(news, story(1, f"{WEATHER} {STRIKE}"), story(2, MARCH))
    query(database, f"ALTER TABLE {table} ADD CONSTRAINT fault CHECK (position < 0)")
    with pytest.raises(TransientError, match=f"{stage} fails on every article"):
        run(news)
    assert query(database, f"SELECT count(*) FROM {table}") == [(0,)]
    assert query(database, "SELECT stage, count(*) FROM backlog GROUP BY 1") == [(stage, 2)]

    query(database, f"ALTER TABLE {table} DROP CONSTRAINT fault")
    assert run(news).files_unchanged == 1
    assert [text for _, text, _ in query(database, EVENTS)] == [STRIKE, MARCH]
    assert query(database, "SELECT state FROM runs ORDER BY run_id") == [
        ("failed",),
        ("succeeded",),
    ]


def test_a_run_that_left_articles_behind_has_failed(database, news):
    scheduled.ingest(
        database.settings,
        "test",
        scheduled.begin(database.settings, "test", {"paths": [str(news)]})[0],
    )
    scheduled.plan(database.settings, "test")
    with pytest.raises(ProtestwireError, match="0 files, 2 articles"):
        scheduled.finish(database.settings, "test")


@pytest.mark.parametrize(("waiting", "sizes"), [(0, []), (4, [4]), (8, [4, 4]), (14, [5, 5, 4])])
def test_the_coders_tasks_share_all_that_waits(database, waiting, sizes):
    run = pipeline.begin(database, "test", [], ReadOptions(), "default")
    query(database, f"INSERT INTO event_backlog SELECT n FROM generate_series(1, {waiting}) AS n")
    parts = pipeline.plan_coding(database, run, most_parts=3, usual_size=4)
    with database.transaction() as cursor:
        assert [event_backlog.size(cursor, "extract", *part, True) for part in parts] == sizes
    for part in parts:
        pipeline.code(database, run, *part)
    with database.transaction() as cursor:
        assert runs.has_coded(cursor, run) and "extract" not in event_backlog.waiting(cursor)


def test_many_files_are_shared_among_tasks(database, tmp_path):
    for number in range(120):
        write_lines(tmp_path / f"in/{number}.jsonl", {"text": f"Item {number}."})
    groups = scheduled.begin(database.settings, "test", {"paths": [str(tmp_path / "in")]})
    assert groups == [[0, 49], [50, 99], [100, 119]]
    for group in [*groups, groups[0]]:
        scheduled.ingest(database.settings, "test", group)
    assert query(database, "SELECT sum(added) FROM run_files") == [(120,)]


@pytest.mark.slow
@pytest.mark.parametrize("sizes", [[3_000] * 100_000, [10, 10**9] * 50_000, [10**10] * 3])
def test_any_number_of_files_stays_below_airflows_mapping_limit(sizes):
    files = [RunFile(place, Path(), ReadOptions(), size=size) for place, size in enumerate(sizes)]
    groups = scheduled.file_groups(files)
    assert 3 <= len(groups) <= scheduled.MOST_TASKS
    assert [n for first, last in groups for n in range(first, last + 1)] == list(range(len(sizes)))


def test_fictional_articles_are_never_kept_beside_real_news(database, run, news):
    counts = []
    for path in (settings.sample_news(), news, settings.sample_news()):
        run(path)
        counts += query(database, "SELECT count(*) FROM articles")[0]
    assert counts == [10, 2, 2]


def test_the_example_queries_find_rows(database, run):
    run(settings.sample_news())
    examples = sorted((settings.shipped("sql") / "examples").glob("*.sql"))
    assert examples
    for example in examples:
        assert query(database, example.read_text()), example.name
