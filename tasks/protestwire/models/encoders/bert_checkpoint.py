"""A checkpoint from Hugging Face or a folder, in the form that keras-hub can convert."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from safetensors.numpy import load_file, save_file

from protestwire.errors import ProtestwireError, TransientError, first_line
from protestwire.models.saved import TOKENISER

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
# With the parts of a large model, and their index.
ALL_WEIGHTS = "model*.safetensors*"
# keras-hub's own presets have weights of another kind.
KERAS_WEIGHTS = "model*.weights.*"
WRONG_NAME = (400, 401, 403, 404, 410)


def fetch(source: str) -> tuple[Path, str | None]:
    """Its folder, and its commit on the Hub. `NAME@REVISION` asks for one."""
    if Path(source).is_dir():
        return _complete(Path(source), source), None
    name, _, revision = source.partition("@")
    wanted = [CONFIG, TOKENISER, ALL_WEIGHTS, KERAS_WEIGHTS]
    try:
        folder = Path(snapshot_download(name, revision=revision or None, allow_patterns=wanted))
    except Exception as error:
        status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
        if status in WRONG_NAME or isinstance(error, HFValidationError):
            raise ProtestwireError(
                f"The encoder {source} is no folder, and no model that Hugging Face gives you "
                f"({first_line(error)}). Check the name. A private one needs HF_TOKEN."
            ) from error
        raise TransientError(
            f"Cannot download the encoder {source} ({first_line(error)}). Check the network and "
            "try again, or give a folder that holds the model."
        ) from error
    return _complete(folder, source), folder.name


def _complete(folder: Path, source: str) -> Path:
    missing = [name for name in (CONFIG, TOKENISER) if not (folder / name).exists()]
    if not any(folder.glob(ALL_WEIGHTS)) and not any(folder.glob(KERAS_WEIGHTS)):
        missing.append(WEIGHTS)
    if missing:
        raise ProtestwireError(
            f"The encoder {source} has no {' and no '.join(missing)}. Save the model and its "
            "tokenizer with `save_pretrained` of a current transformers, and give that folder."
        )
    return folder


@contextmanager
def convertible(folder: Path) -> Iterator[Path]:
    """The folder, or an amended copy of it."""
    config = json.loads((folder / CONFIG).read_bytes())
    amend = {"bert": _with_pooler, "roberta": _as_roberta}.get(config.get("model_type"))
    weights: dict[str, Any] = {}
    for part in folder.glob("model*.safetensors") if amend else ():
        weights |= load_file(part)
    if not amend or not (amended := amend(weights, config["hidden_size"])):
        del weights
        yield folder
        return
    with TemporaryDirectory(prefix="protestwire-") as copy:
        shutil.copyfile(folder / CONFIG, Path(copy, CONFIG))
        save_file(amended, Path(copy, WEIGHTS))
        del weights, amended
        yield Path(copy)


def _with_pooler(weights: dict[str, Any], width: int) -> dict[str, Any] | None:
    """Taggers and masked models are saved without it. Its output is not used."""
    if any(name.endswith("pooler.dense.weight") for name in weights):
        return None
    return weights | {
        "pooler.dense.weight": np.zeros((width, width), np.float32),
        "pooler.dense.bias": np.zeros(width, np.float32),
    }


def _as_roberta(weights: dict[str, Any], width: int) -> dict[str, Any]:
    """keras-hub wants the prefix, and has no place for the vector that is added to every token."""
    named = {f"roberta.{name.removeprefix('roberta.')}": array for name, array in weights.items()}
    positions = "roberta.embeddings.position_embeddings.weight"
    token_type = named["roberta.embeddings.token_type_embeddings.weight"][0]
    return named | {positions: named[positions].astype(np.float32) + token_type}
