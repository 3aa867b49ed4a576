from dataclasses import replace
from datetime import date

from protestwire.events.content import content_words
from protestwire.events.dates import When
from protestwire.events.lineage import original_of
from protestwire.events.merging import merge
from protestwire.events.places import Place
from protestwire.events.reports import Facts, Report

PARIS = Place("FR", "Île-de-France", "Paris", 1, 48.85, 2.35, "city")
LYON = Place("FR", "Rhône-Alpes", "Lyon", 2, 45.75, 4.85, "city")
FACTS = Facts("demonstration", When(date(2024, 3, 4), "day"), False, PARIS, None, (), (), 1.0)


def report(name, text, **facts):
    return Report(name, (0,), content_words([text], set()), replace(FACTS, **facts))


def names(*reports):
    return sorted("".join(sorted(one.article_id for one in group)) for group in merge(reports))


def test_the_words_of_any_protest_prove_nothing():
    assert names(
        report("a", "(Reuters) - Hundreds chanted slogans and waved banners against pension cuts."),
        report("b", "(Reuters) - Dozens chanted slogans and waved banners against bullfighting."),
    ) == ["a", "b"]


def test_other_participants_or_another_town_are_another_event():
    assert names(
        report("a", "They marched over pay.", participants=("nurses",)),
        report("b", "They marched over pay.", participants=("teachers",)),
        report("c", "They marched over pay.", participants=("nurses",), place=LYON),
    ) == ["a", "b", "c"]


def test_a_report_joins_two_that_share_no_word():
    one, other = report("a", "doctors clinics queues beds"), report("b", "health budget cuts debt")
    assert names(one, other) == ["a", "b"]
    assert names(one, other, report("c", "doctors clinics health budget")) == ["abc"]


def test_an_event_that_a_reprint_adds_is_no_mention_of_the_originals():
    original = {1: report("a", "Pensioners marched against cuts.")}
    assert original_of(report("b", "Pensioners rallied."), original) == 1
    assert original_of(report("b", "Farmers blocked a highway."), original) is None
