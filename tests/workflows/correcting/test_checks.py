"""Corrections of events show at once, and outlive whatever the pipeline does later."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from protestwire.errors import ProtestwireError
from protestwire.schema.dates import EventDate, When
from protestwire.workflows import correcting
from protestwire.workflows.coder.checked_texts import checked_texts
from protestwire.workflows.labels import importing, reviewing
from tests.event_samples import (
    NURSES,
    NURSES_AGAIN,
    STUDENTS,
    WIRE,
    article_id,
    cite,
    event_of,
    fate,
    grouping,
    label,
    reclassify,
    told,
)
from tests.support import WEATHER, protestwire, query
from tests.workflows.correcting.steps import MOMBASA, TWO_TOWNS, act, add, rebuild, state, undo

ARRESTS = f"{NURSES[:-1]}, and police arrested 12 of them."
FIELDS = "SELECT kind, event_date::text, date_precision, place FROM events"


def test_a_correction_shows_everywhere_and_outlives_a_model_that_sees_nothing(
    database, load, blind_model
):
    load(told("a", NURSES), told("b", STUDENTS))
    cited = event_of(database, "a")
    when = When(date(2024, 2, 1), "month")
    act(database, "correct", cited, kind="industrial_action", date=EventDate(when), place=MOMBASA)
    corrected = [("industrial_action", "2024-02-01", "month", "Mombasa")]
    sentences = "SELECT text, kind, checked_by FROM event_sentences"
    assert query(database, f"{FIELDS} WHERE event_id = '{cited}'") == corrected
    assert (NURSES, "industrial_action", "coder1") in query(database, sentences)
    _, row = protestwire("export", "-", "--checked").stdout.splitlines()
    assert row.startswith(f"{cited},industrial_action,2024-02-01,month,KE") and "About 500" in row
    assert query(database, "SELECT count(*) FROM event_backlog") == [(0,)]
    ((by, is_recent, description),) = query(
        database,
        "SELECT corrected_by, now() - corrected_at < '1 hour', description FROM event_corrections",
    )
    assert (by, is_recent) == ("coder1", True) and "from demonstration to industrial" in description

    reclassify(database, blind_model)
    rebuild(database)
    assert (cite(database), query(database, FIELDS)) == (cited, corrected)
    assert query(database, sentences) == [(NURSES, "industrial_action", "coder1")]
    with database.transaction() as cursor:
        (learnt,) = importing.in_use(cursor, ("train", "validation"))
    assert (learnt.text, learnt.is_event, learnt.kind) == (NURSES, True, "industrial_action")

    undo(database)
    assert (grouping(database), query(database, sentences)) == ([], [])
    assert query(database, "SELECT count(*) FROM labelled_articles") == [(0,)]


def test_the_coders_fields_are_corrected_or_emptied_for_good(database, load):
    load(told("a", ARRESTS))
    cited = cite(database)
    given = {
        "forms": ("strike", "riot"),
        "issues": (),
        "is_violent": True,
        "killed": 0,
        "arrested": None,
        "last_date": date(2024, 3, 9),
        "claims": ("back pay",),
    }
    act(database, "correct", cited, **given)
    act(database, "confirm", cited)
    load(told("b", ARRESTS.replace("12", "30"), "2024-03-06"))
    rebuild(database)
    assert query(database, f"SELECT {', '.join(given)} FROM events") == [
        (["strike", "riot"], [], True, 0, None, date(2024, 3, 9), ["back pay"])
    ]
    with pytest.raises(ProtestwireError, match="must be after the date"):
        act(database, "correct", cited, last_date=date(2024, 3, 1))
    act(database, "correct", cited, date=EventDate(When(date(2024, 3, 10), "day")))
    assert query(database, "SELECT last_date FROM events") == [(None,)]


def test_a_confirmed_toll_follows_only_later_news_and_is_then_to_be_checked_again(database, load):
    load(told("a", ARRESTS))
    act(database, "confirm", cite(database))
    for name, number, day, expected in (("b", "20", "05", 12), ("c", "30", "06", 30)):
        load(told(name, ARRESTS.replace("12", number), f"2024-03-{day}"))
        shown = query(database, "SELECT arrested, is_checked, confidence = 1 FROM event_details")
        assert shown == [(expected, expected == 12, expected == 12)]
    for _ in range(2):
        act(database, "confirm", cite(database))
    assert query(database, "SELECT arrested, is_checked FROM event_details") == [(30, True)]
    assert query(database, "SELECT count(*) FROM event_corrections") == [(2,)]


def test_a_corrected_status_moves_the_event_out_of_the_counts_and_back(database, load):
    load(told("a", NURSES))
    cited = cite(database)
    act(database, "correct", cited, status="past")
    load(told("b", NURSES_AGAIN))
    rebuild(database)
    assert query(database, "SELECT event_id FROM background_events") == [(cited,)]
    assert state(database)[:2] == [[], []]
    undo(database)
    assert (cite(database), grouping(database)) == (cited, ["ab"])


def test_a_later_report_joins_a_corrected_event_whether_it_is_right_or_repeats_the_mistake(
    database, load
):
    load(told("a", NURSES))
    cited = cite(database)
    act(database, "correct", cited, place=MOMBASA)
    right = "Some 900 nurses marched in Mombasa on Monday, protesting over their unpaid allowances."
    load(told("b", NURSES_AGAIN), told("c", right), told("d", STUDENTS))
    assert grouping(database) == ["abc", "d"]
    fields = f"SELECT place, size_high FROM events WHERE event_id = '{cited}'"
    assert query(database, fields) == [("Mombasa", 550)]
    undo(database)
    assert grouping(database) == ["a", "bc", "d"] and event_of(database, "a") == cited


def test_a_rejected_event_stays_out_through_reprints_edits_and_an_earlier_original(database, load):
    load(told("b", WIRE, "2024-03-06"), told("c", WIRE, "2024-03-07"), name="wire.jsonl")
    before, cited = state(database), cite(database)
    act(database, "reject", cited)
    assert state(database) == [[], [], []] and fate(database, cited) == ("withdrawn", None)
    assert query(database, "SELECT DISTINCT is_event FROM sentence_labels") == [(False,)]
    assert "rejected" in protestwire("events", "show", cited).stdout
    undo(database)
    assert state(database) == before

    act(database, "reject", cited)
    load(told("d", WIRE, "2024-03-08"), told("a", WIRE))
    edited = WIRE.replace("through", "noisily through")
    load(told("b", edited, "2024-03-06"), told("c", WIRE, "2024-03-07"), name="wire.jsonl")
    rebuild(database)
    assert state(database) == [[], [], []]
    undo(database)
    assert sorted("".join(grouping(database))) == list("abcd") and fate(database, cited)[1]


def test_an_earlier_original_joins_the_checked_event_of_its_reprint(database, load):
    load(told("b", WIRE, "2024-03-06"))
    cited = cite(database)
    act(database, "correct", cited, kind="group_clash")
    load(told("a", WIRE))
    assert (grouping(database), cite(database)) == (["ab"], cited)
    assert query(database, "SELECT DISTINCT kind FROM event_sentences") == [("group_clash",)]


def test_a_reprint_does_not_bring_back_a_rejected_event_when_its_original_is_rewritten(
    database, load
):
    load(told("a", WIRE), name="a.jsonl")
    load(told("b", WIRE, "2024-03-06"))
    act(database, "reject", cite(database))
    load(told("a", WEATHER), name="a.jsonl")
    assert grouping(database) == []
    undo(database)
    assert grouping(database) == ["b"]
    assert query(database, "SELECT count(*) FROM event_sentences") == [(2,)]


@pytest.mark.parametrize("action", ["reject", "correct"])
def test_a_later_reprint_carries_a_correction_on_when_the_original_is_rewritten(
    database, load, action
):
    load(told("a", WIRE), name="a.jsonl")
    facts = {"kind": "group_clash"} if action == "correct" else {}
    act(database, action, cite(database), **facts)
    kinds = "SELECT event_id, kind FROM events", "SELECT text, kind FROM event_sentences ORDER BY 1"
    before = [query(database, each) for each in kinds]
    load(told("b", WIRE, "2024-03-06"))
    assert query(database, "SELECT reprint_count FROM event_details") == [(1,)] * len(facts)
    load(told("a", WEATHER), name="a.jsonl")
    assert [query(database, each) for each in kinds] == before


def test_a_rejection_does_not_speak_for_a_sentence_that_is_added_or_labelled_later(database, load):
    farmers = "Farmers blocked a highway near Lyon on Sunday to protest against diesel prices."
    # No coder takes it for a part of the rejected event.
    missed = WEATHER
    load(told("a", farmers), told("b", f"{STUDENTS} {missed}"), name="news.jsonl")
    for name in "ab":
        act(database, "reject", event_of(database, name))
    load(told("a", f"{farmers} {NURSES}"), told("b", f"{STUDENTS} {missed}"), name="news.jsonl")
    label(database, "b", missed, "demonstration")
    assert query(database, "SELECT sentence FROM event_evidence ORDER BY 1") == [
        (NURSES,),
        (missed,),
    ]


def test_a_sentence_that_is_labelled_after_a_confirmation_becomes_its_evidence(database, load):
    missed = "They numbered 9,000 by the evening and would not leave."
    load(told("a", f"{NURSES} {missed}"))
    act(database, "confirm", cited := cite(database))
    label(database, "a", missed, "demonstration")
    assert query(database, "SELECT event_id FROM event_mentions") == [(cited,)] * 2


def test_a_correction_outweighs_earlier_votes_and_its_labels_go_only_with_it(database, load):
    load(told("a", NURSES))
    label(database, "a", NURSES, "demonstration", "coder2", "uncertain")
    label(database, "a", NURSES, "demonstration", "coder3", "second")
    act(database, "reject", cite(database))
    assert state(database) == [[], [], []]
    with pytest.raises(ProtestwireError, match="Undo them"):
        importing.remove_labels(database, "review: events")
    query(database, "DELETE FROM articles")
    undo(database)
    assert query(database, "SELECT is_event FROM sentence_labels") == [(True,)]


def test_a_corrected_or_added_event_takes_in_no_other_and_is_offered_it(database, load):
    elsewhere = NURSES.replace("Nairobi", "Mombasa").replace("500", "60")
    load(told("a", NURSES), told("b", elsewhere), told("c", WEATHER))
    cited, other = event_of(database, "a"), event_of(database, "b")
    act(database, "correct", cited, place=MOMBASA)
    with database.transaction() as cursor:
        event = correcting.current(cursor, cited)
        (offered,) = correcting.duplicates(cursor, event, 5)
    assert (offered.details["event_id"], offered.is_likely) == (other, True)
    add(database, "c", [0], event.check.facts)
    rebuild(database)
    assert grouping(database) == ["a", "b", "c"]
    act(database, "merge", cited, other)
    undo(database)
    assert query(database, "SELECT event_id FROM event_details WHERE NOT is_checked") == [(other,)]


def test_an_added_event_lasts_and_teaches_and_later_news_joins_it(database, load, blind_model):
    load(told("a", f"{WEATHER} {NURSES}"), told("b", STUDENTS))
    nurses, students = event_of(database, "a"), event_of(database, "b")
    with database.transaction() as cursor:
        facts = replace(correcting.current(cursor, nurses).check.facts, killed=2)
    beside = add(database, "b", [0], replace(facts, participants=("parents",)))
    rebuild(database)
    assert grouping(database) == ["a", "b", "b"]
    undo(database)
    assert (event_of(database, "b"), fate(database, beside)) == (students, ("withdrawn", None))

    reclassify(database, blind_model)
    added = add(database, "a", [1], facts)
    assert query(database, "SELECT event_id, killed, is_checked FROM event_details") == [
        (added, 2, True)
    ]
    with database.transaction() as cursor:
        (text,) = checked_texts(cursor)
    assert (text.events[0].sentences, text.events[0].counts["killed"]) == ((1,), 2)
    assert {span.role for span in text.events[0].spans} >= {"when", "where"}
    # Now the models find it too.
    reclassify(database, "default")
    load(told("c", NURSES_AGAIN))
    assert (grouping(database), event_of(database, "a")) == (["ac", "b"], added)


def test_only_a_rejection_as_no_event_teaches_and_only_in_the_articles_shown(database, load):
    load(told("a", NURSES), told("b", NURSES_AGAIN))
    cited, before = cite(database), state(database)
    for reason, taught in [("duplicate", []), ("wrong_status", []), ("no_event", [(NURSES,)])]:
        act(database, "reject", cited, reason, [article_id(database, "a")])
        assert grouping(database) == []
        assert query(database, "SELECT text FROM sentence_labels WHERE NOT is_event") == taught
        with database.transaction() as cursor:
            assert [text.sentences for text in checked_texts(cursor)] == taught
        undo(database)
    assert state(database) == before


def test_a_day_that_no_article_can_have_told_of_is_refused_unless_it_is_planned(database, load):
    load(told("a", NURSES))
    cited, ahead = cite(database), date.today() + timedelta(30)
    for facts, advice in [
        ({"date": EventDate(When(ahead, "day"))}, "in the future"),
        ({"last_date": ahead}, "in the future"),
        ({"date": EventDate(When(date(2024, 4, 4), "day"))}, "after its last article"),
    ]:
        with pytest.raises(ProtestwireError, match=advice):
            act(database, "correct", cited, **facts)
    act(database, "correct", cited, status="planned", date=EventDate(When(ahead, "day")))
    with pytest.raises(ProtestwireError, match="in the future"):
        act(database, "correct", cited, status="new")


def test_an_article_known_by_its_content_keeps_its_correction_when_it_is_completed(database, load):
    load({"text": NURSES, "date": "2024-03-05"}, name="news.jsonl")
    cited = cite(database)
    act(database, "correct", cited, kind="group_clash")
    load({"text": f"{NURSES} {WEATHER}", "date": "2024-03-05"}, name="news.jsonl")
    assert query(database, "SELECT event_id, kind FROM events") == [(cited, "group_clash")]
    assert query(database, "SELECT kind FROM event_sentences") == [("group_clash",)]


def test_rejecting_one_of_a_sentences_events_keeps_the_other_and_the_sentence(database, load):
    load(told("a", TWO_TOWNS))
    act(database, "reject", event_of(database, "a", "place = 'Prague'"))
    rebuild(database)
    assert query(database, "SELECT place FROM events") == [("Warsaw",)]
    assert query(database, "SELECT text FROM event_sentences") == [(TWO_TOWNS,)]
    act(database, "reject", cite(database))
    assert state(database) == [[], [], []]
    undo(database, 1)
    assert query(database, "SELECT place, sentence FROM events NATURAL JOIN event_evidence") == [
        ("Prague", TWO_TOWNS)
    ]
    assert query(database, "SELECT text FROM event_sentences") == [(TWO_TOWNS,)]


def test_a_change_to_an_event_that_has_changed_since_is_refused(database, load):
    load(told("a", NURSES))
    cited = cite(database)
    with database.transaction() as cursor:
        seen = correcting.current(cursor, cited).version
    load(told("b", NURSES_AGAIN))
    with pytest.raises(ProtestwireError, match="has changed"), database.transaction() as cursor:
        correcting.reject(cursor, cited, seen, "coder1")
    assert grouping(database) == ["ab"]


def test_a_confirmed_event_goes_and_returns_with_the_label_of_its_only_sentence(database, load):
    load(told("a", NURSES))
    cited = cite(database)
    act(database, "correct", cited, place=MOMBASA)
    label(database, "a", NURSES, None)
    assert state(database) == [[], [], []]
    with database.transaction() as cursor:
        reviewing.undo(cursor, "chosen", "coder1")
    assert query(database, "SELECT event_id, place FROM events") == [(cited, "Mombasa")]
