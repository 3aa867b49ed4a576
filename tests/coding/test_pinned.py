"""What a person checked against what another coder makes of the article. Its reports are given."""

from dataclasses import replace
from datetime import date

from protestwire.coding.article import EventArticle
from protestwire.coding.pinned import PinnedArticle, PinnedReport, with_labelled_kinds
from protestwire.schema.coded import Span
from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.labels import sentence_key
from protestwire.schema.places import Place

SENTENCES = ["Nurses marched.", "Two were held.", "Dockers struck too.", "It rained."]
ARTICLE = EventArticle("a", None, None, None, date(2024, 3, 5), SENTENCES, "en")
LYON = Place("FR", None, "Lyon", 1, 45.7, 4.8, "city")
LILLE = Place("FR", None, "Lille", 2, 50.6, 3.0, "city")
MONDAY = EventDate(When(date(2024, 3, 4), "day"))


def report(*positions, **facts):
    usual = {"kind": "demonstration", "date": MONDAY, "place": LYON, "confidence": 0.9}
    spans = tuple(Span(at, 0, 3, "who") for at in positions)
    return Report("a", positions, frozenset({"nurs"}), Facts(**usual | facts), spans=spans)


def pin(seen, shared=(), name="pw-1", **more):
    dismissed = tuple(sentence_key(text) for at, text in enumerate(SENTENCES) if at not in shared)
    texts = tuple(SENTENCES[at] for at in seen.positions)
    return PinnedReport(replace(seen, pinned_to=name, spans=()), texts, dismissed, **more)


def overruled(pins, *found):
    def part_of(whole, positions):
        facts = replace(whole.facts, arrested=whole.facts.arrested if 1 in positions else None)
        return replace(whole, positions=tuple(positions), facts=facts)

    return PinnedArticle(ARTICLE, pins, part_of).overrule(found)


def owners(reports):
    return [(one.pinned_to, one.positions) for one in reports]


def test_a_checked_report_keeps_what_was_seen_and_gains_the_coders_fields():
    coded = report(0, 1, status="past", kind="group_clash", place=LILLE, date=None, arrested=2)
    (kept,) = overruled([pin(report(0))], coded)
    assert kept.facts == replace(report(0).facts, arrested=2)
    assert (kept.pinned_to, kept.positions, kept.spans) == ("pw-1", (0, 1), coded.spans)


def test_it_stands_when_the_coder_finds_nothing_or_only_another_event():
    assert owners(overruled([pin(report(0))])) == [("pw-1", (0,))]
    other = report(2, kind="industrial_action")
    assert owners(overruled([pin(report(0))], other)) == [("pw-1", (0,)), (None, (2,))]


def test_the_same_event_in_other_sentences_is_not_counted_again():
    assert owners(overruled([pin(report(1))], report(0))) == [("pw-1", (0, 1))]
    assert owners(overruled([pin(report(1), is_rejected=True)], report(0))) == [("pw-1", (1,))]


def test_another_event_stays_but_takes_nothing_from_the_checked_sentences():
    found = report(0), report(1, 2, kind="industrial_action", place=LILLE, arrested=2)
    kept = overruled([pin(report(0, 1))], *found)
    assert owners(kept) == [("pw-1", (0, 1)), (None, (2,))] and kept[1].facts.arrested is None
    shared = pin(report(0, 1), shared=[1, 2])
    assert overruled([shared], *found)[1] == found[1]


def test_another_town_of_a_checked_sentence_stays():
    lille = report(0, 1, place=LILLE)
    assert overruled([pin(report(0))], lille, report(0, 1))[1:] == [lille]


def test_a_labelled_kind_holds_for_each_town_but_not_for_two_events_of_a_sentence():
    def kinds(*reports):
        return [one.facts.kind for one in with_labelled_kinds(reports, {0: "industrial_action"})]

    assert kinds(report(0), report(0, place=LILLE)) == ["industrial_action"] * 2
    assert kinds(report(0), replace(report(0), tie_breaker=1)) == ["demonstration"] * 2
    assert kinds(report(0), report(0, kind="group_clash")) == ["demonstration", "group_clash"]


def test_a_rejection_covers_all_that_the_coder_makes_of_its_sentences_but_no_other_event():
    found = report(0, 1), report(0, place=LILLE)
    assert owners(overruled([pin(report(0), is_rejected=True)], *found)) == [("pw-1", (0,))]
    one_of_two = pin(report(0), shared=[0], is_rejected=True)
    assert owners(overruled([one_of_two], found[1])) == [("pw-1", (0,)), (None, (0,))]


def test_events_that_a_person_keeps_apart_do_not_share_casualties():
    pins = [pin(report(0, 1)), pin(report(2), name="pw-2")]
    kept = overruled(pins, report(0, 1, 2, arrested=2))
    assert [(one.pinned_to, one.facts.arrested) for one in kept] == [("pw-1", 2), ("pw-2", None)]
