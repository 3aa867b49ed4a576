from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.settings import shipped
from tests.exports.samples import FORMULA, SURE
from tests.support import query

ACLED = """event_id_cnty event_date year time_precision disorder_type event_type sub_event_type
    actor1 assoc_actor_1 inter1 actor2 assoc_actor_2 inter2 interaction civilian_targeting iso
    region country admin1 admin2 admin3 location latitude longitude geo_precision source
    source_scale notes fatalities tags timestamp"""


def test_an_event_has_its_articles_and_each_sentence_once(filled):
    details = """SELECT country, article_count, reprint_count, source_count, first_published_on,
                        sources, cardinality(urls), evidence, evidence_article_id
                 FROM event_details WHERE event_id IN ('pw-pune', 'pw-undated') ORDER BY event_id"""
    pune, undated = query(filled, details)
    assert pune == (
        "India",
        3,
        1,
        3,
        date(2021, 3, 3),
        ["=Post", "Courier", "Herald"],
        3,
        SURE,
        "a",
    )
    assert undated[:6] == (None, 1, 0, 0, None, [])
    evidence = """SELECT article_id, position, sentence, probability, is_reprint
                  FROM event_evidence WHERE event_id = 'pw-pune' ORDER BY 1, 2"""
    assert query(filled, evidence) == [
        ("a", 0, SURE, 0.9, False),
        ("a", 1, FORMULA, 0.7, False),
        ("b", 0, SURE, 0.99, True),
        ("c", 0, FORMULA, 0.8, False),
    ]


def test_weeks_have_zeros_a_denominator_and_unknown_countries(filled):
    # A zone whose clocks change within these weeks.
    query(filled, "SET TIME ZONE 'America/New_York'")
    series = """SELECT country_code, array_agg(extract(day FROM week)::int ORDER BY week),
                       array_agg(events ORDER BY week), sum(demonstration), sum(industrial_action),
                       array_agg(original_articles ORDER BY week)
                FROM weekly_counts GROUP BY 1 ORDER BY 1"""
    mondays, articles = [1, 8, 15, 22], [2, 1, 0, 1]
    assert query(filled, series) == [
        ("IN", mondays, [1, 0, None, 0], 1, 0, articles),
        ("NA", mondays, [0, 1, None, 0], 0, 1, articles),
        (None, mondays, [1, 0, None, 0], 0, 0, articles),
    ]
    possible = "SELECT possible_events FROM weekly_counts WHERE country_code = 'IN'"
    assert query(filled, possible) == [(1,)] * 4
    places = """SELECT region, place, count(*), sum(events) FROM weekly_counts_by_place
                WHERE country = 'India' GROUP BY 1, 2 ORDER BY 1"""
    assert query(filled, places) == [("Maharashtra", "Pune", 4, 1), (None, None, 4, 0)]
    assert dict(query(filled, "SELECT event_id, left_out FROM event_weeks WHERE week IS NULL")) == {
        "pw-early": "outside the articles' weeks",
        "pw-month": "only a month",
        "pw-year": "only a year",
        "pw-undated": "no date",
    }


@settings(max_examples=15)
@given(st.dates(date(2021, 2, 25), date(2021, 4, 2)), st.integers(0, 9))
def test_every_event_is_counted_or_listed_as_left_out(filled, day, earlier):
    query(filled, f"UPDATE events SET event_date = '{day}' WHERE event_id = 'pw-nowhere'")
    query(filled, f"UPDATE articles SET published_on = date '{day}' - {earlier} WHERE url ~ 'f$'")
    for view in ("weekly_counts", "weekly_counts_by_place"):
        total = f"""SELECT sum(events) + (SELECT count(left_out) FROM event_weeks),
                           count(*) - count(original_articles) FROM {view}"""
        assert query(filled, total) == [(7, 0)]


def test_acled_has_its_columns_and_invents_nothing(filled):
    rows = query(filled, "SELECT row_to_json(acled_events) FROM acled_events")
    assert list(rows[0][0]) == ACLED.split()
    known = {
        row["event_id_cnty"]: [value for value in row.values() if value is not None][2:]
        for (row,) in rows
    }
    assert sorted(known) == ["pw-early", "pw-month", "pw-nowhere", "pw-pune", "pw-quay"]
    assert known["pw-pune"] == [
        *(2021, 1, "Demonstrations", "Riots", "Violent demonstration", "Rioters (India)"),
        *("Ward Union; Care Front; nurses", "Rioters", "State forces", "State forces-Rioters"),
        *(356, "India", "Maharashtra", "Pune Division", "Pune", 18.5, 73.9, 1),
        *("=Post; Courier; Herald", SURE, 2, "crowd size=About 300"),
    ]
    assert known["pw-nowhere"] == [2021, 2, "=Post", FORMULA]
    assert known["pw-month"][1:5] == [3, "Political violence", "Red Hill", "Blue Hill"]
    assert known["pw-early"][3:6] == ["Riots", "Mob violence", "Rioters (India)"]
    assert known["pw-quay"][5] == "Labor Group (Namibia); dockers"


def test_acled_dates_a_period_by_its_middle(filled):
    days = "SELECT event_date::text FROM acled_events WHERE event_id_cnty ~ 'month|quay' ORDER BY 1"
    assert query(filled, days) == [("2021-03-11",), ("2021-03-15",)]
    query(filled, "UPDATE events SET last_date = '2021-03-09'")
    assert query(filled, days) == [("2021-03-09",)] * 2


def test_acleds_types_follow_from_the_fields(filled):
    armed = "kind = 'armed_militancy', forms ="
    civilians = "Violence against civilians"
    for change, *expected in [
        ("kind = 'industrial_action'", "Protests", "Peaceful protest", 0),
        ("killed = 1", "Protests", None, 1),
        ("arrested = 4, killed = NULL", "Protests", "Protest with intervention", 0),
        ("met_force = true", "Protests", "Protest with intervention", 0),
        ("killed = 2", "Protests", "Excessive force against protesters", 2),
        ("is_violent = true", "Riots", "Violent demonstration", 2),
        ("kind = 'group_clash'", "Riots", "Mob violence", 2),
        (f"{armed} '{{armed_attack}}'", None, None, 2),
        ("targets = '{a policy adviser}'", civilians, "Attack", 2),
        ("targets = '{an Army convoy}'", "Battles", "Armed clash", 2),
        (f"{armed} '{{bombing}}'", "Explosions/Remote violence", None, 2),
        (f"{armed} '{{kidnapping}}', killed = 0", civilians, "Abduction/forced disappearance", 0),
    ]:
        query(filled, "UPDATE events SET is_violent = false WHERE is_violent IS NULL")
        query(filled, f"UPDATE events SET {change} WHERE event_id = 'pw-quay'")
        types = "SELECT event_type, sub_event_type, fatalities FROM acled_events WHERE iso = 516"
        assert query(filled, types) == [tuple(expected)], change


def test_a_filter_reaches_the_events_index(filled):
    query(filled, "SET enable_seqscan = off")
    for view in ("weekly_counts", "weekly_counts_by_place", "event_details"):
        plan = query(filled, f"EXPLAIN SELECT * FROM {view} WHERE country_code = 'NA'")
        narrowed = [line for (line,) in plan if "Index Cond: (country_code = 'NA'" in line]
        scans = [line for (line,) in plan if " on events" in line and "Bitmap Index" not in line]
        assert len(narrowed) > len(scans) > 0


def test_the_examples_about_events_need_no_country(filled):
    query(filled, "UPDATE events SET country_code = NULL")
    for name in ("events_by_week", "best_reported_events"):
        assert query(filled, (shipped("sql") / f"examples/{name}.sql").read_text())
