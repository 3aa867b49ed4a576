import shutil
import subprocess
from contextlib import closing

import psycopg2
import pytest

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.readers.base import ReadOptions
from protestwire.settings import Settings
from protestwire.stages.registry import locate_model
from protestwire.store import migrations
from protestwire.store.database import Database, open_database
from protestwire.store.migrations import APPLIED_TABLE
from protestwire.store.runs.runs import Job
from protestwire.workflows import correcting
from protestwire.workflows.models.promotion import promote
from protestwire.workflows.pipeline import run_pipeline
from tests.support import GERMAN, MARCH, PROTESTWIRE, STRIKE, query


def test_processes_that_start_at_once_migrate_once(database_url):
    command = [*PROTESTWIRE, "sql", "--csv", f"SELECT count(*) FROM {APPLIED_TABLE}"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    known = len(list((settings.shipped("sql") / "migrations").glob("*.sql")))
    assert [process.communicate()[0] for process in processes] == [f"count\n{known}\n"] * 4


def test_a_failed_migration_leaves_nothing(database):
    query(database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public; CREATE TABLE sentences ()")
    with (
        pytest.raises(ProtestwireError, match="already exists"),
        open_database(Settings.from_environment()),
    ):
        pass
    assert query(database, "SELECT to_regclass('articles')") == [(None,)]
    query(database, "DROP TABLE sentences")
    with open_database(Settings.from_environment()) as reopened:
        assert query(reopened, "SELECT * FROM event_sentences") == []


RELEASE_1_ROWS = f"""
INSERT INTO runs (name, options, model_name, state) VALUES ('old', '{{}}', 'default', 'succeeded');
INSERT INTO run_files VALUES (1, 0, '/a.csv', '/a.csv', '{{}}', 'read', NULL, 4, 3, 0, 0, 1, 0);
INSERT INTO files (checksum, file, options, run_id) VALUES ('abc', '/a.csv', '{{}}', 1);
INSERT INTO articles (article_id, text, is_event_article, file, record, text_hash, version_rank)
VALUES ('a', '{STRIKE}', true, '/a.csv', 1, 'a', '1'),
       ('b', '{MARCH}', NULL, '/a.csv', 2, 'b', '1'),
       ('c', '{GERMAN}', true, '/a.csv', 3, 'c', '1');
INSERT INTO records SELECT 1, record, article_id, text_hash FROM articles;
INSERT INTO records (file_id, record, reason, raw) VALUES (1, 4, 'broken', 'x');
INSERT INTO sentences SELECT article_id, 0, 0, length(text), text FROM articles;
INSERT INTO predictions SELECT article_id, 0, 'old-1', true, 0.9, 'group_clash' FROM articles;
INSERT INTO loaded_predictions VALUES ('a', 0, 'old-1'), ('c', 0, 'old-1');
INSERT INTO backlog VALUES ('b', 'load', 10);
"""


def test_a_database_of_the_first_release_opens_whole(database_url, tmp_path):
    shutil.copy(next((settings.shipped("sql") / "migrations").glob("0001_*")), tmp_path)
    with closing(psycopg2.connect(database_url)) as connection:
        migrations._apply(connection, tmp_path)
        query(Database({}, connection, Settings.from_environment()), RELEASE_1_ROWS)

    # New columns must not make an old query's names ambiguous.
    events = """SELECT article_id, left(model, 3)
                FROM event_sentences JOIN articles USING (article_id)
                WHERE duplicate_of IS NULL ORDER BY 1"""
    with open_database(Settings.from_environment()) as database:
        assert query(database, events) == [("a", "old"), ("c", "old")]
        assert query(database, "SELECT * FROM rejected_records") == [("/a.csv", 4, "broken", "x")]
        assert run_pipeline(database, [], ReadOptions(), "default")[1].error is None
        assert query(database, events) == [("a", "old"), ("b", "old"), ("c", "old")]
        assert query(database, "SELECT DISTINCT classified_by FROM articles") == [("old-1",)]

        run_pipeline(database, [], ReadOptions(), "default", job=Job("backfill", None, "all"))
        assert query(database, events) == [("a", "min"), ("b", "min")]
        unclassified = "SELECT language FROM articles WHERE is_event_article IS NULL"
        assert query(database, unclassified) == [("de",)]


def test_a_database_without_a_registry_gets_one_and_keeps_its_model(database_url, home, tmp_path):
    for migration in (settings.shipped("sql") / "migrations").glob("000[123]_*"):
        shutil.copy(migration, tmp_path)
    with closing(psycopg2.connect(database_url)) as connection:
        migrations._apply(connection, tmp_path)
        query(Database({}, connection, Settings.from_environment()), RELEASE_1_ROWS)
    # That release's format, and its place for trained models.
    folder = home / "models/ours"
    manifest, tokeniser, weights = saved.read_parts(SHIPPED)
    recipe = {"encoder": "sentence-transformers/all-MiniLM-L6-v2", "tuned_layers": None}
    fields = {"name": "ours", "max_tokens": 128, "threshold": 0.5, "predicts_kind": True}
    saved.save(
        folder, tokeniser, weights, encoder=manifest.encoder, training={"recipe": recipe}, **fields
    )

    with open_database(Settings.from_environment()) as database:
        assert query(database, "SELECT model FROM event_sentences") == [("old-1",)] * 2
        assert locate_model(None, database) == SHIPPED
        assert locate_model("ours", database) == folder
        promote(database, "ours")
        shutil.rmtree(folder)
        (answer,) = Classifier.load(locate_model(None, database)).predict([STRIKE])
        assert answer.kind == "industrial_action"
        assert query(database, "SELECT name, state FROM model_states") == [("ours", "current")]


RELEASE_3_ROWS = f"""
INSERT INTO articles (article_id, text, is_event_article, classified_by, event_score, file, record,
                      text_hash, version_rank)
VALUES ('a', '{STRIKE}', true, 'old-1', 0.9, '/a.csv', 1, 'a', '1');
INSERT INTO sentences SELECT article_id, 0, 0, length(text), text FROM articles;
INSERT INTO predictions VALUES ('a', 0, 'old-1', true, 0.9, 'group_clash');
INSERT INTO loaded_predictions VALUES ('a', 0, 'old-1');
INSERT INTO events (event_id, kind, organisations, participants, confidence)
VALUES ('pw-1', 'group_clash', '{{}}', '{{}}', 0.8);
INSERT INTO event_reports (article_id, positions, words, event_id, kind, organisations,
                           participants, confidence, is_reprint)
VALUES ('a', '{{0}}', '{{nurs,pay}}', 'pw-1', 'group_clash', '{{}}', '{{}}', 0.8, false);
INSERT INTO issued_event_ids (cited_id, report_id) VALUES ('pw-1', 1);
"""


def test_events_from_before_corrections_keep_their_rows_and_can_be_checked(database_url, tmp_path):
    for migration in (settings.shipped("sql") / "migrations").glob("000[1-8]_*"):
        shutil.copy(migration, tmp_path)
    views = ("events", "event_details", "event_sentences", "all_event_sentences", "event_ids")
    with closing(psycopg2.connect(database_url)) as connection:
        migrations._apply(connection, tmp_path)
        query(Database({}, connection, Settings.from_environment()), RELEASE_3_ROWS)
        before = {
            view: query(Database({}, connection, Settings.from_environment()), f"TABLE {view}")
            for view in views
        }

    with open_database(Settings.from_environment()) as database:
        for view, (row,) in before.items():
            assert [now[: len(row)] for now in query(database, f"TABLE {view}")] == [row]
        with database.transaction() as cursor:
            correcting.confirm(cursor, "pw-1", correcting.current(cursor, "pw-1").version, "coder1")
        assert query(database, "SELECT event_id, is_checked FROM event_details") == [("pw-1", True)]


def test_a_newer_database_is_refused(database):
    query(database, f"INSERT INTO {APPLIED_TABLE} VALUES ('x', '9999_future', now())")
    with pytest.raises(ProtestwireError, match="newer"), open_database(Settings.from_environment()):
        pass


def test_every_column_has_a_comment(database):
    uncommented = """
        SELECT table_name, column_name FROM information_schema.columns
        WHERE table_schema = 'public' AND table_name !~ '^_|yoyo'
          AND col_description(to_regclass(table_name), ordinal_position) IS NULL"""
    assert query(database, uncommented) == []


@pytest.mark.parametrize(
    ("search", "index"),
    [
        ("articles WHERE published_on > '2020-01-01'", "articles_published_on_idx"),
        ("articles WHERE source = 'x'", "articles_source_published_on_idx"),
        ("sentences WHERE to_tsvector('english', text) @@ 'strike'", "sentences_search_idx"),
    ],
)
def test_searches_have_an_index(database, search, index):
    query(database, "SET enable_seqscan = off")
    assert index in str(query(database, f"EXPLAIN SELECT * FROM {search}"))
