import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.readers.labelled.sentences import read_labelled
from protestwire.schema.labels import SPLITS, LabelledSentence, sentence_key, split_of_article
from protestwire.text.copies import LEAST_LIKENESS, are_copies, find_copies
from protestwire.text.splits import SplitUnit, place, without_leaks
from tests.support import MARCH, STRIKE, WEATHER

LONG = (
    "At least 12 people were hurt when the police broke up a march of dock workers near the old "
    "harbour, according to the doctors who treated them."
)
FOOTER = "Sign up for the morning newsletter to get all our stories."


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Advertisement", "ADVERTISEMENT.", True),
        (STRIKE, STRIKE.upper().replace(" ", ",  "), True),
        (STRIKE, f"LAGOS (Wire) - {STRIKE}", True),
        (STRIKE, STRIKE.replace(".", ", a union said."), True),
        (STRIKE, STRIKE.replace("went", "were"), True),
        (LONG, LONG.replace("12", "14"), True),
        (STRIKE, STRIKE.replace("Monday", "Friday"), False),
        (
            "Some 300 miners marched to the town hall.",
            "Some 45 miners marched to the town hall.",
            False,
        ),
        ("They went on strike.", "They went on holiday.", False),
        ("***", "---", False),
        (STRIKE, MARCH, False),
    ],
)
def test_what_counts_as_a_copy(one, other, expected):
    assert are_copies(one, other) == are_copies(other, one) == expected


@given(st.integers(0, 1000))
def test_the_index_finds_what_comparing_all_pairs_finds(seed):
    chance = random.Random(seed)
    base = chance.choices("abcdefghijklm", k=chance.randint(8, 25))
    texts = {
        " ".join(word if chance.random() > 0.1 else chance.choice("xyz") for word in base[cut:])
        for cut in chance.choices(range(3), k=12)
    }
    pairs = {t: set(zip(["", *t.split()], [*t.split(), ""], strict=True)) for t in texts}
    assert find_copies(texts) == {
        a: {b for b, y in pairs.items() if 2 * len(x & y) >= LEAST_LIKENESS * (len(x) + len(y))}
        for a, x in pairs.items()
    }


TEXTS = [STRIKE, STRIKE.lower(), f"LAGOS - {STRIKE}", MARCH, WEATHER, "Advertisement"]


@given(st.lists(st.tuples(st.sampled_from(TEXTS), st.sampled_from(SPLITS)), max_size=10))
def test_leaks_go_and_nothing_else(drawn):
    rows = [
        LabelledSentence(text, True, None, split, None, n) for n, (text, split) in enumerate(drawn)
    ]
    assert without_leaks(rows) == [
        row
        for row in rows
        if not any(
            SPLITS.index(other.split) > SPLITS.index(row.split) and are_copies(row.text, other.text)
            for other in rows
        )
    ]


def placed(*groups):
    return place(groups, find_copies(text for group in groups for text in group.texts))


@pytest.mark.parametrize("boilerplate", ["Advertisement", FOOTER])
def test_boilerplate_ties_no_articles_together(boilerplate):
    groups = [
        SplitUnit(f"a{n}", [f"Town {n} held its fair on day {n}.", boilerplate]) for n in range(60)
    ]
    assert placed(*groups) == [split_of_article(group.name) for group in groups]


def test_a_much_reprinted_story_stays_together():
    groups = [SplitUnit(f"a{n}", [STRIKE, MARCH, f"Paper {n}."]) for n in range(60)]
    assert len(set(placed(*groups))) == 1


def test_a_chain_of_reprints_follows_its_placed_end():
    far, near = SplitUnit("far", [WEATHER, LONG, "More."]), SplitUnit("near", [MARCH, WEATHER])
    assert placed(far, near, SplitUnit("end", [MARCH], "validation")) == ["validation"] * 3


def test_the_corpus_loses_only_its_repeats(outside_data):
    rows = read_labelled(outside_data / "train/corpus.jsonl")
    kept = without_leaks(rows)
    assert 0 < len(rows) - len(kept) < len(rows) // 200
    assert [r for r in kept if r.split == "test"] == [r for r in rows if r.split == "test"]
    keys = [{sentence_key(r.text) for r in kept if r.split == split} for split in SPLITS]
    assert len(set().union(*keys)) == sum(map(len, keys))
