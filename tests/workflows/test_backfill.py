"""Days, queues, reclassification and retries, without Airflow."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError
from protestwire.models.catalogue import SHIPPED
from protestwire.readers.base import ReadOptions
from protestwire.schema.dates import Period
from protestwire.settings import Settings
from protestwire.store.database import open_database
from protestwire.store.runs import progress, queues, run_files, runs
from protestwire.store.runs.runs import Job
from protestwire.workflows import scheduled
from protestwire.workflows.pipeline import begin, run_pipeline
from tests.faults.traps import trap
from tests.support import (
    GERMAN,
    MARCH,
    STRIKE,
    WEATHER,
    ingest,
    protestwire,
    query,
    story,
    texts,
    write_lines,
    zipped,
)

EVENTS = "SELECT text, split_part(model, '-', 1) FROM event_sentences ORDER BY url, position"
RECLASSIFY = Job("backfill", reclassifies="all")


@pytest.fixture
def eager(home, database):
    """A second model, which takes every English or German sentence for an event."""
    folder = shutil.copytree(SHIPPED, home / "models/eager")
    manifest = json.loads((folder / "model.json").read_text())
    changes = {
        "name": "eager",
        "threshold": 0.0,
        "training": {"recipe": manifest["training"]["recipe"], "languages": ["de", "en"]},
    }
    query(database, "UPDATE article_threshold SET threshold = 0")
    (folder / "model.json").write_text(json.dumps(manifest | changes))
    return "eager"


def process(database, job, *paths, model="default"):
    summary = run_pipeline(database, paths, ReadOptions(), model, job=job)[1]
    assert summary.error is None
    return summary


def march_days(first, last):
    return Period(date(2021, 3, first), date(2021, 3, last))


def dated(path):
    records = (story(day, f"Day {day}.", date=f"2021-03-0{day}") for day in range(1, 7))
    return write_lines(path, *records, story(7, "Undated."))


@settings(max_examples=12)
@given(st.lists(st.lists(st.integers(1, 6), min_size=2, max_size=2).map(sorted), max_size=4))
def test_days_add_up_and_a_whole_run_loads_the_rest(database, tmp_path, ranges):
    query(database, "TRUNCATE files, articles CASCADE")
    path, loaded = dated(tmp_path / "a.jsonl"), set()
    for first, last in ranges:
        counts = ingest(database, path, job=Job("backfill", march_days(first, last))).counts
        loaded |= set(range(first, last + 1))
        assert texts(database) == [*(f"Day {day}." for day in sorted(loaded)), "Undated."]
        assert (counts.records, counts.outside) in [(0, 0), (7, 6 - len(loaded))]
    assert ingest(database, path).counts.added == 7 - len(loaded) - bool(ranges)
    assert ingest(database, path, job=Job("backfill", march_days(1, 1))).files_unchanged == 1
    assert len(texts(database)) == 7


def test_the_days_hold_for_a_file_that_grows_or_is_retried(database, tmp_path):
    first_day = Job("backfill", march_days(1, 1))
    path = write_lines(tmp_path / "a.jsonl", story(1, "Day 1.", date="2021-03-01"))
    ingest(database, path, job=first_day)
    counts = ingest(database, dated(path), job=first_day).counts
    assert (counts.outside, counts.undated) == (5, 1)

    unsure = write_lines(tmp_path / "b.csv", "date,text", "01/03/2021,In.", "02/03/2021,Out.")
    ingest(database, unsure, job=first_day)
    ingest(database, job=Job("retry"), date_order="dmy")
    assert texts(database) == ["Day 1.", "Undated.", "In."]


def test_a_large_backfill_does_not_slow_the_planning_of_other_runs(database, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", story(0))
    ingest(database, path, job=Job("backfill"))
    query(
        database,
        """ALTER TABLE articles DISABLE TRIGGER USER;
           INSERT INTO articles (article_id, text, file, record, text_hash, version_rank)
           SELECT n, '', '', n, '', '' FROM generate_series(1, 50000) AS n;
           INSERT INTO records (file_id, record, article_id)
           SELECT file_id, record, article_id FROM articles, files WHERE text = '';
           INSERT INTO backlog (article_id, stage, characters, backfill_model)
           SELECT article_id, 'split', 0, 'other' FROM articles WHERE text = '';
           ANALYZE;
           -- Not a measure of speed: a quadratic plan would take an hour.
           SET work_mem = '64kB'; SET statement_timeout = '2min'""",
    )
    run = begin(database, "test", [path], ReadOptions(), "default", Job("backfill"))
    with database.transaction() as cursor:
        queues.take_over(cursor, run)
    assert query(database, "SELECT DISTINCT backfill_model FROM backlog") == [(run.model,)]


def test_the_nightly_run_leaves_a_backfills_articles_but_does_its_own(database, home, tmp_path):
    archive = write_lines(tmp_path / "old.jsonl", story(1, STRIKE), story(2, MARCH))
    ingest(database, archive, job=Job("backfill"))
    tonight = write_lines(home / "inbox/new.jsonl", story(2, MARCH), story(3, WEATHER))
    process(database, Job("inbox"), tonight)
    waiting = "SELECT text FROM articles WHERE is_event_article IS NULL"
    assert query(database, waiting) == [(STRIKE,)]
    assert "1 article for `backfill`" in protestwire("status").stdout

    # Asked for by name, a file's articles are loaded whoever queued them.
    process(database, Job("run"), archive)
    assert query(database, waiting) == []


def test_the_nightly_run_finishes_a_stopped_backfill(database, home, tmp_path):
    write_lines(tmp_path / "old/a.jsonl", story(1, STRIKE, date="2021-03-01"))
    write_lines(tmp_path / "old/b.csv", "text,date", "In.,2021-03-01", "Out.,2021-03-02")
    gone = write_lines(tmp_path / "old/c.jsonl", story(2))
    job, options = Job("backfill", march_days(1, 1)), ReadOptions(source="Herald")
    backfill = begin(database, "stopped", [tmp_path / "old"], options, "default", job)
    scheduled.ingest(database.settings, "stopped", [0, 0])
    gone.unlink()
    tonight = write_lines(home / "inbox/new.jsonl", story(3, WEATHER)).parent
    assert ingest(database, tonight, job=Job("inbox")).counts.added == 1

    with database.transaction() as cursor:
        runs.close(cursor, backfill, "Stopped by the user.")
    process(database, Job("inbox"), tonight)
    classified = "SELECT text, source FROM articles WHERE classified_by IS NOT NULL ORDER BY 1"
    assert query(database, classified) == [
        (STRIKE, "Herald"),
        ("In.", "Herald"),
        (WEATHER, "a.example"),
    ]
    assert query(database, "SELECT 1 FROM backlog UNION ALL SELECT 1 FROM event_backlog") == []
    assert ingest(database, tonight, job=Job("inbox")).files_unchanged == 1


def test_a_backfill_takes_up_what_a_killed_run_left_of_its_files(database, tmp_path):
    (tmp_path / "old.zip").write_bytes(zipped({"a.jsonl": json.dumps(story(1, STRIKE))}))
    ingest(database, tmp_path / "old.zip")
    process(database, Job("backfill"), tmp_path / "old.zip")
    assert query(database, EVENTS) == [(STRIKE, "minilm")]


def test_progress_has_an_estimate(database, tmp_path):
    records = (story(number, "Rain." + " " * 300_000 + "Sun.") for number in range(4))
    path = write_lines(tmp_path / "a.jsonl", *records)
    (files,) = scheduled.begin_backfill(
        database.settings, "backfill_archive/x", {"path": str(path)}
    )

    def now():
        with database.transaction() as cursor:
            return str(progress.of_run(cursor, progress.running_backfill(cursor)))

    assert now() == "reading files: 0 of 1"
    scheduled.ingest(database.settings, "backfill_archive/x", files)
    (shards,) = scheduled.plan(database.settings, "backfill_archive/x")
    for stage in ("split", "classify"):
        scheduled.process(database.settings, "backfill_archive/x", stage, shards[:1])
    query(database, "UPDATE runs SET planned_at = now() - interval '30 min'")
    assert now() == "classifying articles: 1 of 4, about 1 h 30 min left"


def test_catch_up_runs_take_their_own_days_files(database, home):
    for name in ("2021-03-01/a", "2021/03/02/a", "2021-04/a", "undated"):
        write_lines(home / f"inbox/{name}.jsonl", {"text": f"From {name}."})
    for files in scheduled.begin(database.settings, "test", {}, march_days(2, 2)):
        scheduled.ingest(database.settings, "test", files)
    assert texts(database) == ["From 2021/03/02/a.", "From undated."]


def test_other_languages_are_stored_and_not_classified(database, tmp_path, eager):
    process(database, Job(), write_lines(tmp_path / "a.jsonl", story(1, GERMAN, lang="en")))
    state = "SELECT language, is_event_article, (SELECT count(*) FROM predictions) FROM articles"
    assert query(database, state) == [("de", None, 0)]
    process(database, RECLASSIFY, model=eager)
    assert query(database, state) == [("de", True, 1)]
    process(database, RECLASSIFY)
    assert (query(database, state), query(database, EVENTS)) == ([("de", None, 1)], [])


def test_reclassifying_reads_no_file_and_switches_an_article_at_once(database, tmp_path, eager):
    path = write_lines(tmp_path / "a.jsonl", story(1, f"{STRIKE} {WEATHER}"))
    process(database, Job(), path)
    path.unlink()

    def reclassify():
        with open_database(Settings.from_environment()) as own:
            process(own, RECLASSIFY, model=eager)

    with ThreadPoolExecutor(1) as pool:
        with trap(database, "loaded_predictions") as sprung:
            switching = pool.submit(reclassify)
            sprung()
            assert query(database, EVENTS) == [(STRIKE, "minilm")]
            assert query(database, "SELECT is_event_article FROM articles") == [(True,)]
        switching.result()
    assert query(database, EVENTS) == [(STRIKE, "eager"), (WEATHER, "eager")]

    assert "1 article to minilm" in protestwire("reclassify").stdout
    assert query(database, EVENTS) == [(STRIKE, "minilm")]


def test_a_named_model_switches_only_the_given_files_and_days(database, tmp_path, eager):
    path = dated(tmp_path / "in/a.jsonl")
    write_lines(tmp_path / "in/b.jsonl", story(8, "Other file.", date="2021-03-02"))
    process(database, Job(), path.parent)
    # The same name with the next day's news.
    process(database, Job(), write_lines(path, story(9, "Later.", date="2021-03-09")))
    process(database, Job("backfill", march_days(2, 3), "its files"), path, model=eager)
    switched = "SELECT text FROM articles WHERE classified_by LIKE 'eager%' ORDER BY 1"
    assert query(database, switched) == [("Day 2.",), ("Day 3.",)]


def test_a_reclassification_that_was_stopped_can_be_called_off(database, tmp_path, eager):
    process(database, Job(), write_lines(tmp_path / "a.jsonl", story(1, STRIKE)))
    scheduled.begin_backfill(database.settings, "stopped", {"model": eager})
    scheduled.process(
        database.settings, "stopped", "classify", *scheduled.plan(database.settings, "stopped")
    )
    process(database, RECLASSIFY)
    assert query(database, EVENTS) == [(STRIKE, "minilm")]
    assert query(database, "SELECT * FROM backlog") == []


def test_retry_reads_again_only_files_with_rejects(database, tmp_path):
    inbox = tmp_path / "in"
    write_lines(inbox / "fine.jsonl", story(1, "Grève."))
    write_lines(inbox / "partly.csv", "text,date", "Été.,", ",2021-01-01")
    mended = write_lines(inbox / "mended.jsonl", "{broken")
    (inbox / "old.zip").write_bytes(zipped({"a.csv": "text\nCafé.\n".encode("cp1252")}))
    process(database, Job(), inbox)
    write_lines(mended, story(2, "Mended."))

    (inbox / "old.zip").rename(inbox / "renamed.zip")
    process(database, Job(), inbox)

    run_pipeline(database, [], ReadOptions(encoding="cp1252"), "default", job=Job("retry"))
    assert texts(database) == ["Grève.", "Mended.", "Café.", "Été."]
    assert query(database, "SELECT file FROM rejected_records") == [(f"{inbox}/partly.csv",)]
    assert "Give their PATH" in protestwire("retry", "--source", "Herald", expect=1).stderr


def test_retry_keeps_what_it_cannot_mend_and_adds_no_days(database, tmp_path):
    path, gone = dated(tmp_path / "a.jsonl"), write_lines(tmp_path / "gone.jsonl", "{broken")
    path.write_text(path.read_text() + "{broken\n")
    process(database, Job("backfill", march_days(1, 1)), path, gone)
    gone.unlink()
    result = protestwire("retry")
    assert "gone.jsonl' has rejects, but is no longer there" in result.stderr
    assert "1 read" in result.stdout
    assert texts(database) == ["Day 1.", "Undated."]
    assert query(database, "SELECT count(*) FROM rejected_records") == [(2,)]


def test_a_file_whose_reading_never_ends_does_not_hold_up_the_others(database, tmp_path):
    for number in (1, 2):
        write_lines(tmp_path / f"in/{number}.jsonl", story(number, f"Item {number}."))
    (files,) = scheduled.begin(database.settings, "test", {"paths": [tmp_path / "in"]})
    with database.transaction() as cursor:
        for _ in range(3):
            run_files.count_attempt(cursor, runs.latest_named(cursor, "test"), 0)
    scheduled.ingest(database.settings, "test", files)
    assert texts(database) == ["Item 2."]
    assert query(database, "SELECT file FROM rejected_records") == [(f"{tmp_path}/in/1.jsonl",)]


def test_the_dags_logs_name_an_empty_folder_a_broken_file_and_the_forms_field(
    database, tmp_path, caplog
):
    def backfill(name):
        for files in scheduled.begin_backfill(database.settings, name, {"path": str(folder)}):
            scheduled.ingest(database.settings, name, files)
        scheduled.plan(database.settings, name)
        scheduled.plan_coding(database.settings, name)
        scheduled.events(database.settings, name)
        scheduled.finish(database.settings, name)

    (folder := tmp_path / "archive").mkdir()
    with pytest.raises(ProtestwireError, match="no file to read"):
        backfill("empty")
    (folder / "odd.csv").write_text("a,b\n1,2\n")
    with pytest.raises(ProtestwireError, match="name it with `text_column`"):
        backfill("broken")
    assert "odd.csv" in caplog.text and "`text_column`" in caplog.text
