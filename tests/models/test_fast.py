"""The 8-bit graph, the NumPy heads and the GPU's code path, against the Keras network."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from protestwire.errors import TransientError, first_line
from protestwire.models import encoders, saved
from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.coder.coder import SHIPPED_CODER, Coder, TextToCode
from protestwire.models.encoders.base import Parts
from protestwire.models.fast import runtime
from protestwire.models.fast.builder import Builder
from protestwire.models.fast.head import Head
from protestwire.models.fast.scorer import FastScorer
from protestwire.models.network import device
from protestwire.models.network.features import Features
from protestwire.models.network.sentence_heads import SENTENCE_HEADS
from protestwire.models.recipe import Recipe
from protestwire.models.serving import Serving
from protestwire.models.tokens import Tokeniser
from protestwire.models.training.pruning import cut_to_size
from protestwire.models.training.trainer import train
from tests.retraining_samples import labelled
from tests.support import MARCH, STRIKE, WEATHER, protestwire, write_lines

pytestmark = pytest.mark.slow

SENTENCES = [MARCH, "", STRIKE, WEATHER * 4, "Yes.", "rain and sun and " * 60 + MARCH]
AS_ON_A_GPU = replace(runtime.ON_GPU, provider=runtime.ON_CPU.provider)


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
    found = FastScorer(encoder, head, recipe)(SENTENCES, [])[0]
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


def test_the_gpus_graph_agrees_with_keras_and_outlives_a_lack_of_memory(monkeypatch):
    encoder, recipe = tiny_bert(), Recipe.from_spec("bert+attention+A")
    original, head = with_head(encoder, recipe)
    sentences = SENTENCES + [f"march {number} " * 10 for number in range(40)]
    scorer = FastScorer(encoder, head, recipe, AS_ON_A_GPU)
    graph, room = scorer.encoder.graph, 256

    def on_a_small_card(token_ids):
        if token_ids.size > room:
            raise RuntimeError("Failed to allocate memory for requested buffer of size 1024")
        return graph(token_ids)

    scorer.encoder.graph = on_a_small_card
    assert scorer(sentences, [])[0] == pytest.approx(original(sentences, [])[0], abs=0.005)
    room = 0
    monkeypatch.setattr(device, "_has_driver", lambda: True)
    with pytest.raises(TransientError, match="no memory left"):
        scorer([MARCH], [])


def test_an_error_inside_tensorflow_keeps_its_cause():
    from protestwire.models.network.backend import keras

    table = keras.Sequential([keras.Input((1,), dtype="int32"), keras.layers.Embedding(2, 2)])
    table.jit_compile = False
    with pytest.raises(Exception, match="Graph execution error") as raised:
        table.predict_on_batch(np.array([[7]]))
    assert "7 is not in [0, 2)" in first_line(raised.value)


def test_the_shipped_models_answer_alike_on_every_engine(monkeypatch):
    def answers(**options):
        return Classifier.load(SHIPPED, screen=False, **options).predict(SENTENCES[:5])

    def events():
        (text,) = Coder(SHIPPED_CODER).predict([TextToCode(None, [MARCH, WEATHER, STRIKE])])
        return [(list(one.sentences), one.likeliest("kind"), len(one.spans)) for one in text.events]

    in_8_bits, coded = answers(), events()
    monkeypatch.setattr(runtime, "ON_CPU", AS_ON_A_GPU)
    for others in (answers(engine="keras"), answers()):
        for quick, other in zip(in_8_bits, others, strict=True):
            assert other == replace(quick, probability=pytest.approx(quick.probability, abs=0.02))
    assert coded and events() == coded


def test_the_fast_products_do_not_overflow():
    graph = Builder(runtime.ON_CPU)
    (product,) = graph.products("rows", np.ones((64, 64)))
    (sums,) = graph.session("rows", product).run(None, {"rows": np.ones((8, 64), np.float32)})
    assert sums == pytest.approx(np.full((8, 64), 64), rel=0.01)


def test_a_cut_encoder_still_serves_its_head():
    manifest, encoder, head = saved.read(SHIPPED)
    recipe = replace(Recipe.of_model(manifest.training), layers=3, neurons=300)
    rows = labelled("train", 60)
    smaller = cut_to_size(encoder, recipe, [row.text for row in rows])
    sizes = encoders.unpack(smaller, recipe).backbone.get_config()
    assert (sizes["num_layers"], sizes["intermediate_dim"]) == (3, 300)
    assert cut_to_size(smaller, recipe, [MARCH]) is smaller
    texts = [row.text for row in labelled("validation", 20)]
    before, after = (FastScorer(one, head, recipe)(texts, [])[0] for one in (encoder, smaller))
    assert np.ptp(before) > 0.8 and np.corrcoef(before, after)[0, 1] > 0.8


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
    assert "`make gpu`" in protestwire("classify", file, expect=1, **hidden).stderr
    assert "not tpu" in protestwire("classify", file, expect=1, PROTESTWIRE_DEVICE="tpu").stderr
