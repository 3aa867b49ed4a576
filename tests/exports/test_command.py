import csv
import io
import json
import os
from pathlib import Path

import pandas as pd
import pytest

from protestwire.errors import ProtestwireError
from protestwire.exports.drafts import drafted
from protestwire.schema.filters import Filters
from protestwire.store.views import exports
from protestwire.store.views.export_layouts import EVENTS
from tests.exports.samples import IN_ORDER, invoke
from tests.support import query


def read_geojson(name):
    return pd.DataFrame(f["properties"] for f in json.loads(Path(name).read_bytes())["features"])


READERS = {
    "csv": pd.read_csv,
    "parquet": pd.read_parquet,
    "xlsx": pd.read_excel,
    "dta": pd.read_stata,
    "geojson": read_geojson,
}


def ids(*options):
    printed = invoke("export", "-", *options).stdout
    return [row[0] for row in csv.reader(io.StringIO(printed))][1:]


def test_every_layout_goes_to_every_format_even_with_no_rows(filled):
    for suffix, read in READERS.items():
        for layout, size in {"events": 7, "mentions": 10, "spans": 2, "acled": 5}.items():
            name = f"{layout}.{suffix.upper()}"
            assert f"Wrote {size} " in invoke("export", name, "--layout", layout).stderr
            assert len(read(name)) == size
        events = read(f"events.{suffix.upper()}").set_index("event_id")
        assert events.index.tolist() == IN_ORDER
        pune = events.loc["pw-pune"]
        assert (pune.killed, pune.is_violent, str(pune.last_date)[:10]) == (2, 1, "2021-03-02")
        assert "riot" in pune.forms and pd.isna(events.killed["pw-quay"])
        said = invoke(
            "export", "none", "--format", suffix, "--from", "2030-01-01", "--force"
        ).stderr
        assert said.endswith("Wrote 0 events to none. None passes the filters.\n")
        assert read("none").empty


def test_filters(filled):
    assert ids("--from", "2021-03-07", "--to", "2021-03-08") == [
        "pw-month",
        "pw-nowhere",
        "pw-quay",
    ]
    assert ids("--country", "na") == ids("--country", "NAMIBIA") == ["pw-quay"]
    assert ids("--country", "india, NA") == ids("--country", "IN", "--country", "nam")
    assert ids("--country", "Korea, Republic of") == []
    assert ids("--kind", "Group clash,industrial_action") == ["pw-early", "pw-quay"]
    assert ids("--min-confidence", "0.8") == ["pw-pune", "pw-nowhere"]
    assert ids("--min-confidence", "0") == IN_ORDER
    assert ids("--min-killed", "2", "--met-force") == ["pw-pune"]
    assert "--min-killed" in invoke("export", "-", "--min-killed", "1.5", expect=2).stderr
    narrow = ["--country", "IN", "--kind", "demonstration", "--from", "2021-01-01"]
    assert ids(*narrow, "--layout", "mentions") == ["pw-pune"] * 4
    assert ids(*narrow, "--layout", "acled") == ["pw-pune"]


def test_what_may_be_missing_is_said(filled):
    assert "leaves out 2 events" in invoke("export", "-", "--layout", "acled").stderr
    query(filled, "DELETE FROM articles WHERE article_id = 'g'")
    query(filled, "INSERT INTO backlog VALUES ('e', 'split', 5)")
    result = invoke("export", "-")
    for backlog in exports.BACKLOGS:
        assert f"1 article in {backlog}" in result.stderr
    assert len(result.stdout.splitlines()) == 8


def test_a_file_is_replaced_only_by_force(filled):
    Path("kept.csv").write_text("mine")
    Path("kept.csv").chmod(0o600)
    Path("link.csv").symlink_to("kept.csv")
    with pytest.raises(ProtestwireError, match="--force"):
        invoke("export", "link.csv")
    assert Path("kept.csv").read_text() == "mine"
    invoke("export", "link.csv", "--force")
    assert Path("kept.csv").read_text() == invoke("export", "-").stdout
    assert Path("kept.csv").stat().st_mode & 0o777 == 0o600
    assert sorted(path.name for path in Path().iterdir()) == ["kept.csv", "link.csv"]


def test_an_interrupted_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "old.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), drafted(path, lambda _: None) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [found.read_text() for found in tmp_path.iterdir()] == ["old"]


def test_a_run_meanwhile_changes_nothing(filled):
    with exports.snapshot(filled) as cursor, filled.for_another_thread() as other:
        table = exports.table(cursor, EVENTS, Filters())
        query(other, "DELETE FROM events")
        assert [row[0] for row in table.rows] == IN_ORDER


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt", "give --format"),
        ("a.csv --format stata", "named as csv"),
        ("- --format xlsx", "standard output"),
        ("missing/a.csv", "does not exist"),
        (". --format csv", "is a folder"),
        ("pipe.csv --force", "not an ordinary file"),
        ("a.csv --from 2021-02-01 --to 2021-01-01", "after"),
        ("a.csv --min-confidence nan", "0 to 1"),
        ("- --release", "folder"),
        ("out --release --layout acled", "no --layout"),
    ],
)
def test_bad_requests_are_refused_before_any_work(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkfifo("pipe.csv")
    with pytest.raises(ProtestwireError, match=message):
        invoke("export", *arguments.split())
    assert [path.name for path in tmp_path.iterdir()] == ["pipe.csv"]


@pytest.mark.parametrize("option", ["--country", "--kind", "--format", "--from"])
def test_an_unknown_value_is_named(option):
    assert "atlantis" in invoke("export", "-", option, "atlantis", expect=2).stderr
