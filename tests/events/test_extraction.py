from datetime import date

import pytest

from protestwire.events.extraction import EventSentence, Story, extract, recognise

WEDNESDAY = date(2025, 1, 1)


def reports(*sentences, published=WEDNESDAY, kind="demonstration"):
    """A sentence that starts with a space is no event sentence."""
    events = [EventSentence(n, kind, 0.99) for n, text in enumerate(sentences) if text[0] != " "]
    texts = [text.strip() for text in sentences]
    story = Story("a", None, None, None, published, 1.0, texts, events)
    return extract(story, *recognise([story]))


def brief(report):
    facts = report.facts
    day = facts.when and facts.when.day.isoformat()
    return report.positions, day, facts.place and (facts.place.name or facts.country_code)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Farmers rallied on Sunday.", [("2024-12-29", None)]),
        ("Farmers rallied on Wednesday.", [("2025-01-01", None)]),
        ("PUNE: Nurses staged a sit-in here on Monday.", [("2024-12-30", "Pune")]),
        ("Dockers rallied in Long Beach, CA.", [("2025-01-01", "Long Beach")]),
        ("Crowds rioted over the result of yesterday's election.", [("2025-01-01", None)]),
        ("Protests spread across China.", [("2025-01-01", "CN")]),
        (
            "Crowds in Warsaw and Prague protested against the Soviet Union.",
            [("2025-01-01", "Warsaw"), ("2025-01-01", "Prague")],
        ),
    ],
)
def test_a_brief(sentence, expected):
    assert [brief(report)[1:] for report in reports(sentence)] == expected


def test_the_day_of_publication_is_marked_and_an_undated_article_has_none():
    sentence = "We may march to a second site, organisers said."
    assert reports(sentence)[0].facts.is_date_assumed
    assert not reports("Farmers rallied on Wednesday.")[0].facts.is_date_assumed
    assert reports("Farmers rallied on Sunday.", published=None)[0].facts.when is None


def test_sentences_of_one_event_pool_their_facts_and_an_old_march_stays_apart():
    today, old = reports(
        "Teachers marched through Durban on Monday.",
        " They want smaller classes.",
        "About 3,000 teachers joined the march, in which 12 were injured.",
        "Pupils marched in Soweto in 1976.",
        "The march on Monday ended at dusk.",
    )
    assert brief(today) == ((0, 2, 4), "2024-12-30", "Durban")
    assert (today.facts.size.text, today.facts.participants) == ("About 3,000", ("teachers",))
    assert brief(old) == ((3,), "1976-01-01", "Soweto")
    assert old.facts.when.precision == "year"


def test_two_protests_of_one_town_and_day_stay_two():
    found = reports(
        "Nurses marched in Accra on Monday over pay.",
        "Separately, students rallied against a rise in fees.",
        "Traders picketed a market in Accra on Monday.",
    )
    assert [report.facts.participants for report in found] == [
        ("nurses",),
        ("students",),
        ("traders",),
    ]


def test_a_separate_attack_is_another_event():
    sentences = "Rebels ambushed a convoy in Mali.", "In a separate attack, rebels shelled a camp."
    assert len(reports(*sentences, kind="armed_militancy")) == 2


def test_the_turnout_may_follow():
    (report,) = reports("Nurses marched on Monday.", " Police put the crowd at 30,000.")
    assert report.facts.size.high == 30_000


def test_an_event_of_years_ago_is_not_dated_today():
    (report,) = reports("He led a student march in Lima many years ago.")
    assert report.facts.when is None


def test_the_place_may_stand_in_a_neighbour():
    (report,) = reports(" Nairobi was tense on Monday.", "Traders marched against the new tax.")
    assert report.facts.place.name == "Nairobi"
