"""Whether models run on a GPU. Where there is no card, finding that out imports no TensorFlow."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from protestwire.errors import ProtestwireError, TransientError
from protestwire.models.network.quiet import native_messages_hidden
from protestwire.models.recipe import Recipe

log = logging.getLogger(__name__)

# NVIDIA's driver: on Linux, under WSL, and in a container there. WSL's /dev/dxg is any vendor's.
_DRIVERS = ("dev/nvidiactl", "usr/lib/wsl/lib/libcuda.so*", "usr/lib/wsl/drivers/*/libcuda.so*")
_ROOT = Path("/")
_ADVICE = "Check `nvidia-smi`, and run `make gpu` in a clone of protestwire"
# As ONNX Runtime, CUDA, TensorFlow, JAX and PyTorch say it.
_OUT_OF_MEMORY = re.compile(
    r"Failed to allocate memory|ALLOC_FAILED|out of memory|ResourceExhausted|RESOURCE_EXHAUSTED"
)


def uses_gpu(asked: str, find_fault: Callable[[], str | None]) -> bool:
    """`find_fault` says why a library can't use the card, if it can't."""
    if asked == "cpu" or (asked == "auto" and not _has_driver()):
        return False
    if not (fault := find_fault()):
        return True
    if asked == "gpu":
        raise ProtestwireError(f"PROTESTWIRE_DEVICE is gpu, but {fault}. {_ADVICE}.")
    log.warning("The GPU is not used: %s. %s, or set PROTESTWIRE_DEVICE=cpu.", fault, _ADVICE)
    return False


def keep_keras_to(asked: str, recipe: Recipe) -> None:
    """Keras takes any GPU that it sees. What it sees is fixed for the process at its first use."""
    if asked == "cpu" and "train" in recipe.extras and _has_driver():
        with native_messages_hidden(), suppress(ImportError, RuntimeError):
            import tensorflow as tf

            tf.config.set_visible_devices([], "GPU")
    if not recipe.is_classical:
        # A missing GPU is reported before any work.
        uses_gpu(asked, _fault_of_keras)


def is_out_of_gpu_memory(error: Exception) -> bool:
    return bool(_OUT_OF_MEMORY.search(f"{type(error).__name__} {error}"))


@contextmanager
def within_gpu_memory() -> Iterator[None]:
    """Two tasks share the card, so there may be room later."""
    try:
        yield
    except Exception as error:
        if not (is_out_of_gpu_memory(error) and _has_driver()):
            raise
        raise TransientError(
            "The GPU has no memory left. Stop its other programs, or set PROTESTWIRE_DEVICE=cpu."
        ) from error


def _fault_of_keras() -> str | None:
    from protestwire.models.network.backend import DEVICE

    return None if DEVICE == "GPU" else "Keras finds no GPU"


def _has_driver() -> bool:
    return any(any(_ROOT.glob(pattern)) for pattern in _DRIVERS)


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
