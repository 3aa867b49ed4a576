import functools
import json
import shutil
import socket
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError, TransientError
from protestwire.models.encoders.base import Parts
from protestwire.models.encoders.elmo import ElmoEncoder, word_windows
from protestwire.models.encoders.elmo_bilm import BiLM
from protestwire.models.encoders.elmo_files import lstm_group, read_allenai
from protestwire.models.network.backend import keras
from tests.models.encoders.elmo_samples import OPTIONS, allenai_folder, hub_folder

pytestmark = pytest.mark.slow

MAX_TOKENS = 12
SENTENCES = [
    "Dockers struck on Monday.",
    "Rain fell.",
    "Nurses marched to the old town hall at noon.",
]


def prepare(source):
    return ElmoEncoder.prepare(str(source), MAX_TOKENS, [])


def words_of(sentence):
    return sentence.encode().split()


@pytest.fixture(scope="module")
def module_folder(tmp_path_factory):
    return hub_folder(tmp_path_factory.mktemp("hub"))


@pytest.fixture(scope="module", params=["allenai", "hub"])
def encoder(request, tmp_path_factory, module_folder):
    """Its source is deleted, so every test also shows that the source is not needed."""
    folder = tmp_path_factory.mktemp("source") / "elmo"
    if request.param == "hub":
        shutil.copytree(module_folder, folder)
    else:
        allenai_folder(folder)
    prepared = prepare(folder)
    shutil.rmtree(folder)
    return prepared


@pytest.fixture
def folder(tmp_path):
    return allenai_folder(tmp_path / "elmo")


def test_the_bilm_matches_allenais_reference(outside_data):
    reference = outside_data / "elmo"
    streams = json.loads((reference / "sentences.json").read_text())
    model = BiLM(*read_allenai(reference))
    state = model.zero_state(len(streams))
    differences = []
    for index, sentences in enumerate(zip(*streams, strict=True)):
        batch = [words_of(sentence) for sentence in sentences]
        layers, state = model.run(batch, state)
        for stream, words in enumerate(batch):
            with h5py.File(reference / f"lm_embeddings_{stream}.hdf5") as stored:
                expected = np.concatenate(stored[str(index)][:], axis=-1)
            differences.append(np.abs(layers[stream, : len(words), -1] - expected).max())
            if index == 0:
                [[window]] = ElmoEncoder(model, 128).encode([sentences[stream]])
                differences.append(np.abs(window[:, -1] - expected).max())
    print(f"Largest difference: {max(differences):.1e}")
    assert len(differences) == 33
    assert max(differences) < 1e-5


def by_the_equations(options, weights, words):
    """A word and a step at a time, for what the reference leaves out: lower layers, clipping."""

    def sigmoid(x):
        return 1 / (1 + np.exp(-x))

    def vector(spelling):
        ids = [258, *spelling[: options.word_length - 2], 259] + [260] * options.word_length
        letters = weights["char_embed"][ids[: options.word_length]]
        found = []
        for i, (seen, _) in enumerate(options.filters):
            spans = [letters[at : at + seen] for at in range(len(letters) - seen + 1)]
            responses = np.tensordot(spans, weights[f"CNN/W_cnn_{i}"][0])
            found.extend(np.tanh(responses + weights[f"CNN/b_cnn_{i}"]).max(axis=0))
        x = np.array(found)
        gate, changed = (
            x @ weights[f"CNN_high_0/W_{name}"] + weights[f"CNN_high_0/b_{name}"]
            for name in ("carry", "transform")
        )
        x = sigmoid(gate) * changed.clip(0) + (1 - sigmoid(gate)) * x
        return x @ weights["CNN_proj/W_proj"] + weights["CNN_proj/b_proj"]

    def lstm(inputs, group):
        c, h = np.zeros(options.cell_width), np.zeros(options.projection_width)
        for x in inputs:
            i, j, f, o = np.split(np.r_[x, h] @ weights[f"{group}/W_0"] + weights[f"{group}/B"], 4)
            c = sigmoid(f + 1) * c + sigmoid(i) * np.tanh(j)
            c = c.clip(-options.cell_clip, options.cell_clip)
            h = (sigmoid(o) * np.tanh(c)) @ weights[f"{group}/W_P_0"]
            h = h.clip(-options.projection_clip, options.projection_clip)
            yield h

    vectors = np.array([vector(spelling) for spelling in [[256], *words, [257]]])
    halves = []
    for direction, step in enumerate((1, -1)):
        layers = [vectors[::step]]
        for layer in range(options.lstm_layers):
            layers.append(np.array(list(lstm(layers[-1], lstm_group(direction, layer)))))
        halves.append(np.stack(layers, axis=1)[::step])
    return np.concatenate(halves, axis=-1)[1:-1]


def test_the_bilm_follows_its_options(tmp_path):
    lstm = {"cell_clip": 0.3, "proj_clip": 0.1, "n_layers": 3, "use_skip_connections": False}
    options = {
        "lstm": OPTIONS["lstm"] | lstm,
        "char_cnn": OPTIONS["char_cnn"] | {"activation": "tanh"},
    }
    source = allenai_folder(tmp_path, options)
    sentence = "İşçiler struck </S> " + "very" * 20
    [[window]] = prepare(source).encode([sentence])
    assert window.shape == (4, 4, 32)
    assert np.abs(window[:, 1:]).max() == pytest.approx(0.1)
    expected = by_the_equations(*read_allenai(source), words_of(sentence))
    np.testing.assert_allclose(window, expected, atol=1e-5)


def test_new_lengths_and_batch_sizes_reuse_the_graph(folder):
    model = BiLM(*read_allenai(folder))
    for size in range(1, 8):
        model.layers([[b"strike"] * 8 * size] * size)
    assert model.network.predict_function.experimental_get_tracing_count() <= 2


def test_the_hub_layers_are_the_word_doubled_and_both_lstms(module_folder):
    [[window]] = prepare(module_folder).encode(["Rain fell."])
    import tensorflow as tf

    module = tf.saved_model.load(str(module_folder), tags=[])
    given = module.signatures["tokens"](
        tokens=tf.constant([["Rain", "fell."]]), sequence_len=tf.constant([2])
    )
    expected = [np.tile(given["word_emb"], 2), given["lstm_outputs1"], given["lstm_outputs2"]]
    np.testing.assert_allclose(window, np.stack(expected, axis=2)[0], atol=1e-6)


def test_only_the_first_layer_ignores_context(encoder):
    [[strike], [river]] = encoder.encode(["the bank strike", "a bank collapsed"])
    assert strike.shape == (3, *encoder.token_shape) == (3, 3, 32)
    difference = np.abs(strike - river).max(axis=-1)
    assert difference[1, 0] < 1e-6
    assert min(*difference[0], *difference[1, 1:]) > 1e-3


def test_blank_padding_and_long_sentences(encoder):
    words = [f"word{number}" for number in range(25)]
    blank, padding, long = encoder.encode([" \n", encoder.padding_sentence, " ".join(words)])
    assert [window.shape for window in blank] == [(0, 3, 32)]
    assert [window.shape for window in padding] == [(1, 3, 32)]
    assert [len(window) for window in long] == [12, 12, 7]
    np.testing.assert_allclose(long[-1], encoder.encode([" ".join(words[18:])])[0][0], atol=1e-5)
    assert encoder.encode([]) == []


@settings(max_examples=15)
@given(st.lists(st.text(st.sampled_from("ab é語\0\ud800 "), max_size=60), max_size=5))
def test_a_sentence_does_not_depend_on_its_batch(encoder, others):
    sentences = [*others, *SENTENCES, *others]
    for sentence, windows in zip(sentences, encoder.encode(sentences), strict=True):
        [alone] = encoder.encode([sentence])
        np.testing.assert_allclose(np.concatenate(windows), np.concatenate(alone), atol=1e-5)


@given(st.integers(0, 200), st.integers(1, 40))
def test_windows_drop_no_word(count, max_tokens):
    words = [str(number) for number in range(count)]
    windows = word_windows(" ".join(words), max_tokens)
    assert max(map(len, windows)) <= max_tokens
    assert list(dict.fromkeys(word.decode() for window in windows for word in window)) == words


def test_accents_and_spaces_are_read_alike_however_typed():
    assert word_windows("gre\u0300ve\u00a0 dure\n", 8) == [("grève".encode(), b"dure")]


def test_parts_restore_exactly(encoder):
    parts = encoder.parts()
    assert not any("/" in name for name in parts.files)
    stored = Parts(json.loads(json.dumps(parts.config)), parts.files)
    restored = ElmoEncoder.restore(stored, MAX_TOKENS)
    assert restored.parts() == parts
    np.testing.assert_allclose(
        restored.sentence_vectors(SENTENCES), encoder.sentence_vectors(SENTENCES), atol=1e-6
    )


@pytest.mark.parametrize("is_absolute", [False, True])
def test_restoring_writes_nothing_outside_its_folder(tmp_path, monkeypatch, is_absolute):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    path = str(tmp_path / "escaped") if is_absolute else "variables/../../escaped"
    parts = Parts({"format": "hub", "paths": {"elmo-0.bin": path}}, {"elmo-0.bin": b"x"})
    with pytest.raises(ProtestwireError, match="outside"):
        ElmoEncoder.restore(parts, MAX_TOKENS)
    assert not (tmp_path / "escaped").exists()


def test_files_are_found_whatever_their_names_and_encoding(folder):
    expected = read_allenai(folder)[0]
    (folder / "tiny_weights.hdf5").rename(folder / "download (1)")
    (folder / "tiny_options.json").unlink()
    (folder / "settings.txt").write_text(json.dumps(OPTIONS), encoding="utf-16")
    (folder / "other.json").write_text("{}")
    h5py.File(folder / "other.hdf5", "w").close()
    for source in (folder, folder / "download (1)", folder / "settings.txt"):
        assert read_allenai(source)[0] == expected


def test_one_of_several_models_in_a_folder_is_chosen_by_its_path(folder):
    for file in list(folder.iterdir()):
        file.rename(folder / file.name.replace("tiny", "first"))
    allenai_folder(folder, OPTIONS | {"lstm": OPTIONS["lstm"] | {"dim": 8}})
    with pytest.raises(ProtestwireError, match=r"several.*first_options.json, tiny_options.json"):
        prepare(folder)
    assert read_allenai(folder / "first_weights.hdf5")[0].cell_width == 24
    assert read_allenai(folder / "tiny_options.json")[0].cell_width == 8


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("tiny_options.json", lambda content: b"<html>", "no ELMo options"),
        ("tiny_options.json", lambda content: content[:-5], "Cannot use .* as ELMo's options"),
        ("tiny_options.json", lambda content: content.replace(b"n_layers", b"n"), "lacks 'n_l"),
        ("tiny_options.json", lambda content: content.replace(b"relu", b"gelu"), "relu or tanh"),
        ("tiny_options.json", lambda content: content.replace(b"24", b"4096"), "does not fit"),
        ("tiny_weights.hdf5", lambda content: b"", "no ELMo weights"),
        ("tiny_weights.hdf5", lambda content: content[:5000], "damaged"),
    ],
)
def test_spoilt_files_are_named(folder, name, spoil, message):
    (folder / name).write_bytes(spoil((folder / name).read_bytes()))
    with pytest.raises(ProtestwireError, match=message):
        prepare(folder)


def test_weights_that_are_not_numbers_are_refused(folder):
    with h5py.File(folder / "tiny_weights.hdf5", "r+") as stored:
        stored["CNN_proj/b_proj"][0] = np.nan
    with pytest.raises(ProtestwireError, match="b_proj is not all finite"):
        prepare(folder)


def test_wrong_sources_are_refused(tmp_path, module_folder):
    (tmp_path / "elmo.tar.gz").write_bytes(b"\x1f\x8b")
    shutil.copytree(module_folder, tmp_path / "part", ignore=shutil.ignore_patterns("*.index"))
    for source, message in [
        (tmp_path / "absent", "There is no ELMo"),
        (tmp_path / "elmo.tar.gz", "unpack it"),
        (tmp_path / "part", "whole copy"),
        (hub_folder(tmp_path / "other", signature="default"), 'no "tokens" signature'),
        (hub_folder(tmp_path / "less", without=["word_emb"]), "does not give word_emb"),
    ]:
        with pytest.raises(ProtestwireError, match=message):
            prepare(source)


def test_hub_needs_the_tensorflow_backend(module_folder, monkeypatch):
    monkeypatch.setattr(keras.backend, "backend", lambda: "jax")
    with pytest.raises(ProtestwireError, match="KERAS_BACKEND=tensorflow"):
        prepare(module_folder)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PROTESTWIRE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("TFHUB_CACHE_DIR", raising=False)
    return tmp_path / "cache"


def test_a_handle_is_downloaded_once(tmp_path, module_folder, cache):
    shutil.make_archive(tmp_path / "elmo", "gztar", module_folder)
    (tmp_path / "page").write_text("<html>")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            first = prepare(f"{address}/elmo.tar.gz")
            with pytest.raises(ProtestwireError, match="404"):
                prepare(f"{address}/absent")
            with pytest.raises(ProtestwireError, match="valid module"):
                prepare(f"{address}/page")
            (tmp_path / "elmo.tar.gz").unlink()
            second = prepare(f"{address}/elmo.tar.gz")
        finally:
            server.shutdown()
    assert first.parts() == second.parts() == prepare(module_folder).parts()
    assert list(cache.glob("tfhub/*/saved_model.pb"))


def test_an_unreachable_handle_may_be_tried_again(cache):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(TransientError, match="Check the address and the network"):
            prepare(f"http://127.0.0.1:{deaf.getsockname()[1]}/elmo/3")
