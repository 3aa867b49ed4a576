"""Checkpoints as other programs save them, and a Hub that fails."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import load_file, save_file

from protestwire.errors import ProtestwireError, TransientError
from protestwire.models.encoders import elmo_consent
from protestwire.models.encoders.bert_checkpoint import convertible, fetch

POSITIONS = "embeddings.position_embeddings.weight"
TOKEN_TYPES = "embeddings.token_type_embeddings.weight"


def checkpoint(folder, model_type, weights):
    (folder / "config.json").write_text(json.dumps({"model_type": model_type, "hidden_size": 2}))
    save_file({n: np.float32(rows) for n, rows in weights.items()}, folder / "model.safetensors")
    return folder


@pytest.mark.parametrize("prefix", ["", "roberta."])
def test_roberta_keeps_its_token_type(tmp_path, prefix):
    weights = {prefix + POSITIONS: [[1, 2], [3, 4]], prefix + TOKEN_TYPES: [[10, 20]]}
    with convertible(checkpoint(tmp_path, "roberta", weights)) as folder:
        positions = load_file(folder / "model.safetensors")[f"roberta.{POSITIONS}"]
    assert positions.tolist() == [[11, 22], [13, 24]]


def test_only_a_bert_without_a_pooler_is_amended(tmp_path):
    with convertible(checkpoint(tmp_path, "bert", {POSITIONS: [[1, 2]]})) as folder:
        assert load_file(folder / "model.safetensors")["pooler.dense.weight"].shape == (2, 2)
    with convertible(checkpoint(tmp_path, "bert", {"bert.pooler.dense.weight": [[1]]})) as folder:
        assert folder == tmp_path


def test_the_files_that_a_checkpoint_lacks_are_named(tmp_path):
    for name in ("config.json", "pytorch_model.bin", "vocab.txt"):
        (tmp_path / name).touch()
    with pytest.raises(ProtestwireError, match=r"no tokenizer\.json and no model\.safetensors"):
        fetch(str(tmp_path))


@pytest.mark.parametrize(("status", "may_pass"), [(503, True), (401, False), (404, False)])
def test_an_outage_is_told_from_a_wrong_name(status, may_pass, tmp_path, monkeypatch):
    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("X-Error-Code", "" if may_pass else "RepoNotFound")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            with pytest.raises(ProtestwireError, match="lab/tiny") as raised:
                fetch("lab/tiny@v1")
        finally:
            server.shutdown()
    assert isinstance(raised.value, TransientError) == may_pass


def test_the_default_elmo_needs_a_yes(tmp_path, monkeypatch):
    monkeypatch.setenv("PROTESTWIRE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PROTESTWIRE_DOWNLOAD_ELMO", "yes")
    elmo_consent.require(elmo_consent.ADDRESS)
    monkeypatch.delenv("PROTESTWIRE_DOWNLOAD_ELMO")
    elmo_consent.require("https://models.example/elmo")
    with pytest.raises(ProtestwireError, match="is a program"):
        elmo_consent.require(elmo_consent.ADDRESS)
    elmo_consent.give()
    elmo_consent.require(elmo_consent.ADDRESS)
