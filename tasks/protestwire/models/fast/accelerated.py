"""The encoder as a GPU wants it: in mixed precision, and compiled once for each of a few shapes."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protestwire.errors import ProtestwireError
from protestwire.models import encoders
from protestwire.models.encoders.base import Parts
from protestwire.models.network.backend import DEVICE, keras, set_weights
from protestwire.models.network.composition import Network
from protestwire.models.network.padding import Inputs
from protestwire.models.recipe import Recipe

log = logging.getLogger(__name__)

BATCH_TOKENS = {"GPU": 16_384, "CPU": 512}[DEVICE]
SHORTEST = 32

# As TensorFlow, JAX and PyTorch name it.
_OUT_OF_MEMORY = re.compile(r"ResourceExhausted|RESOURCE_EXHAUSTED|MemoryError")

Array = NDArray[Any]


class AcceleratedReader:
    device = f"{DEVICE}, in mixed precision"
    threads = 1

    def __init__(self, encoder: Parts, head: Parts, recipe: Recipe) -> None:
        self.batch_tokens = BATCH_TOKENS
        self._longest = recipe.max_tokens
        usual = keras.config.dtype_policy()
        keras.config.set_dtype_policy("mixed_float16")
        try:
            # As if tuned, so that the encoder is inside the network and is compiled with it.
            network = Network(replace(recipe, tuned_layers=None), encoders.unpack(encoder, recipe))
        finally:
            keras.config.set_dtype_policy(usual)
        set_weights(network.own_variables(), head.weights)
        network.reader.jit_compile = "auto"
        self.compute: Callable[[Inputs], Array] = network.reader.predict_on_batch

    def shape(self, tokens: int) -> tuple[int, int]:
        length = min(max(SHORTEST, 1 << (tokens - 1).bit_length()), self._longest)
        return max(self.batch_tokens // length, 1), length

    def __call__(self, windows: list[list[int]]) -> Array:
        longest = max(map(len, windows))
        vectors: list[Array] = []
        while len(vectors) < len(windows):
            rows, length = self.shape(longest)
            batch = windows[len(vectors) : len(vectors) + rows]
            try:
                vectors.extend(self.compute(_padded(batch, rows, length))[: len(batch)])
            except Exception as error:
                if not _OUT_OF_MEMORY.search(repr(error)):
                    raise
                if rows == 1:
                    raise ProtestwireError(
                        "The GPU has no memory left for even one sentence. "
                        "Stop its other programs, or set PROTESTWIRE_DEVICE=cpu."
                    ) from error
                self.batch_tokens //= 2
                log.warning("Out of GPU memory: a batch is now %d tokens", self.batch_tokens)
        if not np.isfinite(vectors).all():
            raise ProtestwireError(
                "This model overflows in half precision. Set PROTESTWIRE_DEVICE=cpu."
            )
        return np.array(vectors, np.float32)


def _padded(windows: list[list[int]], rows: int, length: int) -> Inputs:
    tokens, mask = np.zeros((2, rows, length), np.int32)
    # Spare rows have one token too, so that none attends to nothing.
    mask[:, 0] = 1
    for row, window in enumerate(windows):
        tokens[row, : len(window)] = window
        mask[row, : len(window)] = 1
    return {"tokens": tokens, "mask": mask}
