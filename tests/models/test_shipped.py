import pytest

from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.evaluation.metrics import score
from protestwire.readers.labelled.sentences import read_labelled
from tests.support import MARCH, STRIKE, WEATHER


@pytest.fixture(scope="module")
def classifier():
    return Classifier.load(SHIPPED)


def test_it_is_small_enough_for_the_repository():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 30_000_000


def test_events_get_their_kinds(classifier):
    expected = {
        MARCH: "demonstration",
        STRIKE: "industrial_action",
        "Mobs from two rival ethnic groups attacked each other's villages.": "group_clash",
        "Separatist militants bombed a police station on Friday.": "armed_militancy",
        WEATHER: None,
        "": None,
    }
    predictions = classifier.predict(list(expected))
    assert [prediction.kind for prediction in predictions] == list(expected.values())
    assert [prediction.is_event for prediction in predictions] == [True] * 4 + [False] * 2


@pytest.mark.parametrize(
    "sentence",
    ["The striker struck twice as United marched into the final.", "Shares rallied on Friday."],
)
def test_protest_words_in_other_senses(classifier, sentence):
    assert not classifier.predict([sentence])[0].is_event


def test_the_end_of_a_long_sentence_counts(classifier):
    assert classifier.predict(["rain and sun and " * 100 + MARCH])[0].is_event


def test_an_answer_does_not_depend_on_its_batch(classifier):
    sentences = [MARCH, WEATHER * 5, STRIKE, "Yes."]
    alone = [classifier.predict([sentence])[0].probability for sentence in sentences]
    together = [prediction.probability for prediction in classifier.predict(sentences * 40)]
    assert together == alone * 40


def test_macro_f1_on_human_labels(classifier, outside_data):
    labelled = read_labelled(outside_data / "eval/glocon-sentences.jsonl")
    predictions = classifier.predict([sentence.text for sentence in labelled])
    assert score(labelled, predictions)["macro_f1"] >= 0.85
