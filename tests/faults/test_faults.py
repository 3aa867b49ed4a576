"""After each fault and a rerun, the tables equal those of a clean run."""

import gzip
import io
import json
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from protestwire.errors import TransientError
from protestwire.readers.base import ReadOptions
from protestwire.settings import Settings
from protestwire.stages.reprints import mark_reprints
from protestwire.store.database import open_database
from protestwire.store.runs.backlog import MOST_ATTEMPTS
from protestwire.workflows.pipeline import run_pipeline
from tests.faults.traps import mend, on_insert, trap
from tests.forked import started
from tests.support import (
    GERMAN,
    MARCH,
    STRIKE,
    WEATHER,
    ingest,
    is_alive,
    protestwire,
    query,
    server_of,
    story,
    wait_until,
    write_lines,
)

pytestmark = pytest.mark.slow

POISON = "Dockers blocked the harbour on Friday."
IS_POISON = "NEW.article_id = '{}'"
WIRE = f"{MARCH} They carried banners against the new water charges. Police made no arrests."
TABLES = [
    "articles",
    "sentences",
    "(SELECT article_id, position, model, is_event, kind FROM predictions)",
    "(SELECT article_id, position, kind FROM event_sentences)",
    "rejected_records",
    "(SELECT file, record, article_id, reason FROM records JOIN files USING (file_id))",
    "all_events",
    "all_event_mentions",
    "event_spans",
    "event_backlog",
    "backlog",
]
WRITTEN_BY = {
    "ingest": "records",
    "reprints": "reprint_keys",
    "split": "sentences",
    "classify": "predictions",
    "load": "loaded_predictions",
    "extract": "event_reports",
    "merge": "events",
}


def tables(database):
    return [query(database, f"SELECT t::text FROM {table} AS t ORDER BY 1") for table in TABLES]


def empty(database):
    query(database, "TRUNCATE files, articles, unreadable_files CASCADE")
    query(database, "TRUNCATE all_events, event_reports, event_backlog CASCADE")
    mark_reprints(database)


def clean_run(database, path):
    """What a run without a fault leaves. The database is emptied afterwards."""
    assert run_pipeline(database, [path], ReadOptions(), "default")[1].error is None
    assert query(database, "SELECT count(duplicate_of) FROM articles") == [(1,)]
    clean = tables(database)
    empty(database)
    return clean


@pytest.fixture
def news(tmp_path):
    write_lines(tmp_path / "in/a.jsonl", story(1, f"{STRIKE} {WEATHER}"), "{broken", story(2, WIRE))
    write_lines(tmp_path / "in/b.jsonl", story(3, POISON), story(4, GERMAN), story(5, WIRE))
    return tmp_path / "in"


def poison_id(database, news):
    ingest(database, news)
    return query(database, f"SELECT article_id FROM articles WHERE text = '{POISON}'")[0][0]


@pytest.mark.parametrize("table", WRITTEN_BY.values(), ids=WRITTEN_BY)
def test_sigkill_in_each_stage(database, run, news, table):
    clean = clean_run(database, news)
    with trap(database, table) as sprung, started("run", news):
        sprung()
    assert query(database, f"SELECT count(*) FROM {table}") == [(0,)]
    assert run(news).error is None
    assert tables(database) == clean


def test_postgresql_restarted_in_mid_run(home, news):
    with open_database(Settings.from_environment()) as database:
        clean = clean_run(database, news)
        on_insert(database, "sentences", "PERFORM pg_sleep(600)")
        with started("run", news) as ended:
            sleeping = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
            wait_until(lambda: query(database, sleeping))
            server = server_of(home)
            # An immediate shutdown: the next start has to recover from the log.
            server.send_signal(signal.SIGQUIT)
            result = ended()
        assert result.returncode == 1
        assert "The database failed" in result.stderr.splitlines()[-1]
        assert "Traceback" not in result.stderr
        wait_until(lambda: not is_alive(server))
    with open_database(Settings.from_environment()) as database:
        mend(database)
        assert run_pipeline(database, [news], ReadOptions(), "default")[1].error is None
        assert tables(database) == clean


@pytest.mark.parametrize("table", ["records", "sentences"])
def test_two_runs_over_the_same_files_at_once(database, news, table):
    clean = clean_run(database, news)

    def run_apart():
        with open_database(Settings.from_environment()) as own:
            return run_pipeline(own, [news], ReadOptions(), "default")[1]

    blocked = """SELECT count(*) = 2 FROM pg_stat_activity
                 WHERE datname = current_database() AND wait_event_type = 'Lock'"""
    with ThreadPoolExecutor(2) as pool, trap(database, table):
        both = [pool.submit(run_apart) for _ in range(2)]
        wait_until(lambda: query(database, blocked)[0][0])
    summaries = [one.result() for one in both]
    assert [summary.error for summary in summaries] == [None, None]
    assert sum(summary.counts.added for summary in summaries) == 5
    assert tables(database) == clean


def as_csv(records):
    # The id comes last, so that a cut can turn one into another.
    rows = (f'"{record["text"]}",{number}00\n' for number, record in enumerate(records, 1))
    return ("text,id\n" + "".join(rows)).encode()


def as_gzip(records):
    return gzip.compress("".join(json.dumps(one) + "\n" for one in records).encode(), mtime=0)


def as_warc(records, *, gzipped=False):
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=gzipped)
    for record in records:
        page = f"<html><body><article><p>{record['text']}</p></article></body></html>".encode()
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
        fixed = {"WARC-Record-ID": "<urn:x>", "WARC-Date": "2021-01-01T00:00:00Z"}
        capture = {"payload": io.BytesIO(page), "http_headers": headers, "warc_headers_dict": fixed}
        writer.write_record(writer.create_warc_record(record["url"], "response", **capture))
    return buffer.getvalue()


def as_gzipped_warc(records):
    return as_warc(records, gzipped=True)


def stories():
    words = f"{STRIKE} {MARCH} {WEATHER}".split()
    return [story(n, " ".join(random.Random(n).choices(words, k=60))) for n in range(8)]


@pytest.mark.parametrize("encode", [as_csv, as_gzip, as_warc, as_gzipped_warc])
@settings(max_examples=8)
@given(shares=st.lists(st.floats(0, 1), min_size=1, max_size=3))
def test_a_file_that_is_still_being_written(database, tmp_path, encode, shares):
    path, content = tmp_path / "news", encode(stories())
    results = []
    for steps in ([1], [*sorted(shares), 1]):
        empty(database)
        for share in steps:
            path.write_bytes(content[: int(share * len(content))])
            ingest(database, path)
        results.append(tables(database)[:-1])
    assert len(results[0][0]) == 8
    assert results[0] == results[1]


def test_a_cut_that_leaves_a_plausible_record_leaves_no_article(database, tmp_path):
    for content in (as_csv(stories())[:-2], as_csv(stories())):
        (tmp_path / "a.csv").write_bytes(content)
        ingest(database, tmp_path / "a.csv")
    assert query(database, "SELECT min(length(source_article_id)), count(*) FROM articles") == [
        (3, 8)
    ]


@pytest.mark.parametrize("encode", [as_gzip, as_warc, as_gzipped_warc])
def test_a_truncated_file_loads_its_whole_records_and_fails_every_run(database, tmp_path, encode):
    path, content = tmp_path / "news", encode(stories())
    path.write_bytes(content[: -len(content) // 12])
    for _ in range(2):
        ((file, reason),) = ingest(database, path).unreadable
        assert (file, "cut short" in reason) == (str(path), True)
    loaded = [text for (text,) in query(database, "SELECT text FROM articles ORDER BY record")]
    assert len(loaded) > 4
    assert loaded == [record["text"] for record in stories()[: len(loaded)]]
    assert f"first {len(loaded)} records" in reason
    assert "cut short" in query(database, "SELECT warning FROM files")[0][0]


@pytest.mark.parametrize("stage", ["split", "classify", "load"])
def test_one_article_that_crashes_a_stage(database, run, news, stage):
    clean = clean_run(database, news)
    poison = IS_POISON.format(poison_id(database, news))
    on_insert(database, WRITTEN_BY[stage], "RAISE 'boom'", poison)
    for _ in range(2):
        assert run(news).error is None
        assert query(database, "SELECT count(is_event_article) FROM articles") == [(3,)]
        assert query(
            database, "SELECT record, raw FROM rejected_records WHERE reason ~ 'boom'"
        ) == [(1, POISON)]
    mend(database)
    assert run(news).error is None
    assert tables(database) == clean


def test_after_a_kill_a_fault_in_every_article_still_fails_the_run(database, run, news):
    ingest(database, news)
    query(database, "UPDATE backlog SET attempts = 1")
    on_insert(database, "sentences", "RAISE 'boom'")
    for _ in range(MOST_ATTEMPTS + 1):
        with pytest.raises(TransientError, match="split fails on every article"):
            run(news)
    assert query(database, "SELECT count(error) FROM backlog") == [(0,)]


def test_one_article_that_kills_the_process(database, run, news):
    clean = clean_run(database, news)
    poison = IS_POISON.format(poison_id(database, news))
    for _ in range(MOST_ATTEMPTS):
        with trap(database, "sentences", poison) as sprung, started("run", news):
            sprung()
    for _ in range(2):
        assert run(news).error is None
        assert query(database, "SELECT raw FROM rejected_records WHERE reason ~ 'died'") == [
            (POISON,)
        ]
    assert query(database, "SELECT count(is_event_article) FROM articles") == [(3,)]
    protestwire("retry")
    assert tables(database) == clean
