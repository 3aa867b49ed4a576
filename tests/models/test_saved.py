import json

import numpy as np
import pytest

from protestwire.errors import ProtestwireError
from protestwire.models import saved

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
