"""Importing TensorFlow without its start-up notices, which ignore the log level."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from protestwire.settings import machine


@contextmanager
def native_messages_hidden() -> Iterator[None]:
    original = os.dup(2)
    try:
        if not machine().shows_tensorflow_notices:
            with Path(os.devnull).open("w") as nowhere:
                os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
