"""Corrections of events show at once, and outlive whatever the pipeline does later."""

import random
from dataclasses import replace
from datetime import date

import pytest

from protestwire.errors import ProtestwireError
from protestwire.events.dates import When
from protestwire.events.places.typed import meanings
from protestwire.models.labels import LabelledSentence
from protestwire.stages import correcting, labels, reviewing
from protestwire.stages.events import settle_events
from protestwire.store import event_backlog, threshold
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
from tests.retraining_samples import LEARNING, trained
from tests.support import WEATHER, protestwire, query, write_lines

TWO_TOWNS = "Thousands of protesters marched in Warsaw and Prague on Monday against a press law."
FIELDS = "SELECT kind, event_date::text, date_precision, place FROM events"
(LYON,), (MOMBASA,) = meanings("Lyon"), meanings("Mombasa")


@pytest.fixture(scope="module")
def blind_model(tmp_path_factory):
    """It finds no event in these tests' articles."""
    news = [NURSES, NURSES_AGAIN, STUDENTS, TWO_TOWNS, *WIRE.split(". ")]
    rows = [LabelledSentence(text, False, None, "train") for text in news * 20]
    return trained(tmp_path_factory.mktemp("blind") / "blind", LEARNING + rows)


@pytest.fixture
def load(run, tmp_path):
    def load_file(*records, name=None):
        run(write_lines(tmp_path / (name or f"{len(list(tmp_path.iterdir()))}.jsonl"), *records))

    return load_file


def act(database, action, event_id, *more, by="coder1", **facts):
    with database.transaction() as cursor:
        event = correcting.current(cursor, event_id)
        if facts:
            more = (replace(event.check.facts, **facts),)
        return getattr(correcting, action)(cursor, event_id, event.version, by, *more)


def undo(database, correction=None):
    latest = "SELECT max(correction_id) FROM event_corrections WHERE undone_at IS NULL"
    correction = correction or query(database, latest)[0][0]
    with database.transaction() as cursor:
        correcting.undo(cursor, correction, "coder2")


def rebuild(database):
    with database.transaction() as cursor:
        event_backlog.add_all(cursor)
    settle_events(database)


def state(database):
    tables = ("events", "event_mentions", "event_sentences")
    return [sorted(query(database, f"SELECT * FROM {table}"), key=repr) for table in tables]


def test_a_correction_shows_everywhere_and_outlives_a_model_that_sees_nothing(
    database, load, blind_model
):
    load(told("a", NURSES), told("b", STUDENTS))
    cited = event_of(database, "a")
    when = When(date(2024, 2, 1), "month")
    act(database, "correct", cited, kind="industrial_action", when=when, place=MOMBASA)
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
    with database.transaction() as cursor:
        threshold.change(cursor, 1)
    rebuild(database)
    assert (cite(database), query(database, FIELDS)) == (cited, corrected)
    assert query(database, sentences) == [(NURSES, "industrial_action", "coder1")]
    with database.transaction() as cursor:
        (learnt,) = labels.in_use(cursor, ("train", "validation"))
    assert (learnt.text, learnt.is_event, learnt.kind) == (NURSES, True, "industrial_action")

    undo(database)
    assert (grouping(database), query(database, sentences)) == ([], [])
    assert query(database, "SELECT count(*) FROM labelled_articles") == [(0,)]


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
    assert query(database, fields) == [("Mombasa", 990)]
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
    film = "A film shows crowds who marched in protest through Nairobi, chanting slogans."
    missed = "They numbered 9,000 by the evening and would not leave."
    load(told("a", film), told("b", f"{STUDENTS} {missed}"), name="news.jsonl")
    for name in "ab":
        act(database, "reject", event_of(database, name))
    load(told("a", f"{film} {NURSES}"), told("b", f"{STUDENTS} {missed}"), name="news.jsonl")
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
        labels.remove_labels(database, "review: events")
    query(database, "DELETE FROM articles")
    undo(database)
    assert query(database, "SELECT is_event FROM sentence_labels") == [(True,)]


def test_the_page_is_told_when_a_corrected_event_takes_in_another(database, load):
    load(told("a", NURSES), told("b", NURSES.replace("Nairobi", "Mombasa").replace("500", "60")))
    other = event_of(database, "b")
    act(database, "correct", event_of(database, "a"), place=MOMBASA)
    ((description,),) = query(database, "SELECT description FROM event_corrections")
    assert grouping(database) == ["ab"] and description.endswith(f"took in, {other}")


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


def test_a_split_parts_one_articles_sentences_and_the_rules_do_not_rejoin_them(database, load):
    also = "Some 40 nurses also staged a sit-in over allowances at a hospital in Nairobi."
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
        action, more, facts = choose.choice(
            [
                ("confirm", (), {}),
                ("reject", (), {}),
                ("merge", (choose.choice(ids),), {}),
                ("split", ({choose.choice(mentions)},), {}),
                ("correct", (), {"kind": choose.choice(["group_clash", "armed_militancy"])}),
                ("correct", (), {"place": choose.choice([LYON, MOMBASA, None])}),
                ("correct", (), {"when": choose.choice([When(date(2024, 3, 3), "day"), None])}),
            ]
        )
        try:
            act(database, action, one, *more, **facts)
        except ProtestwireError as error:
            assert "has changed" not in str(error)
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
