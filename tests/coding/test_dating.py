from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.coding.dating import timing_of
from protestwire.lang.words import word_set
from protestwire.schema.categories import STATUSES
from tests.coding.tagged import tagged

WEDNESDAY = date(2024, 3, 13)
WORDS = word_set("""
    since until to and - last next this Monday weekend March Feb 29 31 3rd 0 1.5 2023 9999999999
    third a two day weeks month years anniversary ago after in yesterday tomorrow am 2024-13-45
    |
""")


def timing(*sentences, published_on=WEDNESDAY, **more):
    return timing_of(*tagged("when", sentences, published_on, **more))


def written(found):
    return found.date and f"{found.date.when.day} {found.date.precision}"


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("phrase", "status", "expected"),
    [
        ("today", "new", "2024-03-13 day"),
        ("last night", "new", "2024-03-12 day"),
        ("Wednesday", "new", "2024-03-13 day"),
        ("last Wednesday", "new", "2024-03-06 day"),
        ("last Tuesday", "past", "2024-03-05 day"),
        ("Monday's", "new", "2024-03-11 day"),
        ("9.30 a.m. on Friday", "new", "2024-03-08 day"),
        ("10 am on March 11", "new", "2024-03-11 day"),
        ("at the weekend", "new", "2024-03-09 day"),
        ("the 11th", "new", "2024-03-11 day"),
        ("two days ago", "new", "2024-03-11 day"),
        ("last week", "new", "2024-03-04 week"),
        ("this month", "new", "2024-03-13 publication"),
        ("in the afternoon", "new", "2024-03-13 publication"),
        ("in recent weeks", "new", "2024-03-13 publication"),
        ("two days before the May 11 vote", "new", "2024-03-13 publication"),
        ("Friday", "planned", "2024-03-15 day"),
        ("next Wednesday", "planned", "2024-03-20 day"),
        ("Tuesday next week", "planned", "2024-03-19 day"),
        ("in three days", "planned", "2024-03-16 day"),
        ("January 5", "planned", "2025-01-05 day"),
        ("May Day", "planned", "2024-05-01 day"),
        ("next month", "planned", "2024-04-01 month"),
        ("two-day", "planned", None),
        ("the twenty-first of Sept.", "past", "2023-09-21 day"),
        ("October 7|2021", "past", "2021-10-07 day"),
        ("Feb. 2|last year", "past", "2023-02-02 day"),
        ("two years ago|March 22, 2022", "past", "2022-03-22 day"),
        ("2019-06-30", "past", "2019-06-30 day"),
        ("30/06/2019", "past", "2019-06-30 day"),
        ("03/06/2019", "past", "2019-01-01 year"),
        ("last March", "past", "2023-03-01 month"),
        ("the first Monday of May", "past", "2023-05-01 month"),
        ("two weeks ago", "past", "2024-02-26 week"),
        ("tenth anniversary", "past", "2014-01-01 year"),
        ("the 1970s", "past", None),
        ("February 30", "past", None),
    ],
)
def test_a_phrase_is_read_in_the_direction_of_the_status(phrase, status, expected, case):
    found = timing(case(phrase), status=status)
    assert (found.status, written(found)) == (status, expected)


@pytest.mark.parametrize(
    ("sentences", "ongoing", "first", "last"),
    [
        (["since Monday"], 0.9, "2024-03-11", "2024-03-13"),
        (["since 5 January"], 0.9, "2024-01-05", "2024-03-13"),
        (["fifth straight day"], 0.9, "2024-03-09", "2024-03-13"),
        (["third day|Tuesday"], 0.9, "2024-03-10", "2024-03-12"),
        (["for a third day on Tuesday", "Sunday"], 0.9, "2024-03-10", "2024-03-12"),
        (["for two weeks"], 0.9, "2024-02-28", "2024-03-13"),
        (["Tuesday", "Friday"], 0.9, "2024-03-08", "2024-03-13"),
        (["43-day"], 0.1, "2024-01-31", "2024-03-13"),
        (["two-day|Monday"], 0.1, "2024-03-11", "2024-03-12"),
        (["March 9-11"], 0.1, "2024-03-09", "2024-03-11"),
        (["from 28 February to 10 March"], 0.1, "2024-02-28", "2024-03-10"),
        (["Monday and Tuesday"], 0.1, "2024-03-11", "2024-03-12"),
        (["from Monday until March 20"], 0.9, "2024-03-11", "2024-03-13"),
        (["Monday"], 0.1, "2024-03-11", "None"),
    ],
)
def test_an_action_that_runs_on_has_its_first_and_last_known_day(sentences, ongoing, first, last):
    found = timing(*sentences, ongoing=ongoing)
    assert (found.status, written(found), str(found.last_date)) == ("new", f"{first} day", last)


def test_this_year_does_not_date_an_action_that_runs_on():
    assert written(timing("2024", ongoing=0.9)) == "2024-03-13 publication"


def test_an_old_year_beside_a_recent_day_does_not_date_news():
    found = timing("2005", "in 2005", "Monday")
    assert (found.status, written(found), found.is_ongoing) == ("new", "2024-03-11 day", False)


def test_a_range_may_cross_a_new_year():
    found = timing("December 30 to January 2, 2021", status="past")
    assert (written(found), found.last_date) == ("2020-12-30 day", date(2021, 1, 2))


@pytest.mark.parametrize(
    ("phrase", "guess", "status"),
    [
        ("March 6", "past", "new"),
        ("March 5", "new", "past"),
        ("2019", "new", "past"),
        ("yesterday", "past", "new"),
        ("tomorrow", "new", "planned"),
        ("March 20, 2024", "past", "planned"),
        ("Monday|March 11", "planned", "planned"),
    ],
)
def test_arithmetic_settles_the_status(phrase, guess, status):
    assert timing(phrase, status=guess, sure=0.8).status == status


def test_a_shaky_span_does_not_overrule_a_sure_coder():
    found = timing("2019", sure=0.95, span=0.5)
    assert (found.status, written(found)) == ("new", "2024-03-13 publication")


@pytest.mark.parametrize(
    ("dateline", "expected"),
    [("March 11", "2024-03-10"), ("March 14", "2024-03-12"), ("Jan 11", "2024-03-12")],
)
def test_yesterday_counts_from_a_dateline_shortly_before_publication(dateline, expected):
    found = timing(f"[LEEDS, {dateline} (Wire) - Nurses marched.]", "yesterday")
    assert written(found) == f"{expected} day"


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [([], None), (["Monday"], None), (["March 3"], None), (["3 March 2002"], "2002-03-03 day")],
)
def test_an_undated_article_has_only_full_dates(sentences, expected):
    found = timing(*sentences, published_on=None)
    assert (found.status, written(found)) == ("new", expected)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(
    st.lists(
        st.text() | st.lists(st.sampled_from(sorted(WORDS)), max_size=6).map(" ".join), max_size=3
    ),
    st.none() | st.dates() | st.sampled_from([date.min, date.max, WEDNESDAY]),
    st.sampled_from(STATUSES),
    st.sampled_from([0.0, 0.3, 1.0]),
)
def test_any_text_gives_days_in_order(sentences, published_on, status, ongoing):
    found = timing(*sentences, published_on=published_on, status=status, ongoing=ongoing)
    if found.last_date:
        assert found.date.when.day <= found.last_date
    if found.status == "new" and published_on:
        last = found.last_date or found.date.when.last_day
        assert found.date.when.day <= published_on
        assert (published_on - last).days <= 7 or found.is_ongoing
