from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError
from protestwire.models import spec
from protestwire.models.catalogue import SHIPPED
from protestwire.models.recipe import Recipe
from protestwire.models.saved import read_manifest

WORDS = [*spec.HEADS, *spec.POOLINGS, *spec.SEQUENCINGS, "frozen", "last2", "all", "", "x"]
ARCHITECTURE = ("family", "encoder", "tuned_layers", "pooling", "head", "sequencing")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("bert", {"head": "A", "tuned_layers": 4, "epochs": 1, "optimiser": "adam"}),
        ("BERT + all + b2", {"head": "B2", "tuned_layers": None}),
        ("bert:a/b+last2+F", {"encoder": "a/b", "tuned_layers": 2, "sequencing": "article"}),
        ("minilm+svm", {"tuned_layers": 0}),
        ("elmo+G+window5", {"epochs": 50, "learning_rate": 0.005, "sequencing": "window5"}),
        ("safaya", {"max_tokens": 35, "optimiser": "nadam", "epochs": 8, "pooling": "gru"}),
    ],
)
def test_a_spec_gives_the_papers_settings(written, expected):
    recipe = Recipe.from_spec(written)
    assert recipe == replace(recipe, **expected)


def test_the_default_is_the_shipped_spec():
    shipped = Recipe.of_model(read_manifest(SHIPPED).training)
    assert Recipe.from_spec(shipped.spec) == Recipe()


@given(st.sampled_from([*spec.ENCODERS, "elmo:/a/b"]), st.lists(st.sampled_from(WORDS), max_size=3))
def test_a_spec_is_refused_or_names_its_model_again(first, words):
    try:
        recipe = Recipe.from_spec("+".join([first, *words]))
    except ProtestwireError:
        return
    again = Recipe.from_spec(recipe.spec)
    assert all(getattr(again, field) == getattr(recipe, field) for field in ARCHITECTURE)


@pytest.mark.parametrize(
    ("written", "settings", "message"),
    [
        ("roberta+A", {}, "starts with one of"),
        ("bert+Z", {}, "no word 'Z'"),
        ("bert+A+B", {}, "head twice"),
        ("bert+A+window3", {}, "Heads E, F, G and H"),
        ("elmo+last4", {}, "Only a BERT"),
        ("tfidf+attention+A", {}, "no pooling"),
        ("bert+A", {"search": True}, "The search is for"),
        ("bert+A", {"epochs": "3"}, "whole numbers"),
        ("bert+A", {"epoch": 3}, "no setting epoch"),
    ],
)
def test_a_wrong_spec_says_why(written, settings, message):
    with pytest.raises(ProtestwireError, match=message):
        Recipe.from_spec(written, **settings)
