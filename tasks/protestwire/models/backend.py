"""Keras, set up and imported quietly. Model code takes it from here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# TensorFlow leaves oneDNN off on many AMD processors, where it is much the faster too.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
# Take GPU memory as needed: the card may be shared.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")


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

__all__ = ["DEVICE", "keras", "keras_hub"]
