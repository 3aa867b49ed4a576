import logging
import shutil
from dataclasses import replace

import numpy as np
import pytest

from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.classifier import Classifier
from protestwire.models.evaluation.metrics import score
from protestwire.models.recipe import Recipe
from protestwire.models.training.trainer import train
from tests.models.encoders import elmo_samples
from tests.models.samples import articles, word_vectors
from tests.support import protestwire, query, write_lines

pytestmark = pytest.mark.slow

ALONE = articles("train", 120) + articles("validation", 20)
IN_CONTEXT = articles("train", 80, True) + articles("validation", 15, True)
QUICK = {"epochs": 3, "batch_size": 16, "learning_rate": 0.003}


def trained(tmp_path, spec, rows, name="model", **settings):
    """Loaded from its folder, with the encoder's source gone."""
    source = tmp_path / "source"
    source.mkdir()
    if spec.startswith(("vectors", "safaya")):
        settings["encoder"] = word_vectors(source / "vectors.txt")
    elif make_source := settings.get("encoder"):
        settings["encoder"] = str(make_source(source))
    train(rows, Recipe.from_spec(spec, **QUICK | settings), tmp_path / name)
    shutil.rmtree(source)
    return Classifier.load(tmp_path / name)


def macro_f1(classifier, rows):
    return score(rows, classifier.predict_labelled(rows))["macro_f1"]


def probabilities(predictions):
    return np.array([prediction.probability for prediction in predictions])


@pytest.mark.parametrize(
    "spec",
    [
        *(f"vectors+{head}" for head in ("A", "A2", "B", "B2", "C", "D", "attention+A")),
        *("safaya", "tfidf+A", "vectors+tree", "vectors+forest"),
    ],
)
def test_a_model_without_context_learns(tmp_path, spec):
    classifier = trained(tmp_path, spec, ALONE)
    assert macro_f1(classifier, articles("test", 20)) > 0.9
    assert probabilities(classifier.predict(["", " "])).tolist() == [0, 0]
    assert classifier.predict([]) == []


@pytest.mark.parametrize("spec", ["E+window3", "F+voting5", "G+window7", "H+article"])
def test_a_context_model_judges_by_the_neighbours(tmp_path, spec):
    classifier = trained(tmp_path, f"vectors+{spec}", IN_CONTEXT)
    rows = articles("test", 20, True)
    assert macro_f1(classifier, rows) > 0.9

    # Neither the other articles nor the order of the rows changes an answer.
    together = probabilities(classifier.predict_labelled(rows))
    assert np.allclose(probabilities(classifier.predict_labelled(rows[::-1]))[::-1], together)
    assert np.allclose(
        probabilities(classifier.predict_labelled(rows[:4])), together[:4], atol=2e-4
    )

    long = [replace(row, article="long", position=None) for row in articles("test", 100, True)]
    assert len(classifier.predict_labelled(long)) == 400
    assert spec.endswith("article") or macro_f1(classifier, long) > 0.7


def test_the_pipeline_and_classify_give_a_context_model_whole_articles(database, tmp_path):
    trained(tmp_path, "vectors+G+window3", IN_CONTEXT)
    rows = articles("test", 6, True)
    news = [{"text": "\n\n".join(row.text for row in rows[at : at + 4])} for at in range(0, 24, 4)]
    protestwire("run", write_lines(tmp_path / "a.jsonl", *news), "--model", tmp_path / "model")
    found = query(database, "SELECT text FROM event_sentences")
    assert sorted(found) == sorted((row.text,) for row in rows if row.is_event)

    jumbled = sorted(rows, key=lambda row: row.text)
    records = [{"sentence": r.text, "url": r.article, "sent_num": r.position} for r in jumbled]
    file = write_lines(tmp_path / "sentences.jsonl", *records)
    lines = protestwire("classify", file, "--model", tmp_path / "model").stdout.splitlines()
    assert ['"is_event": true' in line for line in lines] == [row.is_event for row in jumbled]


@pytest.mark.parametrize(
    ("spec", "source"),
    [("elmo+B2", elmo_samples.allenai_folder), ("elmo+G+window3", elmo_samples.hub_folder)],
)
def test_elmo_learns_its_mix_of_layers_and_is_saved_whole(tmp_path, spec, source):
    classifier = trained(tmp_path, spec, ALONE, encoder=source, epochs=2, optimiser="rmsprop")
    manifest, _, head = saved.read(tmp_path / "model")
    assert len(set(head.weights["layer_mix/shares"])) == 3
    assert (
        macro_f1(classifier, articles("validation", 20))
        == (manifest.training["validation"]["macro_f1"])
    )


def test_only_the_last_layers_of_bert_are_tuned_under_a_context_head(tmp_path):
    rows = articles("train", 12) + articles("validation", 4)
    recipe = Recipe.from_spec("minilm+last1+attention+G+window3", epochs=1, optimiser="adam")
    train(rows, recipe, tmp_path / "tuned")
    train(rows, Recipe.from_spec("minilm+svm"), tmp_path / "frozen")
    tuned, frozen = (saved.read(tmp_path / name)[1].weights for name in ("tuned", "frozen"))
    changed = {name for name in tuned if not np.allclose(tuned[name], frozen[name], 1e-5, 0)}
    assert {name.split("/")[0] for name in changed} == {"transformer_layer_5"}
    assert macro_f1(Classifier.load(tmp_path / "frozen"), rows[:24]) == 1


def test_the_best_epoch_is_kept_and_the_rate_is_cut_on_a_plateau(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("protestwire"), "propagate", True)
    caplog.set_level(logging.INFO, "protestwire")
    trained(tmp_path, "vectors+A", ALONE, epochs=11, learning_rate=0.005)
    scores = [record.args[1] for record in caplog.records if record.msg.startswith("Epoch")]
    kept = saved.read_manifest(tmp_path / "model").training["epoch_kept"]
    assert (len(scores), kept) == (11, scores.index(max(scores)) + 1)
    rates = [record.args[1] for record in caplog.records if "learning rate" in record.msg]
    assert rates == pytest.approx([5e-4, 5e-5, 1e-5])


def test_the_seed_decides_the_model(tmp_path):
    def checksum(name, seed):
        train(ALONE, Recipe.from_spec("tfidf+A2", epochs=1, seed=seed), tmp_path / name)
        return saved.read(tmp_path / name)[2].weights["hidden/kernel"].tobytes()

    assert checksum("first", 1) == checksum("again", 1) != checksum("other", 2)


def test_continuing_keeps_what_was_learnt(tmp_path):
    trained(tmp_path, "tfidf+A", ALONE, name="first")
    few = [replace(row, split="train") for row in articles("more", 4)] + articles("validation", 5)
    recipe = Recipe.from_spec("tfidf+A", epochs=1)
    train(few, recipe, tmp_path / "next", start_from=tmp_path / "first")
    assert macro_f1(Classifier.load(tmp_path / "next"), articles("test", 20)) > 0.9
    assert saved.seen_sentences(tmp_path / "next") > saved.seen_sentences(tmp_path / "first")
    with pytest.raises(ProtestwireError, match=r"can't be tfidf\+B"):
        train(few, replace(recipe, head="B"), tmp_path / "other", start_from=tmp_path / "first")


def test_articles_without_an_event_can_be_dropped(tmp_path):
    trained(tmp_path, "vectors+svm", ALONE, event_articles_only=True)
    eventful = {row.article for row in ALONE if row.is_event and row.split == "train"}
    assert saved.read_manifest(tmp_path / "model").training["sentences"] == 2 * len(eventful) < 240


def test_a_context_head_needs_articles(tmp_path):
    rows = [replace(row, article=None) for row in ALONE]
    with pytest.raises(ProtestwireError, match="article_id"):
        train(rows, Recipe.from_spec("tfidf+E"), tmp_path / "model")


@pytest.mark.parametrize(("second_kind", "has_kinds"), [(2, False), (3, True)])
def test_kinds_are_predicted_only_when_two_were_taught(tmp_path, second_kind, has_kinds):
    kinds = iter(["group_clash"] * second_kind + ["demonstration"] * 5)
    rows = [replace(row, kind=next(kinds, None)) if row.is_event else row for row in ALONE]
    assert trained(tmp_path, "vectors+svm", rows).predicts_kind == has_kinds
