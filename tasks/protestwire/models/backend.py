"""Keras, set up and imported quietly. Model code takes it from here."""

import logging
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from protestwire import settings
from protestwire.models.quantise import Weights

os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# TensorFlow leaves oneDNN off on many AMD processors, where it is much the faster too.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
# Take GPU memory as needed: the card may be shared.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
if settings.device() == "cpu":
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"


@contextmanager
def _native_messages_hidden() -> Iterator[None]:
    """TensorFlow's start-up notices ignore the log level. Level 0 brings them back."""
    original = os.dup(2)
    try:
        if os.environ["TF_CPP_MIN_LOG_LEVEL"] != "0":
            with Path(os.devnull).open("w") as nowhere:
                os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


with _native_messages_hidden():
    import keras
    import keras_hub

    # The backend uses a GPU whenever it sees one.
    DEVICE = "GPU" if "gpu" in str(keras.distribution.list_devices()).lower() else "CPU"

# Batches differ in shape by design, and one may be a single token long.
logging.getLogger("tensorflow").addFilter(lambda record: "retracing" not in record.getMessage())
warnings.filterwarnings("ignore", "You are using a softmax over axis")

# A GPU wants all it can hold; a CPU is fastest when a batch fits its caches.
BATCH_TOKENS = {"GPU": 32_768, "CPU": 2_048}[DEVICE]

__all__ = ["BATCH_TOKENS", "DEVICE", "keras", "keras_hub", "set_weights", "weights_of"]


def weights_of(variables: Sequence[Any]) -> Weights:
    weights = {variable.path: keras.ops.convert_to_numpy(variable) for variable in variables}
    assert len(weights) == len(variables), "two variables have one name"
    return weights


def set_weights(variables: Sequence[Any], weights: Weights) -> None:
    for variable in variables:
        variable.assign(weights[variable.path])
