import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest
import yaml

import protestwire as pw
from protestwire.errors import ProtestwireError
from protestwire.readers.files.url_secrets import publishable
from protestwire.store.releases import carried
from tests.exports.samples import FORMULA, HEADLINE, IN_ORDER, OTHER, SURE, invoke
from tests.support import query


def test_a_release_is_described_in_full_and_holds_no_article_text(filled):
    query(filled, "COMMENT ON COLUMN event_details.place IS 'From | the schema.'")
    invoke("export", "--release", "v1")
    contents = {path.name: path.read_text() for path in Path("v1").iterdir()}
    for text in (SURE, FORMULA, OTHER, HEADLINE, "About 300", "hospit"):
        assert text not in "".join(contents.values())

    manifest = json.loads(contents.pop("manifest.json"))
    assert manifest["models"] == [{"version": "tiny-1", "articles": 6}]
    assert [(manifest["article_threshold"],)] == query(
        filled, "SELECT threshold FROM article_threshold"
    )
    assert "CC BY 4.0" in manifest["credit"]
    assert {name: file["sha256"] for name, file in manifest["files"].items()} == {
        name: hashlib.sha256(text.encode()).hexdigest() for name, text in contents.items()
    }
    assert manifest["coders"] == [{"version": None, "articles": 5}]
    assert len(manifest["code"]["source_sha256"]) == 64
    citation = yaml.safe_load(contents.pop("CITATION.cff"))
    assert (citation["title"], citation["authors"]) == ("v1", [{"name": "The makers of v1"}])
    del contents["corrections.jsonl"]
    codebook = contents.pop("codebook.md")
    assert r"| `place` | text | From \| the schema. |" in codebook
    tables = {name: pd.read_csv(Path("v1", name)) for name in contents}
    for name, table in tables.items():
        assert len(table) == manifest["files"][name]["rows"]
        assert all(f"| `{column}` |" in codebook for column in table)

    assert tables["events.csv"].event_id.tolist() == IN_ORDER
    assert contents["panel.csv"] == invoke("panel", "-").stdout
    assert tables["articles.csv"].text_sha256.tolist() == 7 * [hashlib.sha256(b"Text.").hexdigest()]
    crosswalk = tables["crosswalk.csv"].query("event_id == 'pw-pune' and position == 1")
    assert crosswalk[["source_article_id", "start_offset"]].to_numpy().tolist() == [["own-a", 60]]
    former = tables["former_ids.csv"][["cited_id", "state", "event_id"]].fillna("")
    assert former.to_numpy().tolist() == [
        ["pw-gone", "withdrawn", ""],
        ["pw-merged", "merged", "pw-pune"],
    ]


def test_only_a_release_is_ever_replaced(filled):
    invoke("export", "--release", "v1", "--format", "dta")
    with pytest.raises(ProtestwireError, match="--force"):
        invoke("export", "--release", "v1")
    narrow = ["--country", "Namibia", "--to", "2021-12-31", "--min-confidence", "0.5"]
    invoke("export", "--release", "v1", "--force", "--format", "geojson", *narrow)
    manifest = json.loads(Path("v1/manifest.json").read_text())
    assert (manifest["filters"]["countries"], manifest["filters"]["last"]) == (["NA"], "2021-12-31")
    rows = {name: file["rows"] for name, file in manifest["files"].items() if "rows" in file}
    assert rows == {
        "events.geojson": 1,
        "crosswalk.csv": 1,
        "former_ids.csv": 0,
        "panel.csv": 10,
        "articles.csv": 7,
    }
    assert not Path("v1/events.dta").exists()

    Path("v1/paper.tex").write_text("mine")
    with pytest.raises(ProtestwireError, match=r"paper\.tex"):
        invoke("export", "--release", "v1", "--force")
    assert [path.name for path in Path().iterdir()] == ["v1"]


def test_no_release_while_articles_wait_or_models_are_mixed(filled):
    for change, undoing, command in (
        ("INSERT INTO reprint_backlog (article_id) VALUES ('a')", "", "protestwire retry"),
        ("INSERT INTO event_backlog (article_id) VALUES ('a')", "", "protestwire events rebuild"),
        (
            "INSERT INTO event_backlog (article_id, error) VALUES ('a', 'x')",
            "",
            "protestwire forget",
        ),
        (
            "UPDATE articles SET classified_by = 'tiny-2' WHERE article_id = 'd'",
            "UPDATE articles SET classified_by = 'tiny-1' WHERE article_id = 'd'",
            "1 by tiny-2.*protestwire reclassify",
        ),
        (
            "UPDATE event_reports SET coder = 'coder-2' WHERE article_id = 'd'",
            "UPDATE event_reports SET coder = NULL",
            "1 by coder-2.*protestwire events rebuild",
        ),
    ):
        query(filled, change + "; TRUNCATE event_backlog" * bool(undoing))
        with pytest.raises(ProtestwireError, match=command):
            invoke("export", "--release", "v1")
        query(filled, f"{undoing}; TRUNCATE reprint_backlog, event_backlog")
    assert not list(Path().iterdir())


def test_verify_finds_damage_and_says_what_differs(filled):
    cited = ["--title", "No: yes", "--author", "Doe, J.", "--author", "A Lab", "--version", "1.10"]
    invoke("release", "make", "v1", *cited, "--doi", "https://doi.org/10.1234/abc")
    citation = yaml.safe_load(Path("v1/CITATION.cff").read_text())
    assert citation["authors"] == [{"family-names": "Doe", "given-names": "J."}, {"name": "A Lab"}]
    assert [citation[key] for key in ("title", "version", "doi")] == [
        "No: yes",
        "1.10",
        "10.1234/abc",
    ]
    for name in ("dta", "xlsx", "parquet", "geojson"):
        invoke("release", "make", name, "--format", name)
        assert pw.verify_release("v1", name).differences == (
            "CITATION.cff: differs",
            "codebook.md: differs",
        )

    query(
        filled,
        """UPDATE events SET killed = 5 WHERE event_id = 'pw-pune';
           UPDATE event_reports SET event_id = 'pw-pune' WHERE event_id = 'pw-early';
           DELETE FROM events WHERE event_id = 'pw-early'""",
    )
    invoke("release", "make", "v2", "--min-confidence", "0.1")
    printed = invoke("release", "verify", "v1", "v2").stdout
    for line in (
        "v1 is whole: 9 files",
        "filters.min_confidence: from null to 0.1",
        "events: 1 row removed: pw-early (merged into pw-pune)",
        "events: killed changed in 1 row: pw-pune from 2 to 5",
        "panel: deaths changed in 1 row: IN 2021-03-01 from 2 to 5",
    ):
        assert line in printed

    events = Path("v2/events.csv")
    events.write_text(events.read_text().replace("Pune", "Puna"))
    Path("v2/panel.csv").unlink()
    with pytest.raises(
        ProtestwireError, match=r"events.csv has been changed.*panel.csv is missing"
    ):
        invoke("release", "verify", "v2")
    Path("v2/manifest.json").write_text("[]")
    with pytest.raises(ProtestwireError, match="damaged"):
        pw.verify_release("v2")


def test_every_column_of_peoples_work_is_carried(database):
    with database.transaction() as cursor:
        columns = {table.name: carried.columns(cursor, table) for table in carried.CARRIED}
    assert [(table, name) for table, own in columns.items() for name in own if not own[name]] == []


def test_an_address_keeps_only_what_names_the_article():
    for given, published in {
        "https://me:pw@a.example/x;jsessionid=1?p=7&token=t#:~:text=Nurses": "https://a.example/x?p=7",
        "ftp://me:p@ss@a.example/x?storyId=a1&sid=2": "ftp://a.example/x?storyId=a1",
        "a.example/@writer/x?key=k": "a.example/@writer/x",
    }.items():
        assert publishable(given) == published
