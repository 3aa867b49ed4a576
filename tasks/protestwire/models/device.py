"""Whether models run on a GPU. Where there is no card, finding that out imports no TensorFlow."""

import logging
import os
from pathlib import Path

from protestwire import settings
from protestwire.errors import ProtestwireError

log = logging.getLogger(__name__)

# NVIDIA's driver, on Linux and under WSL.
_DRIVERS = (Path("/dev/nvidiactl"), Path("/dev/dxg"))
_ADVICE = "Check `nvidia-smi`, and install protestwire's extra `gpu`"


def uses_gpu() -> bool:
    asked = settings.device()
    if asked == "cpu" or (asked == "auto" and not any(path.exists() for path in _DRIVERS)):
        return False
    from protestwire.models.backend import DEVICE

    if DEVICE == "GPU":
        return True
    if asked == "gpu":
        raise ProtestwireError(f"PROTESTWIRE_DEVICE is gpu, but Keras finds no GPU. {_ADVICE}.")
    log.warning("Keras finds no GPU. %s, or set PROTESTWIRE_DEVICE=cpu.", _ADVICE)
    return False


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
