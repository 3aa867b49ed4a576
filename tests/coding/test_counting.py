import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.coding.counting import count_of, size_of
from protestwire.lang.words import word_set
from tests.coding.tagged import tagged

LARGEST_INTEGER = 2**31 - 1
WORDS = word_set("""
    a and to or between over about up half of no two twenty hundred thousands lakh crore billion
    m several tens another third - , . + 0 7 1.5 1,000 99999999999 ² ٣ year men |
""")


def count(*sentences, **more):
    return count_of(*tagged("killed", sentences, **more), "killed")


def size(*sentences):
    found = size_of(*tagged("size", sentences))
    return found and (found.low, found.high)


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("phrase", "number"),
    [
        ("At least 12", 12),
        ("twenty-three", 23),
        ("two hundred and five", 205),
        ("1,50,000", 150_000),
        ("10 000", 10_000),
        ("2.5 lakh", 250_000),
        ("two lakh fifty thousand", 250_000),
        ("one crore", 10_000_000),
        ("1.2m", 1_200_000),
        ("half a million", 500_000),
        ("a quarter of a million", 250_000),
        ("a dozen", 12),
        ("several", 3),
        ("dozens", 24),
        ("scores", 40),
        ("hundreds", 200),
        ("several hundred", 300),
        ("thousands", 2_000),
        ("tens of thousands", 20_000),
        ("hundreds of thousands", 200_000),
        ("between 30 and 40", 30),
        ("two of the 14 guards", 2),
        ("a police officer", 1),
        ("a 61-year-old man", 1),
        ("K. M. Orlan", 1),
        ("the driver and a passenger", 2),
        ("she and four others", 5),
        ("both", 2),
        ("no one", 0),
        ("soldiers", None),
        ("a number of people", None),
        ("women", None),
        ("9 billion", None),
    ],
)
def test_a_phrase_is_a_number(phrase, number, case):
    assert count(case(phrase)) == number


@pytest.mark.parametrize(
    ("phrase", "bounds"),
    [
        ("500", (500, 500)),
        ("over 500", (500, None)),
        ("at least 500", (500, None)),
        ("500-plus", (500, None)),
        ("a thousand or more", (1000, None)),
        ("no fewer than 500", (500, None)),
        ("about 500", (450, 550)),
        ("nearly 500", (450, 500)),
        ("up to 500", (250, 500)),
        ("hundreds", (200, 999)),
        ("tens of thousands", (20_000, 99_999)),
        ("between 8,000 and 10,000", (8_000, 10_000)),
        ("two to three thousand", (2_000, 3_000)),
        ("500 to two thousand", (500, 2_000)),
        ("2-3,000", (2_000, 3_000)),
        ("60–70", (60, 70)),
        ("a 300-strong", (300, 300)),
        ("none", None),
    ],
)
def test_a_size_has_a_ceiling_only_where_the_text_gives_one(phrase, bounds):
    assert size(phrase) == bounds


def test_a_figure_says_more_of_a_crowd_than_a_vague_number():
    assert size("Thousands", "4,000", "4,000") == (4_000, 4_000)


def test_two_sizes_in_a_sentence_may_be_parts_or_rival_estimates():
    assert size("1,200|600") == (600, 1_800)


@pytest.mark.parametrize(
    ("sentences", "toll"),
    [
        (["Six|14|a driver"], 21),
        (["24", "three"], 27),
        (["two", "another two"], 4),
        (["At least 12", "twelve"], 12),
        (["12", "nine|three"], 12),
        (["12", "15"], 15),
        (["a fourth"], 4),
        (["two|a third"], 3),
        (["three", "the fourth suspect"], 4),
        (["a second man", "five"], 5),
        (["Pat Jones"], 1),
        (["dozens", "31"], 31),
        (["31", "dozens"], 31),
    ],
)
def test_parts_of_a_toll_are_summed_and_repeats_are_not(sentences, toll):
    assert count(*sentences) == toll


def test_a_shaky_span_adds_nothing_to_a_toll():
    assert count("24", "three", span=0.5) == 24


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.lists(st.sampled_from(sorted(WORDS))).map(" ".join), max_size=3))
def test_any_text_gives_nothing_or_what_a_column_holds(sentences):
    assert 0 <= (count(*sentences) or 0) <= LARGEST_INTEGER
    low, high = size(*sentences) or (0, 0)
    assert 0 <= low <= (LARGEST_INTEGER if high is None else high) <= LARGEST_INTEGER
