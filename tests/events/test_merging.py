import random
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire import lang
from protestwire.events.candidates import MOST_COMPARED, batches, pairs_in
from protestwire.events.content import content_words
from protestwire.events.days import told_days
from protestwire.events.joining import Membership, sort_out
from protestwire.events.lineage import copies_in
from protestwire.events.merging import facts_of, merge
from protestwire.events.sameness import Profile
from protestwire.events.stretches import groups_in, stretches
from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.places import Place, are_apart

PARIS = Place("FR", "Île-de-France", "Paris", 1, 48.85, 2.35, "city")
LYON = Place("FR", "Rhône-Alpes", "Lyon", 2, 45.75, 4.85, "city")
RHONE = Place("FR", "Rhône-Alpes", None, 3, 45.5, 5.3, "region")
FRANCE = Place("FR", None, None, 4, 47.0, 2.5, "country")
CLASH = {"kind": "group_clash", "forms": ("clash",), "issues": ("religion",), "place": LYON}
BOMB = {"kind": "armed_militancy", "forms": ("bombing",)}
STRIKE = {"kind": "industrial_action", "forms": ("strike",), "issues": ("labour",)}


def march(day):
    return date.fromordinal(date(2024, 3, 1).toordinal() + day - 1)


def report(name, text, day=4, undated=False, at=0, published=None, **facts):
    """An undated one has `day` as its day of publication."""
    when = EventDate(When(march(day), "day"), undated)
    told = replace(Facts(kind="demonstration", date=when, place=PARIS, confidence=1.0), **facts)
    words = content_words([text], set(), lang.default())
    return Report(name, (at,), words, told, published_on=march(published or day))


def merged(*reports):
    (group,) = merge(reports)
    return facts_of(group)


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


def test_one_grievance_does_not_make_two_trades_one_but_a_shared_crowd_does():
    def by(name, who, text):
        return report(name, text, participants=(who,), forms=("march",), issues=("labour",))

    nurses = by("a", "nurses", "Nurses marched over unpaid wages.")
    assert names(nurses, by("b", "teachers", "Teachers marched over unpaid wages.")) == ["a", "b"]
    assert names(nurses, by("b", "medics", "Medics and nurses want their wages.")) == ["ab"]


def test_a_report_joins_two_that_share_no_word():
    one, other = report("a", "doctors clinics queues beds"), report("b", "health budget cuts debt")
    assert names(one, other) == ["a", "b"]
    assert names(one, other, report("c", "doctors clinics health budget")) == ["abc"]


def test_mentions_without_a_date_or_a_town_join_the_event():
    facts = merged(
        report("a", "Two congregations fought outside a market.", **CLASH),
        report("b", "The bishop condemned it.", 7, undated=True, at=3, **CLASH),
        report("c", "Traders count their losses.", 6, undated=True, **CLASH | {"place": RHONE}),
    )
    assert (facts.date, facts.place) == (EventDate(When(march(4), "day")), LYON)


def test_a_later_days_own_news_is_another_event_though_it_has_no_date():
    first = report("a", "A bomb hit a bakery.", killed=6, **BOMB)
    news = report("b", "A bomb hit a barber.", 7, undated=True, killed=7, **BOMB)
    assert names(first, news) == ["a", "b"]
    assert names(first, replace(news, positions=(5,))) == ["ab"]


def test_a_vague_report_does_not_make_one_event_of_two_towns_or_days():
    text, nurses = "Nurses marched over unpaid allowances.", {"participants": ("nurses",)}
    vague = report("c", text, 6, undated=True, place=FRANCE, **nurses)
    for other in ({"place": LYON}, {"day": 5}):
        found = names(report("a", text, **nurses), report("b", text, **nurses | other), vague)
        assert found in (["a", "bc"], ["ac", "b"])


def test_a_strike_of_weeks_is_one_event_with_a_last_date():
    def strike(name, day, **more):
        return report(name, "The docks are idle.", day, participants=("dockers",), **STRIKE | more)

    facts = merged(
        strike("a", 4),
        strike("b", 5),
        *(strike(f"c{n}", n, undated=True, is_ongoing=True, last_date=march(n)) for n in (9, 14)),
        strike("d", 4, published=25, is_ongoing=True, last_date=march(25)),
    )
    assert (facts.when.day, facts.last_date, facts.is_ongoing) == (march(4), march(25), True)
    assert names(strike("a", 4), strike("b", 18)) == ["a", "b"]


def test_a_counter_protest_stays_apart_however_many_papers_use_the_same_words():
    text, issue = "Rival crowds faced off over an asylum hostel.", {"issues": ("migration",)}
    for others in ("counter-protesters", "anti-fascists"):
        reports = [
            replace(report(name, text, participants=(who,), **issue), tie_breaker=number)
            for name in "abcde"
            for number, who in enumerate(("nationalists", others))
        ]
        sides = [facts_of(group).participants for group in merge(reports)]
        assert sides == [("nationalists",), (others,)]
    assert names(
        report("a", text, participants=("protesters",), **issue),
        report("b", text, participants=("counter-protesters",), issues=("ethnicity",)),
    ) == ["a", "b"]
    assert names(
        report("a", text, participants=("nationalists",), **issue),
        report("b", text, participants=("students",), targets=("a nationalist rally",), **issue),
    ) == ["a", "b"]


def test_casualties_are_the_latest_figure_even_if_it_is_lower():
    tolls = [("a", 4, 9, 30), ("b", 5, 14, None), ("c", 6, 12, None), ("d", 7, None, None)]
    facts = merged(
        *(
            report(name, "A bomb hit a bakery.", published=day, killed=dead, injured=hurt, **BOMB)
            for name, day, dead, hurt in tolls
        )
    )
    assert (facts.killed, facts.injured) == (12, 30)


def test_most_reports_outvote_one_on_kind_day_and_length():
    text = "Two congregations fought outside a market."
    right = [report(name, text, killed=20, **CLASH) for name in "cdef"]
    facts = merged(
        report("a", text, 3, killed=20, **CLASH | {"kind": "demonstration"}),
        report("b", text, is_ongoing=True, last_date=march(6), **CLASH),
        *right,
    )
    assert (facts.kind, facts.when.day, facts.last_date) == ("group_clash", march(4), None)


def test_other_papers_outweigh_an_article_that_tells_one_event_twice():
    text = "Two congregations fought outside a market."
    twice = [report("a", text, **CLASH), report("a", text, at=4, **CLASH | {"place": RHONE})]
    assert names(*twice) == ["a", "a"]
    assert names(*twice, *(report(name, text, **CLASH) for name in "bcd")) == ["aabcd"]


def test_a_story_with_more_reports_than_are_compared_is_one_event():
    reports = [report(str(n), "A bomb hit a bakery.", **BOMB) for n in range(MOST_COMPARED + 20)]
    assert len(merge(reports)) == 1


@pytest.mark.parametrize(("seed", "stories"), enumerate([1, 2, 7, 30, 300]))
def test_a_crowd_of_stories_is_told_apart_in_any_order(seed, stories):
    """Each story's words are in all its reports. Some are dated later, or name no town."""
    chance = random.Random(seed)
    told = [[] for _ in range(stories)]
    for number in range(3 * MOST_COMPARED):
        story = chance.randrange(stories)
        words = {f"{story}-{n}" for n in range(5)} | {str(chance.random())}
        vague = chance.choice([{}] * 8 + [{"day": 5, "undated": True}, {"place": FRANCE}])
        told[story].append(replace(report(f"{seed}-{number}", "", **vague), words=frozenset(words)))
    reports = [one for story in told for one in story]
    groups = merge(reports)
    assert set(map(frozenset, groups)) == {frozenset(story) for story in told if story}
    assert groups == merge(chance.sample(reports, len(reports)))


def test_in_a_crowd_neither_a_report_of_both_nor_the_same_words_join_two_events():
    fees, trees = "tuition fees campus loans", "metro depot felling forest"
    reports = [
        report(f"a{n}", (fees, trees)[n % 2], participants=(("students", "residents")[n % 2],))
        for n in range(2 * MOST_COMPARED)
    ]
    both = report("a", f"{fees} {trees}")
    assert sorted(map(len, merge([both, *reports]))) == [MOST_COMPARED, MOST_COMPARED + 1]
    sides = [
        replace(report(f"a{n}", fees, participants=(who,)), tie_breaker=side)
        for n in range(MOST_COMPARED)
        for side, who in enumerate(("nationalists", "counter-protesters"))
    ]
    assert [len(group) for group in merge(sides)] == [MOST_COMPARED] * 2


def test_comparisons_grow_no_faster_than_a_crowd():
    def compared(size):
        reports = (report(str(n), "wages pensions hours", 4 + n % 2) for n in range(size))
        (alike,) = batches([Profile.of(one) for one in reports])
        return sum(len(list(pairs)) for pairs, _ in pairs_in(alike))

    assert compared(3_000) < 3.3 * compared(1_000)


def test_towns_within_reach_are_one_place_in_any_direction():
    for north, east, events in [(0.22, 0, 1), (-0.22, 0, 1), (0, 0.3, 1), (0.23, 0, 2), (0, 1, 2)]:
        near = Place("FR", None, "Other", 9, 48.85 + north, 2.35 + east, "city")
        text = "Nurses marched over unpaid allowances."
        assert len(names(report("a", text), report("b", text, place=near))) == events


def test_news_of_two_checked_events_stays_where_it_was_or_joins_the_likelier():
    fees, rent = "tuition fees campus", "rent landlords campus"
    pinned = [
        replace(report(f"{text}{n}", text), pinned_to=text)
        for text in (fees, rent)
        for n in range(30)
    ]
    new, old = report("new", rent), report("old", rent)
    were = {new: Membership(), old: Membership(fees, is_checked=True)}
    assert sort_out([[*pinned, new, old]], [], were) == ([], {new: rent, old: fees})
    assert sort_out([[*pinned[:30], new]], [], were) == ([], {new: fees})


def test_a_change_to_a_long_strike_reads_all_of_it():
    reports = [
        report(str(n), "Idle docks.", n, undated=True, is_ongoing=True, **STRIKE)
        for n in range(1, 300, 5)
    ]

    def read(stretch):
        return [r for r in reports if stretch.days.overlaps(told_days(r.facts.when.day, None))]

    (stretch,) = stretches([("new", "FR", march(296), None)])
    assert [len(group) for group in groups_in(stretch, read)] == [len(reports)]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_each_report_is_in_one_group_of_agreeing_places_in_any_order(seed):
    chance = random.Random(seed)
    reports = [
        report(
            chance.choice("abcdefgh"),
            " ".join(chance.sample(["wages", "fees", "fuel", "rent"], 2)),
            chance.randint(1, 12),
            undated=chance.random() < 0.5,
            at=number,
            is_ongoing=chance.random() < 0.2,
            **chance.choice([CLASH, BOMB, STRIKE])
            | {"place": chance.choice([PARIS, LYON, RHONE, FRANCE, None])},
        )
        for number in range(25)
    ]
    groups = merge(reports)
    assert groups == merge(chance.sample(reports, len(reports)))
    assert sorted(one.key for group in groups for one in group) == sorted(r.key for r in reports)
    for group in groups:
        assert not any(are_apart(a.facts.place, b.facts.place) for a in group for b in group)


def test_an_event_that_a_reprint_adds_is_no_mention_of_the_originals():
    original = {1: report("a", "Pensioners marched against cuts.")}
    assert copies_in([original, {7: report("b", "Pensioners rallied.")}]) == {7: 1}
    added = [
        {number: report(name, "Farmers blocked a highway.")}
        for number, name in [(7, "b"), (8, "c")]
    ]
    assert copies_in([original, *added]) == {8: 7}
