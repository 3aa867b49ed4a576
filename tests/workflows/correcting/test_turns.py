"""Who is given which article, and what their agreement comes to."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from protestwire.errors import ProtestwireError
from protestwire.store.events.checking_queue import Queue
from protestwire.workflows.checking import turns
from protestwire.workflows.checking.agreement import Agreement
from protestwire.workflows.coder.checked_texts import checked_texts
from tests.event_samples import NURSES, NURSES_AGAIN, article_id, told
from tests.support import query
from tests.workflows.correcting.steps import MOMBASA

TWICE = Queue(percent_twice=100)


def take(database, by):
    with database.transaction() as cursor:
        coding = turns.take(cursor, TWICE, by).coding
        return coding and (coding.turn, coding.version, coding.events)


def step(database, taken, action):
    turn, seen, _ = taken
    with (
        database.transaction() as cursor,
        turns.working(cursor, TWICE, turn.checked_by, turn.article_id, seen) as coding,
    ):
        action(coding)


def test_two_people_check_one_event_in_two_articles_and_each_others_blind(database, load):
    arrests = f"{NURSES_AGAIN} Police arrested 12 of the marching nurses."
    load(told("a", NURSES), told("b", arrests, "2024-03-06"))
    ana, ben = take(database, "ana"), take(database, "ben")
    assert [one[0].article_id for one in (ana, ben)] == [article_id(database, it) for it in "ab"]
    assert take(database, "cleo") is None

    step(database, ana, turns.finish)
    with database.transaction() as cursor:
        (text,) = checked_texts(cursor)
    (event,) = ben[2]
    assert (event.facts.arrested, event.article_count, text.events[0].counts) == (12, 2, {})
    step(database, ben, lambda coding: coding.correct(0, replace(event.facts, place=MOMBASA)))
    with pytest.raises(ProtestwireError, match="have changed"):
        step(database, ben, turns.finish)

    query(database, "UPDATE article_checks SET checked_at = now() - interval '1 hour'")
    second = take(database, "cleo")
    assert second[0].is_second and second[2][0].facts == event.facts
    step(database, second, turns.finish)
    step(database, take(database, "cleo"), turns.finish)
    with pytest.raises(ProtestwireError, match="finished already"):
        step(database, ben, turns.finish)
    assert take(database, "ben") is None and take(database, "ana")[0].is_second


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_kappa_is_cohens(answers):
    kappa = Agreement.of("", answers).kappa
    if len({answer for pair in answers for answer in pair}) == 1:
        assert kappa is None
    else:
        assert kappa == pytest.approx(cohen_kappa_score(*zip(*answers, strict=True)))
