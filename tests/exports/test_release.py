import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest

from protestwire.errors import ProtestwireError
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
    codebook = contents.pop("codebook.md")
    assert r"| `place` | text | From \| the schema. |" in codebook
    tables = {name: pd.read_csv(Path("v1", name)) for name in contents}
    for name, table in tables.items():
        assert len(table) == manifest["files"][name]["rows"]
        assert all(f"| `{column}` |" in codebook for column in table)

    assert tables["events.csv"].event_id.tolist() == IN_ORDER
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
    rows = {name: file.get("rows") for name, file in manifest["files"].items()}
    assert rows == {
        "events.geojson": 1,
        "crosswalk.csv": 1,
        "former_ids.csv": 0,
        "codebook.md": None,
    }
    assert not Path("v1/events.dta").exists()

    Path("v1/paper.tex").write_text("mine")
    with pytest.raises(ProtestwireError, match=r"paper\.tex"):
        invoke("export", "--release", "v1", "--force")
    assert [path.name for path in Path().iterdir()] == ["v1"]
