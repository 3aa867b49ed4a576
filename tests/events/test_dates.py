from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.events.dates import Dated, When, dates_in

WEDNESDAY = date(2025, 1, 1)
THURSDAY = date(2021, 6, 17)


def show(sentence, published=THURSDAY):
    return [
        f"{dated.role} {dated.when.day} {dated.when.precision}" if dated.when else dated.role
        for dated in dates_in(sentence, published)
    ]


def test_periods_end_and_overlap():
    february = When(date(2024, 2, 1), "month")
    week = When(date(2024, 2, 26), "week")
    assert (february.last_day, week.last_day) == (date(2024, 2, 29), date(2024, 3, 3))
    assert When(date(2024, 1, 1), "year").last_day == date(2024, 12, 31)
    assert february.overlaps(week) and week.overlaps(february)
    assert not february.overlaps(When(date(2024, 3, 1), "day"))
    assert When(date(9999, 12, 27), "week").last_day == date.max


def test_a_weekday_is_the_latest_on_or_before_publication():
    assert dates_in("Farmers rallied on Sunday.", WEDNESDAY) == [
        Dated(When(date(2024, 12, 29), "day"), "event")
    ]
    assert show("Farmers rallied on Wednesday.", WEDNESDAY) == ["event 2025-01-01 day"]
    assert show("Farmers rallied last Wednesday.", WEDNESDAY) == ["event 2024-12-25 day"]
    assert show("Students marched today.", date(2021, 4, 7)) == ["event 2021-04-07 day"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("on MON", "2021-06-14 day"),
        ("Tues. in the rain", "2021-06-15 day"),
        ("on Sat.", "2021-06-12 day"),
        ("after Friday prayers", "2021-06-11 day"),
        ("on Monday last week", "2021-06-07 day"),
        ("tonight", "2021-06-17 day"),
        ("this morning", "2021-06-17 day"),
        ("overnight", "2021-06-16 day"),
        ("overnight on Monday", "2021-06-14 day"),
        ("last night", "2021-06-16 day"),
        ("the day before yesterday", "2021-06-15 day"),
        ("three days ago", "2021-06-14 day"),
        ("two weeks ago", "2021-05-31 week"),
        ("a year ago", "2020-01-01 year"),
        ("at the weekend", "2021-06-07 week"),
        ("this week", "2021-06-14 week"),
        ("earlier this month", "2021-06-01 month"),
        ("last month", "2021-05-01 month"),
        ("last year", "2020-01-01 year"),
        ("last March", "2021-03-01 month"),
        ("last June", "2020-06-01 month"),
        ("in May", "2021-05-01 month"),
        ("in August", "2020-08-01 month"),
        ("in May 2019", "2019-05-01 month"),
        ("in May last year", "2020-05-01 month"),
        ("on 4 March", "2021-03-04 day"),
        ("on the 4th of March 2019", "2019-03-04 day"),
        ("on Sept. 4", "2020-09-04 day"),
        ("on March 4th, 2019", "2019-03-04 day"),
        ("on Monday, June 7", "2021-06-07 day"),
        ("on 29 February", "2020-02-29 day"),
        ("on 2019-03-04", "2019-03-04 day"),
        ("on 25/04/2021", "2021-04-25 day"),
        ("on 04/25/2021", "2021-04-25 day"),
        ("on 3-5 March", "2021-03-03 day"),
        ("on March 3–5, 2019", "2019-03-03 day"),
        ("from 28 December to 3 January 2019", "2018-12-28 day"),
        ("from Monday to Wednesday", "2021-06-14 day"),
        ("since Monday", "2021-06-14 day"),
        ("in 1976", "1976-01-01 year"),
        ("on\xa04\n March", "2021-03-04 day"),
    ],
)
def test_phrases(words, expected):
    assert show(f"Nurses marched {words}") == [f"event {expected}"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The strike entered its third day on Friday.", ["event 2021-06-09 day"]),
        ("The strike enters its second week.", ["event 2021-06-07 week"]),
        ("The 1976 march changed the town.", ["event 1976-01-01 year"]),
        ("The 2000 riots changed the town.", ["event 2000-01-01 year"]),
        ("She survived 9/11.", ["event 2001-09-11 day"]),
        ("He survived the July 7 bombings.", ["event 2020-07-07 day"]),
        ("In March 20 people were killed in riots.", ["event 2021-03-01 month"]),
        ("On March 20 protesters blocked the road.", ["event 2021-03-20 day"]),
        ("On March 4, 2000 people marched.", ["event 2021-03-04 day"]),
        ("PARIS, March 4 (Reuters) - Clerks struck on Monday.", ["event 2021-06-14 day"]),
        (
            "Students marched on Sunday to mark the 1976 uprising.",
            ["event 2021-06-13 day", "event 1976-01-01 year"],
        ),
        ("Police said on Tuesday that miners had rioted.", ["speech 2021-06-15 day"]),
        ("Miners rioted, police said on Tuesday.", ["speech 2021-06-15 day"]),
        ("On Tuesday, police arrested six over the riot.", ["speech 2021-06-15 day"]),
        ("Miners rioted on Tuesday, police said.", ["event 2021-06-15 day"]),
        ("Police said two men died on Tuesday in the riot.", ["event 2021-06-15 day"]),
        ("Police said Monday's attack was planned.", ["event 2021-06-14 day"]),
        (
            "Police said on Tuesday that miners rioted on Sunday.",
            ["event 2021-06-13 day", "speech 2021-06-15 day"],
        ),
        (
            "He was sentenced on Monday for the 2005 bombing.",
            ["event 2005-01-01 year", "speech 2021-06-14 day"],
        ),
        ("Nurses will march on Friday.", ["future 2021-06-18 day"]),
        ("On Friday, nurses will march.", ["future 2021-06-18 day"]),
        ("Nurses to strike on Monday", ["future 2021-06-21 day"]),
        ("A rally is planned for 2 July.", ["future 2021-07-02 day"]),
        ("A rally will be held in August.", ["future 2021-08-01 month"]),
        ("Nurses strike next week.", ["future 2021-06-21 week"]),
        ("Nurses strike tomorrow.", ["future 2021-06-18 day"]),
        (
            "Unions said on Monday they would strike on Friday.",
            ["future 2021-06-18 day", "speech 2021-06-14 day"],
        ),
        ("Nurses marched against a law that will cut pay on Monday.", ["event 2021-06-14 day"]),
        ("Miners rioted here years ago.", ["past"]),
        ("Miners rioted in the 1990s.", ["past"]),
        ("An earlier attack killed two.", ["past"]),
        ("They had previously blocked the road.", ["past"]),
    ],
)
def test_roles_and_order(sentence, expected):
    assert show(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "We may march to a second site, organisers said.",
        "They joined in March for Life and the Women's March 2017.",
        "A crowd of 2000 people and 2,000 more marched in 2000 villages.",
        "The Sunday Times and USA Today covered the Black Friday strike.",
        "They marched for the Good Friday Agreement, the Sun reported.",
        "They believed in April Jones and filled May 1st Square.",
        "PARIS, March 4 (Reuters) - Clerks struck.",
        "LIMA, June 3 - Clerks struck.",
        "Clerks strike June 15, 2021 00:00 IST Clerks struck.",
        "Clerks struck on 31 February 2020.",
        "Clerks struck on 03/04/2021.",
        "Clerks marched in Mon State.",
        "Students marched to mark the 1976 uprising.",
        "Students protested against the killing of a teacher last year.",
        "It was the biggest march since 1989.",
        "Students protest ahead of next week's election.",
        "A previously unknown group attacked the post.",
    ],
)
def test_no_date_of_the_event(sentence):
    assert show(sentence) == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("on 4 March 2019", ["event 2019-03-04 day"]),
        ("on 4 March", ["event"]),
        ("on Sunday to mark the 1976 uprising", ["event", "event 1976-01-01 year"]),
        ("last year", ["past"]),
        ("last month", ["past"]),
    ],
)
def test_undated_articles(words, expected):
    assert show(f"Nurses marched {words}.", None) == expected


PIECES = """will|said|marched|on|in|last|next|Sunday|ſunday|29 February|March 0|May|9999-12-31|
0000-00-00
|year|week|month|the weekend|999 years ago|tomorrow|yesterday|entered its 999th year|1976|to|,|٣"""
SENTENCES = st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=4)).map(" ".join)


@given(SENTENCES, st.sampled_from([None, date.min, date.max]) | st.dates())
def test_only_announced_dates_follow_publication(sentence, published):
    for dated in dates_in(sentence, published):
        if dated.when:
            assert dated.when.day <= dated.when.last_day
            assert dated.when.precision != "week" or dated.when.day.weekday() == 0
            assert dated.role == "future" or not published or dated.when.day <= published


@given(st.dates(date(1900, 1, 1), date(2099, 12, 31)))
def test_every_spelling_of_a_day_reads_back(day):
    for words in (f"{day}", f"{day.day} {day:%B %Y}", f"{day:%b} {day.day}, {day.year}"):
        assert show(f"Nurses marched on {words}.", None) == [f"event {day} day"]
