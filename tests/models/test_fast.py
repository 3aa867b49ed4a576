"""The 8-bit graph, the NumPy heads and the GPU's code path, against the Keras network."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from protestwire.errors import ProtestwireError
from protestwire.models import encoders, saved
from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.encoders.base import Parts
from protestwire.models.fast.head import Head
from protestwire.models.fast.scorer import FastScorer
from protestwire.models.network.features import Features
from protestwire.models.recipe import Recipe
from protestwire.models.serving import Serving
from protestwire.models.spec import SENTENCE_HEADS
from protestwire.models.tokens import Tokeniser
from protestwire.models.training.trainer import train
from tests.retraining_samples import labelled
from tests.support import MARCH, STRIKE, WEATHER, protestwire, write_lines

pytestmark = pytest.mark.slow

SENTENCES = [MARCH, "", STRIKE, WEATHER * 4, "Yes.", "rain and sun and " * 60 + MARCH]


def tiny_bert(backbone="BertBackbone"):
    """A real architecture with random weights, large enough for every part to matter."""
    from protestwire.models.encoders.bert import BertEncoder
    from protestwire.models.network.backend import keras, keras_hub

    keras.utils.set_random_seed(0)
    sizes = {"num_layers": 2, "num_heads": 2, "hidden_dim": 32, "intermediate_dim": 64}
    network = getattr(keras_hub.models, backbone)(vocabulary_size=30_522, **sizes)
    shake(network.weights, 0.1)
    definition = saved.read(SHIPPED)[1].files[saved.TOKENISER].decode()
    return encoders.pack(BertEncoder(network, Tokeniser(definition, 128)))


def shake(variables, by):
    generator = np.random.default_rng(0)
    for variable in variables:
        variable.assign_add(generator.normal(0, by, variable.shape).astype(np.float32))


def with_head(encoder, recipe):
    from protestwire.models.network.backend import weights_of
    from protestwire.models.network.neural import NeuralScorer

    scorer = NeuralScorer(Features.unpack(encoder, recipe))
    shake(scorer.network.own_variables(), 0.05)
    return scorer, Parts(weights=weights_of(scorer.network.own_variables()))


@pytest.mark.parametrize(
    ("backbone", "spec"),
    [
        ("BertBackbone", "bert+A"),
        ("DistilBertBackbone", "bert+frozen+attention+A"),
        ("RobertaBackbone", "bert+attention+A"),
        ("XLMRobertaBackbone", "bert+frozen+A"),
    ],
)
def test_the_graph_agrees_with_keras(backbone, spec):
    encoder, recipe = tiny_bert(backbone), Recipe.from_spec(spec)
    original, head = with_head(encoder, recipe)
    expected = original(SENTENCES, [])[0]
    assert np.ptp(expected[expected > 0]) > 0.03
    found = FastScorer(encoder, head, recipe, as_on_gpu=False)(SENTENCES, [])[0]
    assert found == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("name", SENTENCE_HEADS)
def test_a_head_in_numpy_is_the_keras_one(name):
    from protestwire.models.network.backend import weights_of
    from protestwire.models.network.composition import _judge

    recipe = Recipe(head=name)
    judge = _judge(recipe, 13)
    shake(judge.weights, 0.05)
    vectors = np.random.default_rng(1).normal(size=(6, 13)).astype(np.float32)
    steps = {"order": np.arange(6)[:, None], "is_step": np.ones((6, 1), np.int32)}
    expected = judge({"vectors": vectors, **steps})
    events, kinds = Head(recipe, weights_of(judge.weights))(vectors)
    assert events == pytest.approx(np.ravel(expected["event"]), abs=1e-4)
    assert kinds.tolist() == np.argmax(expected["kind"], -1).ravel().tolist()


def test_the_gpus_path_has_few_shapes_and_outlives_a_lack_of_memory():
    import tensorflow as tf

    encoder, recipe = tiny_bert(), Recipe.from_spec("bert+attention+A")
    original, head = with_head(encoder, recipe)
    sentences = SENTENCES + ["march " * words for words in range(1, 100)]
    expected = original(sentences, [])[0]
    scorer = FastScorer(encoder, head, recipe, as_on_gpu=True)
    compute, shapes, room = scorer.reader.compute, set(), 256

    def on_a_small_card(inputs):
        if inputs["tokens"].size > room:
            raise tf.errors.ResourceExhaustedError(None, None, "OOM when allocating tensor")
        shapes.add(inputs["tokens"].shape)
        vectors = compute(inputs)
        assert vectors.dtype == np.float16
        return vectors

    scorer.reader.compute = on_a_small_card
    assert scorer(sentences, [])[0] == pytest.approx(expected, abs=0.005)
    assert shapes == {(8, 32), (4, 64), (2, 128)}
    room = 0
    with pytest.raises(ProtestwireError, match="no memory left"):
        scorer([MARCH], [])


@pytest.mark.parametrize("engine", ["keras", "as on a GPU"])
def test_the_shipped_model_answers_alike_on_every_engine(engine):
    answers = [
        Classifier.load(SHIPPED, engine=chosen, screen=False).predict(SENTENCES[:5])
        for chosen in ("fastest", engine)
    ]
    for quick, other in zip(*answers, strict=True):
        assert other == replace(quick, probability=pytest.approx(quick.probability, abs=0.02))


def test_a_continued_model_is_fast_too_and_its_screen_learns_new_words(tmp_path):
    rows = labelled("train", 32) + labelled("validation", 12)
    rows = [replace(row, text=row.text.replace("marched", "zorbled")) for row in rows]
    train(rows, Recipe(epochs=1, tuned_layers=1), tmp_path / "next", start_from=SHIPPED)
    before, after = (Serving.of(saved.read(one)[2]) for one in (SHIPPED, tmp_path / "next"))
    assert after.has_graph and after.calibration == before.calibration
    assert after.screen.weights["zorbled"] > 0 and after.screen.cut <= before.screen.cut
    assert saved.read_manifest(tmp_path / "next").training["checks"]["mean_gap"] < 0.02


def test_a_graph_that_disagrees_is_not_used(tmp_path):
    from protestwire.models.training.finishing import finish

    _, encoder, head = saved.read(SHIPPED)
    fields = {"name": "odd", "max_tokens": 128, "threshold": 0.5, "predicts_kind": False}
    saved.write(tmp_path / "odd", encoder, head, set(), training={"recipe": {}}, **fields)
    rows = labelled("validation", 8)
    finish(tmp_path / "odd", rows, rows, (np.full(8, 0.7), np.zeros(8, int)), None)
    assert Serving.of(saved.read(tmp_path / "odd")[2]) == Serving()


def test_classifying_imports_no_tensorflow_and_a_required_gpu_must_be_there(tmp_path):
    file = write_lines(tmp_path / "a.jsonl", {"sentence": MARCH})
    command = [sys.executable, "-X", "importtime", "-m", "protestwire", "classify", file]
    variables = os.environ | {"PROTESTWIRE_DEVICE": "CPU"}
    log = subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stderr
    assert "on the CPU, in 8 bits" in log and " onnxruntime" in log
    assert not any(f" {heavy}\n" in log for heavy in ("tensorflow", "keras", "sklearn"))

    hidden = {"PROTESTWIRE_DEVICE": "gpu", "CUDA_VISIBLE_DEVICES": -1}
    assert "finds no GPU" in protestwire("classify", file, expect=1, **hidden).stderr
    assert "not tpu" in protestwire("classify", file, expect=1, PROTESTWIRE_DEVICE="tpu").stderr
