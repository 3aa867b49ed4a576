"""Whether models run on a GPU. Where there is no card, finding that out imports no TensorFlow."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from protestwire import extras
from protestwire.errors import ProtestwireError
from protestwire.models.network.quiet import native_messages_hidden
from protestwire.models.recipe import Recipe

log = logging.getLogger(__name__)

# NVIDIA's driver: on Linux, under WSL, and in a container there. WSL's /dev/dxg is any vendor's.
_DRIVERS = ("dev/nvidiactl", "usr/lib/wsl/lib/libcuda.so*", "usr/lib/wsl/drivers/*/libcuda.so*")
_ROOT = Path("/")
_ADVICE = "Check `nvidia-smi`, and install protestwire's extra `gpu`"


def uses_gpu(asked: str) -> bool:
    if asked == "cpu" or (asked == "auto" and not _has_driver()):
        return False
    if asked == "auto" and not extras.is_installed("gpu"):
        log.info("The GPU is not used without the extra `gpu`. %s", extras.how_to_install("gpu"))
        return False
    extras.require(["gpu"], "Running on a GPU")
    from protestwire.models.network.backend import DEVICE

    if DEVICE == "GPU":
        return True
    if asked == "gpu":
        raise ProtestwireError(f"PROTESTWIRE_DEVICE is gpu, but Keras finds no GPU. {_ADVICE}.")
    log.warning("Keras finds no GPU. %s, or set PROTESTWIRE_DEVICE=cpu.", _ADVICE)
    return False


def keep_keras_to(asked: str, recipe: Recipe) -> None:
    """Keras takes any GPU that it sees. What it sees is fixed for the process at its first use."""
    if asked == "cpu" and "train" in recipe.extras and _has_driver():
        with native_messages_hidden(), suppress(ImportError, RuntimeError):
            import tensorflow as tf

            tf.config.set_visible_devices([], "GPU")


def _has_driver() -> bool:
    return any(any(_ROOT.glob(pattern)) for pattern in _DRIVERS)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
