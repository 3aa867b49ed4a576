"""The shipped coder, from an article to its reports. The articles are fictional."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.coding.article import EventArticle
from protestwire.coding.extraction import extract, predict, signed_reports
from protestwire.models.coder.coder import LONGEST_PASSAGE, SHIPPED_CODER, Coder
from protestwire.schema.coded import Span

WEDNESDAY = date(2024, 3, 6)
RIOT = (
    "Two people were killed and 14 injured in Kisumu, Kenya, on Monday when about 800 protesters "
    "stoned police and burned shops over fuel prices.",
    "Police fired tear gas at the crowd and arrested 31 people.",
)
MARCH = ("About 300 nurses marched through Lyon on Tuesday to demand higher pay.",)


@pytest.fixture(scope="module")
def coder():
    return Coder(SHIPPED_CODER)


def article(sentences):
    return EventArticle("a", None, None, None, WEDNESDAY, sentences, "en")


def news(coder, *sentences):
    (reports,) = extract([article(sentences)], coder)
    return [report.facts for report in reports if report.facts.status == "new"]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_a_riot_has_its_place_day_forms_and_casualties(coder, case):
    (riot,) = news(coder, *map(case, RIOT))
    assert (riot.kind, riot.place.name, riot.when.day) == (
        *("demonstration", "Kisumu"),
        date(2024, 3, 4),
    )
    assert (riot.killed, riot.injured, riot.arrested) == (2, 14, 31)
    assert "riot" in riot.forms
    assert riot.issues == ("economy",)
    assert riot.is_violent
    assert riot.met_force


@pytest.mark.parametrize(
    "sentence",
    [
        "A court in Leeds on Monday jailed three men for their part in a riot in the city in 2011.",
        "Cork on Tuesday marked the 40th anniversary of the dockers' strike.",
        "Bus drivers in Porto will go on strike next Friday, their union said.",
        "The right to protest is the heart of a democracy, the mayor of Graz said on Monday.",
        "Shares rallied in Tokyo on Tuesday as banks marched higher.",
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.",
    ],
)
def test_what_is_not_news_of_an_event_gives_none(coder, sentence):
    assert news(coder, sentence) == []


def test_two_events_stay_two_and_keep_their_own_figures(coder):
    found = {facts.place.name: facts for facts in news(coder, *RIOT, *MARCH)}
    assert {town: facts.killed for town, facts in found.items()} == {"Kisumu": 2, "Lyon": None}


@pytest.mark.parametrize(
    "towns", [["Bilbao", "Madrid", "Zaragoza"], ["Prague", "Warsaw"], ["Bristol", "Leeds", "York"]]
)
@pytest.mark.parametrize("action", ["Students marched", "Doctors went on strike"])
def test_action_in_several_towns_is_one_event_in_each(coder, action, towns):
    listed = f"{', '.join(towns[:-1])} and {towns[-1]}"
    found = news(coder, f"{action} in {listed} on Monday against cuts.")
    assert sorted(facts.place.name for facts in found) == towns


def test_a_counter_protest_stays_apart(coder):
    rivals = (
        "About 500 people rallied against the bill in Austin on Monday.",
        "Some 100 supporters of the bill held a counter-protest across the street.",
    )
    found = [(one.place.name, one.when.day, one.size.low) for one in news(coder, *rivals)]
    assert found == [("Austin", date(2024, 3, 4), 450), ("Austin", date(2024, 3, 4), 90)]


def test_an_event_that_the_coder_tells_twice_counts_once(coder):
    (told,) = predict([article(MARCH)], coder)
    (march,) = told.events
    others = replace(march, spans=(*march.spans, Span(0, 0, 5, "who")))

    def reports(*events):
        return list(signed_reports(article(MARCH), replace(told, events=events)))

    assert len(reports(march, march)) == 1
    assert len(reports(march, others)) == 2


def test_an_event_is_found_beyond_the_first_passage(coder):
    filler = ["The library opens at nine."] * (LONGEST_PASSAGE + 5)
    assert [facts.place.name for facts in news(coder, *filler, *MARCH)] == ["Lyon"]


@settings(max_examples=15)
@given(st.lists(st.sampled_from(RIOT + MARCH) | st.text(max_size=60), max_size=5))
def test_reports_lie_in_their_article_and_ignore_the_others(coder, sentences):
    (alone,) = extract([article(sentences)], coder)
    assert extract([article(RIOT), article(sentences), article(MARCH)], coder)[1] == alone
    assert len({report.key for report in alone}) == len(alone)
    for report in alone:
        assert 0 <= report.facts.confidence <= 1
        for span in report.spans:
            assert span.sentence in report.positions
            assert 0 <= span.start < span.end <= len(sentences[span.sentence])
