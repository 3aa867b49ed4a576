import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import protestwire as pw
from tests.exports.conftest import filled  # noqa: F401
from tests.exports.samples import SURE, invoke
from tests.support import query

# Invented. The articles are of March 3 to 8, and 22.
LIST = """\
date,place,notes
2021-02-28,"Pimpri, India",a day early and 15 km away
2021-03-01,"Pune, India",the same day
2021-03-05,"Mumbai, India",=missed
2021-03-10,"Swakopmund, Namibia",after the day's news
2021-03-20,"Mumbai, India",missed
2021-03-21,Qqville,unknown
"""
MORE = """
UPDATE events SET region = 'Erongo Region' WHERE region = 'Erongo';
INSERT INTO events (event_id, kind, event_date, date_precision, country_code, region, place,
                    latitude, longitude, place_precision, organisations, participants, confidence)
SELECT id, 'demonstration', day::date, 'day', 'IN', 'Delhi', 'Delhi', 28.65, 77.23, 'city', '{}',
       '{}', 0.3
FROM (VALUES ('pw-delhi', '2021-03-05'), ('pw-late', '2021-03-22')) AS _ (id, day);
INSERT INTO outlets (name, is_country_set) SELECT DISTINCT source, true FROM articles
WHERE source IS NOT NULL
"""


@pytest.fixture
def listed(filled):  # noqa: F811
    query(filled, MORE)
    Path("trusted.csv").write_text(LIST)
    return filled


def test_the_command_says_what_it_compared_and_writes_the_rest(listed):
    printed = " ".join(invoke("compare", "trusted.csv").stdout.split())
    for line in (
        "2021-02-28 to 2021-03-20; India, Namibia",
        "Tolerance: 1 day and 25 km",
        "Precision: 0.67 2 of our 3 events",
        "Recall: 0.40 2 of its 5 rows",
        "1 unmatched row and 0 unmatched events are within the tolerance",
    ):
        assert line in printed
    folder = Path("trusted-comparison")
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["left_out"] == {
        "ours": {
            "dated only by month or year": 2,
            "placed only by country": 1,
            "with no place": 1,
            "with no date": 1,
            "outside the list's period": 1,
        },
        "list": {"in a place that the gazetteer lacks": 1},
    }
    unmatched = pd.read_csv(folder / "unmatched.csv").fillna("")
    assert unmatched[["side", "id", "origin", "description", "close_to"]].to_numpy().tolist() == [
        ["ours", "pw-delhi", "", "", ""],
        ["list", "", "trusted.csv:2", "a day early and 15 km away", "pw-pune"],
        ["list", "", "trusted.csv:4", "'=missed", ""],
        ["list", "", "trusted.csv:6", "missed", ""],
    ]
    days = pd.read_csv(folder / "by_day.csv")
    assert "2021-03-12" not in set(days.day) and (days.ours.sum(), days.listed.sum()) == (3, 5)
    by_day = summary["correlations"]["day"]["pearson"]
    assert by_day == pytest.approx(np.corrcoef(days.ours, days.listed)[0, 1])
    assert (folder / "plot.png").read_bytes().startswith(b"\x89PNG")

    with (folder / "unmatched.csv").open("a") as file:
        file.write("my own remark\n")
    with pytest.raises(pw.ProtestwireError, match="edited"):
        invoke("compare", "trusted.csv")
    assert "for comparing a grid" in invoke("compare", "trusted.csv", "--csv", expect=2).stderr
    Path("grid").write_text('[[models]]\nspec = "tfidf+A"\n')
    assert "for comparing a list" in invoke("compare", "grid", "--km", "5", expect=2).stderr


def test_in_python_with_a_tolerance_and_filters_and_nothing_changes(listed, database_url):
    tables = query(listed, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")

    def stored():
        return [
            query(listed, f"SELECT xmin::text, one::text FROM {name} AS one") for (name,) in tables
        ]

    with pw.open(database_url) as project:
        project.export("own.csv", layout="acled")
        before = stored()
        own = project.compare("own.csv")
        assert (own.precision, own.recall, own.unmatched.empty) == (1, 1, True)

        exact = project.compare("trusted.csv", days=0, km=0, country="IN", min_confidence=0.5)
        assert (exact.precision, exact.recall) == (0, 0)
        assert exact.unmatched.description[0] == SURE
        assert exact.left_out.query("side == 'list'").reason.tolist()[0] == "outside the filters"
        longer = project.compare("trusted.csv", to="2021-03-31")
        assert longer.precision == 2 / 4
        assert longer.matched[["event_id", "level"]].to_numpy().tolist() == [
            ["pw-pune", "town"],
            ["pw-quay", "region"],
        ]
        towns = longer.by_place.query("level == 'town'").set_index("place")
        assert towns.filter(regex="^P", axis=0)[["ours", "listed"]].to_numpy().tolist() == [[1, 2]]

        Path("gap.csv").write_text("date,place\n2021-03-13,Pune\n")
        with pytest.raises(pw.ProtestwireError, match="1 on days without news"):
            project.compare("gap.csv")
        with pytest.raises(pw.ProtestwireError, match="`km`"):
            project.compare("trusted.csv", km=float("nan"))
    assert stored() == before
