import json

import pytest

from protestwire.models.classifier import Classifier
from protestwire.models.recipe import Recipe
from protestwire.models.training.trainer import train
from protestwire.readers.labelled.sentences import read_labelled
from tests.retraining_samples import LEARNING
from tests.support import GERMAN, MARCH, STRIKE, protestwire, story, write_lines

HELD_OUT = "Farmers blocked the highway on Friday to protest against the tax."


@pytest.mark.slow
def test_a_teacher_labels_news_that_no_test_set_has(tmp_path):
    texts = f"{STRIKE} {STRIKE}", f"{MARCH} {HELD_OUT}", GERMAN
    news = write_lines(tmp_path / "news.jsonl", *(story(*pair) for pair in enumerate(texts)))
    test = write_lines(tmp_path / "test.jsonl", {"text": f"It rained. {HELD_OUT}"})
    printed = protestwire("distil", news, "--teacher", "default", "--except", test).stdout
    (row,) = read_labelled(write_lines(tmp_path / "soft.jsonl", json.loads(printed)))
    assert (row.text, row.kind, row.split) == (STRIKE, "industrial_action", "train")
    assert 0.9 < row.target < 1


@pytest.mark.slow
def test_a_student_learns_the_probability_and_not_the_label(tmp_path):
    soft = [
        {"sentence": r.text, "label": r.is_event, "split": r.split, "soft_label": 0.7 * r.is_event}
        for r in LEARNING
    ]
    rows = read_labelled(write_lines(tmp_path / "soft.jsonl", *soft))
    train(rows, Recipe.from_spec("tfidf+A", epochs=1, batch_size=2), tmp_path / "student")
    answers = Classifier.load(tmp_path / "student").predict([r.text for r in rows if r.is_event])
    assert max(answer.probability for answer in answers) == pytest.approx(0.6, abs=0.25)
