"""A large file gives the same tables, whoever reads which part of it and whoever dies."""

import csv
import io
import json
import subprocess
import sys

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from protestwire.readers.files import blocks
from protestwire.stages.sharing import helpers, reading
from protestwire.text.sentences import LONGEST_SENTENCE, MOST_PIECES
from protestwire.workflows import pipeline, scheduled
from tests.faults.test_faults import WIRE, as_gzip, as_gzipped_warc, empty, stories, tables
from tests.faults.traps import on_insert
from tests.support import STRIKE, ingest, is_alive, query, story, wait_until, write_lines

RECORDS = [one | {"date": f"0{n}/04/2021"} for n, one in enumerate(stories(), 1)]
RECORDS += [story(8, "", date=""), story(0, f"{STRIKE}\tSão\\Paulo", date="13/04/2021")]
STAGED = "SELECT count(records) FROM shared_blocks"


def as_csv(records):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode()


def as_parquet(records):
    pq.write_table(pa.Table.from_pylist(records), content := io.BytesIO())
    return content.getvalue()


def as_lines(records):
    return "".join(f"{json.dumps(one)}\n" for one in records).encode()


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "RECORDS_PER_BLOCK", 2)
    monkeypatch.setattr(reading, "BLOCKS_OF_PATIENCE", 1)


def test_a_file_that_tasks_share_is_stored_as_if_one_had_read_it(
    database, tmp_path, small_blocks, monkeypatch
):
    files = {
        "a.jsonl": as_lines(RECORDS) + b"{broken \xff\x00\n",
        "b.csv": as_csv(RECORDS),
        "c.parquet": as_parquet(RECORDS),
        "d.warc.gz": as_gzipped_warc(RECORDS[:8]),
        "cut short.jsonl.gz": as_gzip(RECORDS[::-1])[:-30],
        "either order.jsonl": as_lines(RECORDS[:8]),
        "mostly rejected.jsonl": as_lines([story(20), *[story(21, "")] * 8]),
    }
    (folder := tmp_path / "in").mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    outcomes = "SELECT file, outcome, error, records, added, rejected FROM run_files ORDER BY 1"
    assert len(ingest(database, folder).unreadable) == 3
    alone = [*tables(database)[:-1], query(database, outcomes)]
    empty(database)
    query(database, "TRUNCATE runs CASCADE")

    monkeypatch.setattr(reading, "BYTES_PER_HELPER", 1)
    leader, *helping = scheduled.begin(database.settings, "shared", {"paths": [str(folder)]})
    for task in helping:
        scheduled.ingest(database.settings, "shared", task)
    assert query(database, "SELECT count(DISTINCT position) FROM shared_blocks") == [(len(files),)]
    # One block's helper has died, and no helper has come to another.
    query(database, "UPDATE shared_blocks SET records = NULL WHERE block = 1")
    query(database, "DELETE FROM shared_blocks WHERE block = 2")
    taken, from_text = [], reading._from_text
    monkeypatch.setattr(reading, "_from_text", lambda text: taken.append(1) or from_text(text))
    for task in (leader, helping[0]):
        scheduled.ingest(database.settings, "shared", task)
    assert len(taken) >= len(files)
    assert [*tables(database)[:-1], query(database, outcomes)] == alone
    assert query(database, "SELECT pg_relation_size('shared_blocks')") == [(0,)]


def test_blocks_of_other_bytes_are_not_taken(database, tmp_path, small_blocks, monkeypatch):
    monkeypatch.setattr(reading, "BYTES_PER_HELPER", 1)
    path = write_lines(tmp_path / "a.jsonl", story(1, "Before."))
    leader, helper = scheduled.begin(database.settings, "shared", {"paths": [str(path)]})
    scheduled.ingest(database.settings, "shared", helper)
    write_lines(path, story(1, "Latest."))
    scheduled.ingest(database.settings, "shared", leader)
    assert query(database, "SELECT text FROM articles") == [("Latest.",)]


def test_a_run_with_helper_processes_equals_one_without(
    database, run, tmp_path, monkeypatch, caplog
):
    dump = "word " * (MOST_PIECES * LONGEST_SENTENCE // 5 + 9)
    news = write_lines(tmp_path / "a.jsonl", story(1, WIRE), story(2, WIRE), story(3, dump))
    run(news)
    alone = tables(database)
    empty(database)
    caplog.clear()

    monkeypatch.setattr(helpers, "cores", lambda: 2)
    monkeypatch.setattr(pipeline, "FEWEST_SHARDS_TO_SHARE", 1)
    note = "INSERT INTO writers VALUES (pg_backend_pid())"
    query(database, "CREATE TABLE writers (pid int)")
    on_insert(database, "sentences", note)
    assert run(news).error is None
    assert tables(database) == alone
    assert query(database, "SELECT bool_or(pid = pg_backend_pid()) FROM writers") == [(False,)]
    assert caplog.text.count("without a sentence's end") == 1


def test_a_helper_ends_with_its_killed_parent_and_blames_no_article(database, tmp_path):
    ingest(database, write_lines(tmp_path / "a.jsonl", story(1, STRIKE)))
    on_insert(database, "sentences", "PERFORM pg_sleep(600)")
    parent = """if True:
        from protestwire.settings import Settings
        from protestwire.stages.sharing.helpers import helper
        from protestwire.stages.split import split_all
        from protestwire.store.database import open_database
        from protestwire.store.runs.backlog import Shard
        with open_database(Settings.from_environment()) as database:
            with helper(database, split_all, None, [Shard("", "z", 1)]) as splitting:
                splitting.wait_for(1)"""
    with subprocess.Popen([sys.executable, "-c", parent]) as process:
        try:
            sleeping = """SELECT 1 FROM pg_stat_activity
                          WHERE datname = current_database() AND wait_event = 'PgSleep'"""
            wait_until(lambda: query(database, sleeping))
            (child,) = psutil.Process(process.pid).children()
        finally:
            process.kill()
    wait_until(lambda: not is_alive(child))
    assert query(database, "SELECT stage, attempts FROM backlog") == [("split", 0)]
