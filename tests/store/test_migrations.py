import subprocess

import pytest

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.store.database import open_database
from protestwire.store.migrations import APPLIED_TABLE
from tests.support import PROTESTWIRE, query


def test_processes_that_start_at_once_migrate_once(database_url):
    command = [*PROTESTWIRE, "sql", "--csv", f"SELECT count(*) FROM {APPLIED_TABLE}"]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(4)]
    known = len(list((settings.shipped("sql") / "migrations").glob("*.sql")))
    assert [process.communicate()[0] for process in processes] == [f"count\n{known}\n"] * 4


def test_a_failed_migration_leaves_nothing(database):
    query(database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public; CREATE TABLE sentences ()")
    with pytest.raises(ProtestwireError, match="already exists"), open_database():
        pass
    assert query(database, "SELECT to_regclass('articles')") == [(None,)]
    query(database, "DROP TABLE sentences")
    with open_database() as reopened:
        assert query(reopened, "SELECT * FROM event_sentences") == []


def test_a_newer_database_is_refused(database):
    query(database, f"INSERT INTO {APPLIED_TABLE} VALUES ('x', '9999_future', now())")
    with pytest.raises(ProtestwireError, match="newer"), open_database():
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
