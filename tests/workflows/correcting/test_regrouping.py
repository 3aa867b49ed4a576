"""Merging and splitting events, and undoing any run of corrections."""

import random
from datetime import date

import pytest

from protestwire.errors import ProtestwireError
from protestwire.schema.dates import EventDate, When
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
    reclassify,
    told,
)
from tests.support import query
from tests.workflows.correcting.steps import (
    KENYA,
    LYON,
    MOMBASA,
    TWO_TOWNS,
    act,
    rebuild,
    state,
    undo,
)


def test_a_merge_keeps_the_older_id_and_a_split_gives_the_other_back(database, load, blind_model):
    load(told("a", NURSES))
    older = cite(database)
    load(told("b", WIRE), told("c", WIRE, "2024-03-06"))
    newer = event_of(database, "b")
    assert act(database, "merge", newer, older) == older
    reclassify(database, blind_model)
    assert (grouping(database), fate(database, newer)) == (["abc"], ("merged", older))
    assert query(database, "SELECT place FROM events") == [("Lyon",)]

    leaving = {(article_id(database, "b"), at) for at in range(4)}
    assert act(database, "split", older, leaving) == newer
    reclassify(database, "default")
    assert grouping(database) == ["a", "bc"]
    places = dict(query(database, "SELECT event_id, place FROM events"))
    assert places == {older: "Nairobi", newer: "Lyon"}
    with pytest.raises(ProtestwireError, match="Undo the later first"):
        undo(database, 1)


def test_a_correction_wins_a_merge_and_goes_with_its_own_sentences_in_a_split(database, load):
    load(told("a", NURSES))
    load(told("b", STUDENTS))
    older, newer = event_of(database, "a"), event_of(database, "b")
    act(database, "correct", older, place=KENYA)
    places = "SELECT event_id, coalesce(place, country_code) FROM events"
    for opened, other, leaving in [(older, newer, "a"), (newer, older, "b")]:
        act(database, "merge", opened, other)
        assert query(database, places) == [(older, "KE")]
        act(database, "split", older, {(article_id(database, leaving), 0)})
        assert dict(query(database, places)) == {older: "KE", newer: "Nairobi"}
        assert event_of(database, "a") == older
    merges = query(database, "SELECT description FROM event_corrections WHERE action = 'merge'")
    assert ["the place" in description for (description,) in merges] == [False, True]


def test_a_split_parts_one_articles_sentences_and_the_coder_does_not_rejoin_them(database, load):
    also = "Some 40 of the marchers then sat down outside the health ministry in Nairobi."
    load(told("a", f"{NURSES} {also}"), told("b", NURSES_AGAIN))
    before, cited = state(database), cite(database)
    with pytest.raises(ProtestwireError, match="leave some unticked"):
        act(database, "split", cited, set())
    new = act(database, "split", cited, {(article_id(database, "a"), 1)})
    rebuild(database)
    sizes = dict(query(database, "SELECT event_id, size_high FROM events"))
    assert (grouping(database), sizes) == (["a", "ab"], {cited: 550, new: 44})
    undo(database)
    assert state(database) == before and fate(database, new) == ("merged", cited)


@pytest.mark.parametrize("seed", range(4))
def test_any_corrections_outlive_a_rebuild_and_undo_to_the_start(database, load, seed):
    texts = [NURSES, NURSES_AGAIN, STUDENTS, WIRE, WIRE, TWO_TOWNS, f"{STUDENTS} {TWO_TOWNS}"]
    load(*(told(number, text) for number, text in enumerate(texts)))
    choose = random.Random(seed)
    states = [state(database)]
    for _ in range(8):
        ids = [row[0] for row in states[-1][0]]
        if not ids:
            break
        one = choose.choice(ids)
        mentions = [row[1:] for row in states[-1][1] if row[0] == one]
        made = query(database, "SELECT count(*) FROM event_corrections")
        action, more, facts = choose.choice(
            [
                ("confirm", (), {}),
                ("reject", (), {}),
                ("confirm", ([choose.choice(mentions)[0]],), {}),
                ("separate", (choose.choice(mentions)[0],), {}),
                ("merge", (choose.choice(ids),), {}),
                ("split", ({choose.choice(mentions)},), {}),
                ("correct", (), {"kind": choose.choice(["group_clash", "armed_militancy"])}),
                ("correct", (), {"place": choose.choice([LYON, MOMBASA, None])}),
                (
                    "correct",
                    (),
                    {"date": choose.choice([EventDate(When(date(2024, 3, 3), "day")), None])},
                ),
            ]
        )
        try:
            act(database, action, one, *more, **facts)
        except ProtestwireError as error:
            assert "has changed" not in str(error)
            continue
        if made == query(database, "SELECT count(*) FROM event_corrections"):
            continue
        states.append(state(database))
        rebuild(database)
        assert state(database) == states[-1]
        current = query(database, "SELECT cited_id FROM event_ids WHERE state = 'current'")
        assert {row[0] for row in states[-1][0]} == {row[0] for row in states[-1][1]}
        assert sorted(current) == sorted(row[:1] for row in states[-1][0])

    def without_ids(found):
        fields = {row[0]: row[1:] for row in found[0]}
        return sorted(repr((fields[event_id], rest)) for event_id, *rest in found[1]), found[2]

    assert len(states) > 3
    for earlier in states[-2::-1]:
        undo(database)
        assert without_ids(state(database)) == without_ids(earlier)
