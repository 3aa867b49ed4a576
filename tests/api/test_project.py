import ast
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pandas as pd
import pytest

import protestwire as pw
from protestwire.api.wording import in_python_terms
from protestwire.settings import PACKAGE
from protestwire.store.views.counts import GROUPINGS
from tests.exports.samples import IN_ORDER, ROWS
from tests.support import MARCH, STRIKE, WEATHER, query, server_of, story, wait_until, write_lines

UNCLOSED = """
import multiprocessing, os, signal, sys
import protestwire as pw

def state():
    return dict(os.environ), [signal.getsignal(number) for number in signal.valid_signals()]

before = state()
project = pw.open(sys.argv[1])
forked = multiprocessing.get_context("fork").Pool(1)
assert project.run(sys.argv[2]).events == len(project.events()) == 1
assert state() == before
"""


@pytest.fixture
def empty(database_url):
    with pw.open(database_url) as opened:
        yield opened


@pytest.fixture
def project(empty, database):
    query(database, ROWS)
    return empty


def cells(frame):
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in frame.to_numpy()]


def test_two_projects_keep_apart_and_a_home_beats_the_variable(empty, tmp_path):
    news = write_lines(tmp_path / "a.jsonl", story(1, f"{STRIKE} {WEATHER}"), "{broken")
    more = write_lines(tmp_path / "b.jsonl", story(2, MARCH))
    screened = "SELECT count(*) FILTER (WHERE is_screened_out) FROM predictions"
    with pw.open(tmp_path / "study") as own:
        summary = own.run(news, screen=False, source="Herald")
        assert empty.run([str(news), more]).events == 2
        assert (summary.added, summary.rejected, summary.events) == (1, 1, 1)
        assert "1 rejected, first record 2" in repr(summary)
        assert own.events().sources.tolist() == [["Herald"]]
        assert [cells(one.sql(screened)) for one in (own, empty)] == [[(0,)], [(1,)]]
        with pw.open() as usual:
            assert len(usual.events()) == 2
    assert not server_of(tmp_path / "study")
    with pytest.raises(pw.ProtestwireError, match="closed"):
        own.events()


@pytest.mark.slow
def test_a_script_is_left_alone_and_need_not_close(tmp_path):
    news = write_lines(tmp_path / "a.jsonl", story(1, STRIKE))
    command = [sys.executable, "-c", UNCLOSED, tmp_path / "study", news]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert not server_of(tmp_path / "study")


def test_an_unreadable_file_raises_in_pythons_terms_and_the_rest_is_kept(empty, tmp_path):
    write_lines(tmp_path / "in/a.jsonl", story(1, WEATHER))
    write_lines(tmp_path / "in/b.jsonl", story(2, WEATHER, date="03/04/2021"))
    with pytest.raises(pw.ProtestwireError, match=r'b\.jsonl.*`date_order="dmy"`'):
        empty.run(tmp_path / "in")
    summary = empty.run(tmp_path / "in", date_order="dmy")
    assert summary.articles == 2


@pytest.mark.parametrize("layout", ["events", "mentions", "spans", "acled"])
def test_types_are_the_same_with_no_rows(project, layout):
    full, none = (project.events(layout=layout, country=name) for name in (None, "Peru"))
    assert len(full) and none.empty
    assert full.dtypes.to_dict() == none.dtypes.to_dict()
    assert ("warnings" in full.attrs) == (layout == "acled")


def test_events_have_their_types(project):
    events = project.events().set_index("event_id")
    assert events.index.tolist() == IN_ORDER
    types = events.dtypes[["event_date", "size_low", "latitude", "is_checked", "country_code"]]
    assert list(map(str, types)) == ["datetime64[s]", "Int64", "Float64", "boolean", "str"]
    assert events.country_code["pw-quay"] == "NA" and pd.isna(events.country_code["pw-nowhere"])
    assert events.organisations["pw-pune"] == ["Ward Union", "Care Front"]
    types = events.dtypes[["last_date", "killed", "is_violent", "district"]]
    assert list(map(str, types)) == ["datetime64[s]", "Int64", "boolean", "str"]
    assert events.forms["pw-pune"] == ["occupation", "riot"] and events.forms["pw-quay"] == []
    spans = project.events(layout="spans")[["role", "text"]]
    assert cells(spans) == [("size", "About 300"), ("who", "nurses")]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"country": "NA"}, "quay"),
        ({"country": ["India", "NA"], "kind": ("group_clash", "industrial_action")}, "early quay"),
        ({"from_": date(2021, 3, 2), "to": "2021-03-07"}, "month nowhere"),
        ({"from": pd.Timestamp("2021-03-08 12:00")}, "month quay"),
        ({"min_confidence": 0.85, "source": "courier", "checked": False}, "pune"),
        ({"form": ["riot", "march"], "issue": "labour", "violent": True, "min_killed": 2}, "pune"),
        ({"met_force": True, "min_killed": 3}, ""),
        ({"country": "NA", "min_injured": 0}, "quay"),
    ],
)
def test_filters(project, filters, expected):
    assert project.events(**filters).event_id.tolist() == [f"pw-{n}" for n in expected.split()]
    assert cells(project.counts(**filters)) == [(len(expected.split()),)]


def test_every_event_is_counted_once_and_in_no_period_that_is_unsure(project):
    for name in GROUPINGS.keys() - {"form"}:
        assert project.counts(by=name).events.sum() == len(IN_ORDER)
    day = pd.Timestamp
    assert cells(project.counts(by=["country", "month"])) == [
        ("IN", "India", day("2021-02-01"), 1),
        ("IN", "India", day("2021-03-01"), 2),
        ("IN", "India", None, 1),
        ("NA", "Namibia", day("2021-03-01"), 1),
        (None, None, day("2021-03-01"), 1),
        (None, None, None, 1),
    ]
    unsure = {unit: cells(project.counts(unit))[-1] for unit in ("day", "week", "year")}
    assert unsure == {"day": (None, 4), "week": (None, 3), "year": (None, 1)}
    project.sql("UPDATE events SET event_date = '2021-03-29' WHERE country_code = 'NA'", write=True)
    assert cells(project.counts("month", country="NA")) == [(None, 1)]


def test_sql_keeps_types_and_parameters(empty):
    columns = """date '0800-12-25', 2::int8, 1.5, true, 'NA', ARRAY[1, 2], localtimestamp,
                 timestamptz '2021-01-01 05:30+05:30', interval '1 day', 1"""
    full = empty.sql(f"SELECT {columns}")
    assert full.iloc[0, :6].tolist() == [pd.Timestamp("0800-12-25"), 2, 1.5, True, "NA", [1, 2]]
    assert full.iloc[0, 7] == pd.Timestamp("2021-01-01", tz="UTC")
    nulls = f"SELECT one.* FROM (SELECT) AS _ LEFT JOIN (SELECT {columns}) AS one ON false"
    for other in (nulls, f"SELECT {columns} LIMIT 0"):
        assert empty.sql(other).dtypes.tolist() == full.dtypes.tolist()
    assert list(map(str, full.dtypes[:4])) == ["datetime64[s]", "Int64", "Float64", "boolean"]
    assert cells(empty.sql("SELECT %(text)s", {"text": "'; 5%"})) == [("'; 5%",)]
    assert cells(empty.sql("SELECT '5%'")) == [("5%",)]


def test_ctrl_c_stops_a_query_and_leaves_the_project_usable(empty, database):
    sleeping = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query ~ '86400'"

    def interrupt():
        wait_until(lambda: len(empty.sql(sleeping.replace("SELECT", "SELECT 1"))))
        os.kill(os.getpid(), signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyboardInterrupt):
        pool.submit(interrupt)
        empty.sql("SELECT pg_sleep(86400)")
    signal.signal(signal.SIGINT, usual)
    assert not query(database, sleeping) and empty.events().empty


def test_export(project, tmp_path):
    assert project.export(tmp_path / "a.parquet", country="IN").rows == 4
    with pytest.raises(pw.ProtestwireError, match="Add `force=True`"):
        project.export(tmp_path / "a.parquet")
    written = project.export(tmp_path / "a.parquet", layout="acled", force=True)
    assert len(pd.read_parquet(written.path)) == written.rows == 5
    assert "leaves out 2 events" in written.warnings[0]


def test_mistakes_are_named(empty, tmp_path):
    for call, message in [
        (lambda: empty.events(countries="IN"), "no filter.*from_"),
        (lambda: empty.events(country=[]), "is empty"),
        (lambda: empty.events(source=["a", "b"]), "one value"),
        (lambda: empty.events(to=pd.NaT), "not a day"),
        (lambda: empty.events(min_killed=-1), "whole number"),
        (lambda: empty.events(layout="wide"), "no layout"),
        (lambda: empty.counts(by="1; DROP TABLE events"), "no grouping"),
        (lambda: empty.sql("DELETE FROM events"), "Add `write=True`"),
        (lambda: empty.sql("SELECT %s, %s", [1]), "do not fit"),
        (lambda: empty.sql("SELEKT"), "syntax error"),
        (lambda: empty.export(tmp_path / "a.txt"), "give `format`"),
        (lambda: empty.run([]), "no path"),
        (lambda: empty.run(tmp_path, body="x"), "no reading option"),
        (lambda: empty.run(tmp_path, encoding="rot13"), "not a text encoding"),
        (lambda: pw.open(""), "not a path"),
        (lambda: pw.open("mysql://a:secret@b/c"), "^(?!.*secret).*not valid"),
    ]:
        with pytest.raises(pw.ProtestwireError, match=message):
            call()


def test_every_flag_in_a_message_that_python_can_meet_is_respelt():
    paths = [PACKAGE / "workflows/exporting.py", *PACKAGE.glob("store/views/*.py")]
    for folder in ("readers", "exports", "stages", "coding"):
        paths += (PACKAGE / folder).rglob("*.py")
    texts = {
        node.value
        for path in paths
        for parent in ast.walk(ast.parse(path.read_text()))
        if not isinstance(parent, ast.Expr)
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    flagged = [text for text in texts if re.search(r"(^| )--[a-z]", text)]
    assert len(flagged) > 8
    assert [text for text in flagged if "--" in in_python_terms(text)] == []
    assert in_python_terms("a--force.csv --mine: check --id-column") == (
        "a--force.csv --mine: check `id_column`"
    )
