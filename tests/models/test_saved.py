import json

import numpy as np
import pytest

from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.encoders.base import Parts
from protestwire.models.quantise import dequantise, quantise

WEIGHTS = {
    "dense/kernel": np.random.default_rng(0).normal(size=(400, 400)).astype(np.float32),
    "dense/bias": np.linspace(-1, 1, 400, dtype=np.float32),
}


def save(folder, weights=WEIGHTS):
    fields = {"encoder": {}, "max_tokens": 8, "threshold": 0.5, "predicts_kind": True}
    saved.save(folder, "{}", weights, name="tiny", training={}, **fields)
    return folder


def test_weights_come_back_within_half_a_step(tmp_path):
    _, _, weights = saved.read_parts(save(tmp_path / "model"))
    step = np.abs(WEIGHTS["dense/kernel"]).max() / 127
    assert np.abs(weights["dense/kernel"] - WEIGHTS["dense/kernel"]).max() <= step / 2 + 1e-6
    assert np.array_equal(weights["dense/bias"], WEIGHTS["dense/bias"])


def test_other_weights_are_another_version(tmp_path):
    first = saved.read_manifest(save(tmp_path / "model")).version
    other = {name: array * 2 for name, array in WEIGHTS.items()}
    assert saved.read_manifest(save(tmp_path / "model", other)).version != first
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_damage_is_noticed(tmp_path):
    (save(tmp_path / "model") / saved.WEIGHTS).write_bytes(b"cut")
    with pytest.raises(ProtestwireError, match="checksum"):
        saved.read_parts(tmp_path / "model")


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / saved.MANIFEST).write_text(json.dumps({"format": saved.FORMAT + 1}))
    with pytest.raises(ProtestwireError, match="newer"):
        saved.read_manifest(tmp_path)


def write(folder, threshold=0.5):
    encoder, head = Parts({"words": 2}, {"words.txt": b"a b"}), Parts(weights=WEIGHTS)
    fields = {"max_tokens": 8, "threshold": threshold, "predicts_kind": True}
    saved.write(folder, encoder, head, {7}, name="tiny", training={"recipe": {}}, **fields)
    return folder


def test_a_head_comes_back_exactly(tmp_path):
    _, encoder, head = saved.read(write(tmp_path / "model"))
    assert encoder == Parts({"words": 2}, {"words.txt": b"a b"})
    assert np.array_equal(head.weights["dense/kernel"], WEIGHTS["dense/kernel"])
    assert saved.seen_sentences(tmp_path / "model") == {7}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"recipe": {}', '"recipe": {"max_tokens": 9}', "checksum"),
        ("encoder-words.txt", "../words.txt", "outside its folder"),
    ],
)
def test_an_edited_manifest_is_refused(tmp_path, old, new, message):
    manifest = write(tmp_path / "model") / saved.MANIFEST
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(ProtestwireError, match=message):
        saved.verify(tmp_path / "model")


def test_an_interrupted_save_leaves_the_earlier_model_whole(tmp_path):
    write(tmp_path / "model")
    # The manifest is written last, and this can't be written.
    with pytest.raises(TypeError):
        write(tmp_path / "model", threshold=object())
    assert saved.read(tmp_path / "model")[0].threshold == 0.5
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_change_smaller_than_a_step_survives_on_average():
    before = dequantise(quantise(WEIGHTS))["dense/kernel"]
    change = np.abs(before).max(axis=0) / 127 / 5 * (np.abs(before) < 1)

    def saved_again(kernel):
        return dequantise(quantise({"kernel": kernel}, dither=True))["kernel"]

    assert np.allclose(saved_again(before), before, rtol=1e-5)
    kept = (saved_again(before + change) - before).sum() / change.sum()
    assert kept == pytest.approx(1, abs=0.05)
