from datetime import date

import pytest

from protestwire.errors import ProtestwireError
from protestwire.readers.gazetteers import read_towns
from protestwire.workflows import placing
from tests.support import WEATHER, protestwire, query, write_lines

MARCH = (
    "Thousands of nurses marched in {} on Monday to protest against pay cuts. "
    "The protesters chanted slogans and demanded a rise."
)
EVENTS = "SELECT country_code, place, place_as_written FROM events"


def quietly(stage, done, total):
    pass


def story(text, written="2024-03-05", **more):
    return {"source": "The Example", "date": written, "text": text, **more}


def test_an_outlets_home_is_learned_and_a_user_overrules_it(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", story(MARCH.format("Hyderabad"))))
    ids = query(database, "SELECT event_id FROM events")
    assert query(database, EVENTS) == [("IN", "Hyderabad", "Hyderabad")]

    towns = "Karachi", "Lahore", "Quetta", "Multan", "Peshawar"
    run(write_lines(tmp_path / "2.jsonl", *(story(f"In {town}: {WEATHER}") for town in towns)))
    assert protestwire("outlets").stdout.split()[-3:] == ["6", "PK", "Asia/Karachi"]
    assert query(database, EVENTS) == [("PK", "Hyderabad", "Hyderabad")]

    assert "IN (set)" in protestwire("outlets", "set", "the example", "--country", "India").stdout
    run(write_lines(tmp_path / "3.jsonl", story(f"In Sialkot: {WEATHER}")))
    assert query(database, EVENTS) == [("IN", "Hyderabad", "Hyderabad")]

    placing.set_outlet(database, "The Example", "learn", None, quietly)
    assert query(database, EVENTS) == [("PK", "Hyderabad", "Hyderabad")]
    assert query(database, "SELECT event_id FROM events") == ids


def test_only_a_time_in_utc_takes_the_outlets_day(database, run, tmp_path):
    days = {
        "2024-03-04T21:30:00Z": 5,
        "2024-03-04 21:30:00.5+00:00": 5,
        "Mon, 04 Mar 2024 9:30 pm GMT": 5,
        "1709587800": 5,
        "2024-03-04T10:00:00Z": 4,
        "2024-03-04T21:30:00": 4,
        "2024-03-04T21:30:00-05:00": 4,
        "2024-03-04 21:30 GMT+0100": 4,
        "2024-03-04T00:00:00Z": 4,
    }

    def load(name):
        stories = (story(WEATHER, written, id=f"{name} {written}") for written in days)
        run(write_lines(tmp_path / f"{name}.jsonl", *stories))

    def stored():
        return set(query(database, "SELECT published_as_written, published_on FROM articles"))

    load("before")
    placing.set_outlet(database, "The Example", None, "asia/kolkata", quietly)
    load("after")
    assert stored() == {(written, date(2024, 3, day)) for written, day in days.items()}
    placing.set_outlet(database, "The Example", None, "America/Lima", quietly)
    assert stored() == {(written, date(2024, 3, 4)) for written in days}


@pytest.mark.parametrize(
    ("name", "country", "zone", "message"),
    [
        ("A", "Marenth", None, "not a country"),
        ("A", None, "New York", "America/New_York"),
        (" ", "IN", None, "1 to 500 characters"),
    ],
)
def test_a_wrong_setting_is_explained(database, name, country, zone, message):
    with pytest.raises(ProtestwireError, match=message):
        placing.set_outlet(database, name, country, zone, quietly)


def test_a_users_town_places_stored_events_until_it_is_removed(database, run, tmp_path):
    run(write_lines(tmp_path / "news.jsonl", story(MARCH.format("Marenthi, Kenya,"))))
    assert query(database, EVENTS) == [("KE", None, "Marenthi")]

    file = tmp_path / "towns.csv"
    file.write_text("name,country,latitude,longitude,other_names\nMarenth,KE,0.5,35.1,Marenthi\n")
    assert "1 town, and coded 1 article" in protestwire("places", "add", file).stdout
    assert query(database, EVENTS) == [("KE", "Marenth", "Marenthi")]
    assert placing.add_towns(database, read_towns(file), quietly) == 0
    assert protestwire("places").stdout.count("35.1") == 1

    with pytest.raises(ProtestwireError, match="no town called Ellery"):
        placing.remove_towns(database, ["Marenth", "Ellery"], quietly)
    placing.remove_towns(database, ["marenth"], quietly)
    assert query(database, EVENTS) == [("KE", None, "Marenthi")]
