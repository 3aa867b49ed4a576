from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.events.pairing import FoundMention
from protestwire.events.scoring import rightness, score, score_merged
from protestwire.places.typed import meanings
from protestwire.schema.coded import CodedEvent, CodedPlace, CodedText, Span
from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.sizes import Size

DAY = date(2024, 3, 4)
MARCH = CodedEvent(
    "demonstration", sentences=(0,), days=(DAY, DAY), places=(CodedPlace("FR", "Lyon", "city"),)
)


def text(*events, **more):
    sentences = ("Angry night nurses marched in Lyon.", "Dockers struck.")
    return CodedText("a", sentences, events, published_on=DAY + timedelta(5), **more)


def report(place="Lyon, France", days=0, positions=(0,), spans=(), **more):
    day = EventDate(When(DAY + timedelta(days), "day"))
    fields = {"kind": "demonstration", "date": day, "place": meanings(place)[0], "confidence": 0.8}
    return Report("a", positions, frozenset(), Facts(**fields | more), spans=spans)


@pytest.mark.parametrize(
    ("coded", "found", "is_right"),
    [
        ({}, {"days": -1}, True),
        ({}, {"days": 2}, False),
        ({"is_dated_by_text": False}, {"days": -3}, True),
        ({"flags": {"is_ongoing": True}}, {"days": 5}, True),
        ({}, {"place": "Villeurbanne, France"}, True),
        ({}, {"place": "Grenoble, France"}, False),
        ({}, {"place": "France"}, False),
        ({"places": (CodedPlace("FR", None, "country"),)}, {}, False),
        ({"places": (CodedPlace("FR", "Marenthe-les-Oies", "city"),)}, {"place": "France"}, True),
        ({"places": (), "days": None}, {"place": "Peru", "days": 40}, True),
        ({}, {"kind": "group_clash"}, False),
        ({}, {"status": "past"}, False),
    ],
)
def test_kind_place_and_day_must_agree(coded, found, is_right):
    one, reports = text(replace(MARCH, **coded)), [report(**found)]
    assert rightness(one, reports) == [is_right]
    assert score([one], [reports]).f1() == is_right


@given(st.lists(st.integers(-3, 3), max_size=5), st.lists(st.integers(-3, 3), max_size=5))
def test_as_many_as_possible_are_paired_and_none_twice(coded, found):
    events = (replace(MARCH, days=(DAY + timedelta(days),) * 2) for days in coded)
    scores = score([text(*events)], [[report(days=days) for days in found]])
    free = sorted(found)
    for days in sorted(coded):
        if near := [other for other in free if abs(other - days) <= 1]:
            free.remove(near[0])
    right = len(found) - len(free)
    assert scores.total("strict") == (right, len(coded), len(found))
    assert (len(scores.missed), len(scores.false)) == (len(coded) - right, len(free))


def test_only_the_fields_that_were_coded_are_scored():
    coded = replace(
        MARCH,
        forms=("march", "riot"),
        flags={"is_violent": True},
        counts={"size": 300, "killed": None},
        spans=(Span(0, 6, 18, "who"), Span(0, 30, 34, "where")),
    )
    found = report(
        **{"forms": ("march",), "issues": ("labour",), "is_violent": True, "met_force": True},
        **{"size": Size("over 200", 200, None), "killed": 2, "injured": 9},
        spans=(Span(0, 12, 18, "who"), Span(0, 0, 5, "where")),
    )
    scores = score([text(coded)], [[found]])
    expected = {
        **{"forms": (1, 2, 1), "issues": (0, 0, 0), "flags": (1, 1, 1), "size": (1, 1, 1)},
        **{"casualties": (0, 0, 1), "who spans": (1, 1, 1), "where spans": (0, 1, 1)},
    }
    assert {figure: scores.total(figure) for figure in expected} == expected
    assert scores.calibration_error == pytest.approx(0.2)


def test_a_report_in_unchecked_sentences_is_neither_right_nor_wrong():
    reports = [[report(), report(kind="industrial_action", positions=(1,))]]
    assert score([text(MARCH)], reports).total("strict") == (1, 1, 2)
    assert score([text(MARCH, unchecked=frozenset({1}))], reports).total("strict") == (1, 1, 1)


@pytest.mark.parametrize(
    ("incident", "event_ids", "expected"),
    [("x", "aa", (1, 1, 1)), ("x", "ab", (1, 1, 2)), (None, "aa", (2, 2, 2))],
)
def test_an_incident_in_two_texts_must_be_one_event(incident, event_ids, expected):
    texts = [text(replace(MARCH, incident=incident))] * 2
    found = [FoundMention(index, key, report().facts) for index, key in enumerate(event_ids)]
    assert score_merged(texts, found).total("strict") == expected
