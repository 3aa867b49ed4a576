"""Keras, set up and imported quietly. Model code takes it from here."""

import logging
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from protestwire.models.network.quiet import native_messages_hidden
from protestwire.models.quantise import Weights


def _take_gpu_memory_as_needed() -> None:
    """The card may be shared."""
    import tensorflow as tf

    # Too late if the caller's own code has used the GPU.
    with suppress(RuntimeError):
        for gpu in tf.config.list_physical_devices("GPU"):
            tf.config.experimental.set_memory_growth(gpu, True)


def _sees_gpu() -> bool:
    """The backend uses a GPU whenever it sees one."""
    if keras.backend.backend() == "torch":
        # It has no list of devices.
        return bool(keras.ops.zeros(1).is_cuda)
    return "gpu" in str(keras.distribution.list_devices()).lower()


with native_messages_hidden():
    import keras

    if keras.backend.backend() == "tensorflow":
        _take_gpu_memory_as_needed()
    import keras_hub

    DEVICE = "GPU" if _sees_gpu() else "CPU"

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
