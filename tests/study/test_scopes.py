import json
from pathlib import Path

import pytest

from protestwire.errors import ProtestwireError
from tests.exports.samples import IN_ORDER, invoke

PROTEST = "demonstration,industrial_action,group_clash"


def names(project, **filters):
    return " ".join(project.events(**filters).event_id.str.removeprefix("pw-"))


def test_a_scope_and_other_filters_intersect(filled, project):
    project.scopes.save("No militancy", kind=PROTEST, country=["India", "NA"], from_="2021-01-01")
    project.scopes.save("told", source="Herald", text="nurses", form="riot")
    for filters, expected in [
        ({}, "early pune quay"),
        ({"country": "IN,KE"}, "early pune"),
        ({"country": "KE"}, ""),
        ({"kind": "armed_militancy"}, ""),
        ({"from_": "1800-01-01"}, "early pune quay"),
        ({"from_": "2021-03-02"}, "quay"),
    ]:
        assert names(project, scope="no-militancy", **filters) == expected
        counted = project.counts(scope="no-militancy", **filters)
        assert counted.events.tolist() == [len(expected.split())]
    assert names(project, scope="told", source="courier", form="occupation") == "pune"
    assert names(project, scope="told", text="dockers") == ""
    assert names(project, scope="told", form="strike") == ""


def test_whatever_applies_is_said_and_goes_with_the_data(filled, project):
    assert not project.events().attrs
    invoke("scopes", "save", "india", "--country", "India", "--not-violent")
    invoke("scopes", "save", "india", "--country", "India", "--force")
    unscoped = "No scope applies. Saved, but not used here: india."
    assert project.events().attrs["warnings"] == [unscoped]
    assert unscoped in invoke("export", "all.csv").stderr

    invoke("scopes", "use", "india")
    assert "india  in use  country IN" in invoke("scopes").stdout
    said = "Only the scope india (country IN)."
    for found in (project.events(), project.events(layout="mentions"), project.counts("kind")):
        assert (set(found.scope), found.attrs["warnings"]) == ({"india"}, [said])
    assert said in invoke("export", "--release", "v1").stderr
    manifest = json.loads(Path("v1/manifest.json").read_text())
    assert (manifest["scope"]["name"], manifest["scope"]["filters"]["countries"]) == (
        "india",
        ["IN"],
    )
    assert manifest["files"]["events.csv"]["rows"] == 4
    invoke("report")
    assert said in Path("report.html").read_text()
    assert project.events(scope="all").event_id.tolist() == IN_ORDER

    for mistake, message in [
        (lambda: project.counts(scope="indai"), "Choose from india, all"),
        (lambda: project.scopes.save("india", country="KE"), "`force=True`"),
        (lambda: project.scopes.save("all", country="KE"), "name"),
        (lambda: project.scopes.save('a"; b', country="KE"), "name"),
        (lambda: project.scopes.save("empty"), "at least one"),
        (lambda: project.scopes.remove("india"), "in use"),
    ]:
        with pytest.raises(ProtestwireError, match=message):
            mistake()
    project.scopes.use(None)
    project.scopes.remove("india")
    assert project.scopes.table().empty
    assert "scope" not in project.counts()
