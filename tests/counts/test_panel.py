import re
from importlib.resources import files

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire import ProtestwireError
from protestwire.places.countries import countries, country_names
from protestwire.store.counts import panel as stored
from tests.exports.samples import invoke
from tests.support import query


def series(panel, column):
    cells = panel[column].astype(object).where(panel[column].notna(), None)
    return cells.groupby(panel.country_code).agg(list).to_dict()


def test_zero_needs_news_of_the_place_and_no_event_is_lost(project):
    panel = project.panel()
    months = ["2020-10", "2021-01", "2021-02", "2021-03", "2021-04"]
    assert list(panel.period_start.dt.strftime("%Y-%m")) == months * 3
    assert series(panel, "articles") == {
        "IN": [0, 1, 1, 0, 1],
        "KE": [0, 2, 0, 1, 1],
        "NA": [0, 0, 0, 1, 1],
    }
    assert series(panel, "events") == {
        "IN": [None, 1, 0, None, 0],
        "KE": [1, 3, None, 0, 0],
        "NA": [None, None, 1, 1, 0],
    }
    kenya = {column: series(panel, column)["KE"] for column in panel}
    assert kenya["home_articles"] == [0, 2, 0, 1, 0] and kenya["all_articles"] == [0, 3, 1, 2, 1]
    assert kenya["participants"] == [None, 350, None, 0, 0]
    assert kenya["deaths"] == [0, 3, None, 0, 0]
    assert kenya["events_industrial_action"] == [0, 1, None, 0, 0]
    assert kenya["participants_industrial_action"] == [0, None, None, 0, 0]
    assert kenya["possible_events"] == [0, 0, 0, 1, 1]
    assert kenya["period_id"] == [729, 732, 733, 734, 735]
    assert panel.attrs["warnings"] == [
        "The panel leaves out 3 events: 1 dated only by week, 1 with no country, 1 with no date."
    ]


def test_an_outlet_covers_where_it_is_at_home_or_often_reports(project, database):
    covered = "SELECT source, country_code, basis FROM outlet_countries ORDER BY 1, 2"
    assert query(database, covered) == [
        ("Coast", "KE", "home"),
        ("Deccan", "IN", "home"),
        ("Site", "NA", "events"),
        ("Wire", None, "no home"),
    ]
    query(database, "UPDATE outlets SET country_code = 'GB' WHERE name = 'Coast'")
    query(database, "UPDATE event_reports SET article_id = 'n1' WHERE event_id = 'pune'")
    query(database, "UPDATE articles SET source = NULL WHERE source = 'Site'")
    query(database, "UPDATE articles SET published_on = NULL WHERE article_id = 'i1'")
    panel = project.panel(from_="2021-01-01", to="2021-05-31")
    assert "leave out 1 article with no date" in panel.attrs["warnings"][-2]
    assert series(panel, "articles")["KE"] == series(panel, "articles")["GB"] == [2, 0, 2, 1, 0]
    assert series(panel, "events")["GB"] == [0, None, 0, 0, None]
    assert "1 outlet with no known home" in panel.attrs["warnings"][-1]


def test_filters_keep_the_rows_and_choose_the_articles(project):
    assert len(project.panel(kind="armed_militancy")) == 3 * 4
    assert series(project.panel(country=["FR", "IN"]), "events") == {
        "FR": [None, None, None, 0],
        "IN": [1, 0, None, 0],
    }
    assert series(project.panel(source="deccan"), "articles")["IN"] == [1, 2]
    late = project.panel(country="KE", from_="2021-01-15", to="2021-01-31", by=["form", "issue"])
    assert late[["events", "articles", "deaths_form_march"]].values.tolist() == [[2, 1, 1]]
    assert late.attrs["warnings"] == [
        "The filter on days keeps 2 events dated by a week, month or year that is partly "
        "outside them."
    ]
    assert "leaves out 1 event with no date" in project.events(to="2021-01-31").attrs["warnings"][0]
    regions = project.panel("year", level="region", country="KE", from_="2021-01-01")
    assert len(regions) > 40 and regions.events.sum() == 4
    assert regions.set_index("region").events[["Kisumu", "Mombasa County"]].tolist() == [2, 0]


@settings(max_examples=3)
@given(st.lists(st.tuples(st.integers(0, 120), st.integers(0, 4)), min_size=9, max_size=9))
def test_periods_add_up_and_agree_with_the_view_and_plain_counts(project, database, dates):
    names = query(database, "SELECT event_id FROM events WHERE event_date IS NOT NULL ORDER BY 1")
    for (name,), (day, unit) in zip(names, dates, strict=True):
        precision = ["day", "day", "week", "month", "year"][unit]
        dated = f"start_of('{precision}', date '2020-12-20' + {day}), '{precision}'"
        change = f"UPDATE events SET (event_date, date_precision) = ({dated})"
        query(database, f"{change} WHERE event_id = '{name}'")
    panels = {unit: project.panel(unit) for unit in ("day", "week", "month", "year")}
    days = panels["day"]
    for unit, panel in panels.items():
        left_out = re.search(r"leaves out (\d+)", panel.attrs["warnings"][0])
        assert panel.events.sum() + int(left_out[1]) == 10
        view = project.sql(
            "SELECT * FROM panel WHERE period = %s AND level = 'country' ORDER BY 3, period_start",
            [unit],
        ).drop(columns=["period", "level", "region"])
        assert view.equals(panel[view.columns])
        cells = panel.set_index(["country_code", "period_start"])
        plain = project.counts(["country_code", unit]).dropna().set_index(["country_code", unit])
        assert cells.events[cells.events > 0].to_dict() == plain.events.to_dict()
        starts = days.period_start.dt.to_period(unit[0].upper()).dt.start_time
        of_days = days.groupby(["country_code", starts]).events.sum()
        exact = cells.events - cells.events_without_day
        assert exact[exact > 0].to_dict() == of_days[of_days > 0].to_dict()


def test_stata_gets_labels_and_every_format_the_same_rows(project):
    told = invoke("panel", "p.dta", "--by", "kind", "--by", "form", "--by", "issue").stderr
    assert "leaves out 3 events" in told and "Wrote 15 rows to p.dta" in told
    whole = project.panel(by=["kind", "form", "issue"])
    with pd.read_stata("p.dta", iterator=True) as file:
        read, meanings = file.read(), file.variable_labels()
    assert list(read) == list(whole) and max(map(len, whole)) <= 32
    assert all(meaning.endswith(".") and "..." not in meaning for meaning in meanings.values())
    assert list(read.place_id) == list(whole.country) and read.country_code.iloc[-1] == "NA"
    invoke("panel", "p.csv", "--period", "MONTH")
    invoke("panel", "p.parquet")
    invoke("panel", "p.xlsx")
    for other in (
        read,
        pd.read_csv("p.csv"),
        pd.read_parquet("p.parquet"),
        pd.read_excel("p.xlsx"),
    ):
        assert other.events.astype("Int64").equals(whole.events)
    assert invoke("panel", "-").stdout.startswith("country_code,country,iso3,")


def test_what_cannot_be_made_is_refused(project, monkeypatch):
    invoke("panel", "p.csv")
    monkeypatch.setattr(stored, "MOST_CELLS", 2_000)
    for ask, message in [
        (lambda: invoke("panel", "p.csv"), "exists"),
        (lambda: invoke("panel", "p.geojson"), "no points"),
        (lambda: project.panel("quarter"), "no period"),
        (lambda: project.panel("day"), "narrow it with `from_`"),
    ]:
        with pytest.raises(ProtestwireError, match=message):
            ask()


def test_the_codes_are_the_libraries(database):
    # Its converter does not start under pandas 3.
    listed = pd.read_table(files("country_converter") / "country_data.tsv").dropna(subset="GWcode")
    # Its numbers for these are those of Czechoslovakia, South Vietnam and South Yemen.
    numbers = dict(zip(listed.ISO3, listed.GWcode, strict=True)) | {
        "CZE": 316,
        "VNM": 816,
        "YEM": 678,
    }
    rows = query(database, "SELECT * FROM country_codes ORDER BY 1")
    iso3 = {code: country["iso3"] for code, country in countries().items()}
    assert rows == [
        (code, iso3[code], number, numbers.get(iso3[code]), name)
        for code, (name, number) in country_names().items()
    ]
    states = {row[0]: row[3] for row in rows if row[3]}
    assert len(set(states.values())) == len(states)
    assert [states[code] for code in ("DE", "RS", "XK", "NA", "SS")] == [260, 340, 347, 565, 626]


def test_counts_by_form_have_an_event_under_each(project):
    forms = project.counts(["form"], country="KE").fillna({"form": "none"})
    assert forms.values.tolist() == [["march", 2], ["riot", 1], ["strike", 1], ["none", 2]]
    assert project.counts(["issue", "month"]).attrs["warnings"] == [
        "The month is missing for 2 events: 1 dated only by week, 1 with no date."
    ]
