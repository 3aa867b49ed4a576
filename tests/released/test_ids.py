"""Ids that users have stored and cited. A release wrote these values: never update them."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from protestwire.events.lineage import new_event_id
from protestwire.readers.identity import article_id
from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.labels import sentence_key
from protestwire.schema.places import Place
from protestwire.store.events import event_reports
from tests.support import query

SAMPLE_NEWS = Path(__file__).parents[2] / "examples/fictional-news.jsonl"
DAY = date(2024, 3, 9)
RECORD = {
    "own_id": None,
    "url": None,
    "source": "Harbour Courier",
    "published_on": DAY,
    "title": "Dockers strike",
    "text": "Dockers walked out on Monday.",
}
# Each id, with the changes to RECORD that give it.
ARTICLES = {
    "e32335c3df4c990c2beb577c": [
        {"own_id": "17"},
        {"own_id": "17.0"},
        {"own_id": "17", "source": "HARBOUR COURIER", "url": "https://a.example/1", "text": "No."},
    ],
    "ad17460baef32c1ce590bcbc": [{"own_id": "17.5"}],
    "6380095bf4d6f8d88672fa4b": [{"own_id": "v17.0"}],
    "b39ecbf9f59391b4b969add6": [{"own_id": "17", "source": None}],
    "bd9648ce2924789fe66ecb51": [
        {"own_id": "17", "source": "a.example"},
        {"own_id": "17", "source": "WWW.a.example"},
    ],
    "dd0746d42a530324457c6027": [{"own_id": "né-1", "source": "Straße"}],
    "dd5f8b92a4c706d866ce7fb6": [
        {"url": "https://a.example/news/1"},
        {"url": "http://WWW.A.example:8080//news/1/#comments"},
        {"url": "a.example/news/1"},
        {"url": "https://a.example/news/1?utm_source=x&FBCLID=y&gclid=z&_ga=1"},
        {"url": "https://a.example/news/1", "own_id": "", "source": None, "text": "No."},
    ],
    "8f3c83e0d0b6ccf7fde6b688": [{"url": "https://a.example/News/1"}],
    "f91dabbd76cdb4898e7b0154": [
        {"url": "https://a.example/?a=x+y&b="},
        {"url": "https://a.example?b=&a=x%20y"},
    ],
    "029c1ebdbe7c2887eee70575": [
        {"url": "https://a.example/grève"},
        {"url": "https://a.example/gr%C3%A8ve"},
    ],
    "9ac39faa6b4e9a93a85e482c": [{"url": "https://a.example/gr%E8ve"}],
    "3a848226e66776b62cac89d4": [{"url": "https://a.example/#!/story/1"}],
    "299cb6b8638f66b4c3047759": [{"url": "https://a.example/#/story/1"}],
    "579c6c9b11576c91e1b2a2af": [
        {},
        {"text": " Dockers  walked\nout on Monday. "},
        {"url": "https://a.example/"},
        {"url": "http://[broken"},
    ],
    "78866bfe7ab5b6a745f17773": [{"source": None, "published_on": None, "title": None}],
    "8ab042da86e0a55df91ef906": [{"title": "Grève", "text": "Les dockers débrayent. 罢工"}],
}


def place(country_code, region, name, geoname_id, latitude, longitude, precision):
    return Place(
        country_code=country_code,
        region=region,
        name=name,
        geoname_id=geoname_id,
        latitude=latitude,
        longitude=longitude,
        precision=precision,
    )


def when(precision, day=DAY):
    return When(day=day, precision=precision)


def report(place=None, when=None, positions=(0, 2)):
    facts = Facts(
        kind="demonstration",
        date=when and EventDate(when),
        place=place,
        size=None,
        organisations=(),
        participants=(),
        confidence=0.9,
    )
    return Report(
        article_id="4b7713c1507a7a034f8f9c94", positions=positions, words=frozenset(), facts=facts
    )


NAIROBI = place("KE", "Nairobi County", "Nairobi", 184745, -1.28333, 36.81667, "city")
EVENTS = {
    "pw-458669c5c57c": report(),
    "pw-1beedf3c2166": report(positions=(3,)),
    "pw-6f0a763f08ac": report(NAIROBI),
    "pw-53fb4bd2d99a": report(NAIROBI, when("day")),
    "pw-307361d2b0e1": report(when=when("day")),
    "pw-33b8fce535a7": report(when=when("week", date(2024, 3, 4))),
    "pw-465044a1330a": report(when=when("month", date(2024, 11, 1))),
    "pw-4ebfd5e3b775": report(when=when("year", date(987, 1, 1))),
    "pw-4cf26e0304a1": report(place("ES", "Catalonia", None, None, 41.5, 2.0, "region")),
    "pw-c471012a21e1": report(place("GH", None, None, None, 0.0, -0.00001, "country")),
    "pw-a19fcaca3284": report(place("ES", None, "Smallville", None, None, None, "city")),
    "pw-32499f53b15f": report(
        place("BR", "São Paulo", "São Paulo", 3448439, -23.5475, -46.63611, "city")
    ),
    "pw-e0d6f3ebebc6": report(place("UA", "Київ", "北京\u00a0\u200c", None, None, None, "city")),
    "pw-f7d4c5195dd9": report(place("TD", None, "N'Djamena", 2427123, 12.10672, 15.0444, "city")),
    "pw-05c06b34f0ca": report(
        place("US", 'The "Hub"', '"L\'Anse" \\ Bay', None, None, None, "city")
    ),
}


@pytest.mark.parametrize(
    ("expected", "changes"), [(key, one) for key, same in ARTICLES.items() for one in same]
)
def test_article_ids(expected, changes):
    assert article_id(**RECORD | changes) == expected


@pytest.mark.parametrize("expected", EVENTS)
def test_event_ids(expected):
    assert new_event_id(EVENTS[expected]) == expected


def test_event_ids_after_a_collision():
    told = report(NAIROBI, when("day"))
    assert [new_event_id(told, attempt) for attempt in (1, 10)] == [
        "pw-cc8c9b684937",
        "pw-fc85ab3d908d",
    ]


def test_other_facts_are_no_part_of_an_event_id():
    told = report(NAIROBI, when("day"))
    assumed = replace(told.facts.date, is_assumed=True)
    facts = replace(told.facts, kind=None, date=assumed, participants=("nurses",))
    other = replace(told, facts=facts, words=frozenset({"pay"}), pinned_to="pw-0")
    assert new_event_id(other) == new_event_id(told)


def test_the_order_of_reports():
    """It decides which report gives an event its id."""
    assert sorted(EVENTS, key=lambda name: EVENTS[name].key) == [
        "pw-458669c5c57c",
        "pw-465044a1330a",
        "pw-33b8fce535a7",
        "pw-307361d2b0e1",
        "pw-4ebfd5e3b775",
        "pw-32499f53b15f",
        "pw-4cf26e0304a1",
        "pw-a19fcaca3284",
        "pw-c471012a21e1",
        "pw-6f0a763f08ac",
        "pw-53fb4bd2d99a",
        "pw-f7d4c5195dd9",
        "pw-e0d6f3ebebc6",
        "pw-05c06b34f0ca",
        "pw-1beedf3c2166",
    ]


def test_the_sample_news(database, run):
    run(SAMPLE_NEWS)
    assert query(database, "SELECT article_id FROM articles ORDER BY record") == [
        ("4b7713c1507a7a034f8f9c94",),
        ("74cad477359cc8e070d6fbb1",),
        ("f61e5ff5c74a911dc4028c2f",),
        ("e8413bb010144e67731755cb",),
        ("e0944229d106476cf90a0382",),
        ("2745a4722086f5db8de1360f",),
        ("694c7eea1fc0a69bd7399dce",),
        ("9f118ae593e03e699d9b2e4f",),
        ("38e17da151d6d4665a693ac9",),
        ("b928cfb6439d15fda4473a12",),
    ]
    # The reports are the coder's, but each id is made of one of them as it always was.
    issued = query(database, "SELECT event_id FROM all_events")
    assert issued
    with database.transaction() as cursor:
        for (event_id,) in issued:
            assert event_id in map(
                new_event_id, event_reports.in_events(cursor, [event_id]).values()
            )
    # A record that is read again is compared with these.
    assert query(database, "SELECT text_hash, version_rank FROM articles WHERE record = 1") == [
        ("9b441425e6f72242895a4700", "00000345291311008d13a113b88006adda6ea9624")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dockers walked out.", 2287583972438284286),
        ("ＧRÈVE, Straße!", -5099902554389828178),
        ("…", -5434902929258703171),
    ],
)
def test_the_keys_of_dismissed_sentences(text, expected):
    assert sentence_key(text) == expected
