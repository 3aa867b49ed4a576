"""Windows of any lengths through an encoder's graph, on all its threads."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from protestwire.errors import ProtestwireError
from protestwire.models.encoders.base import Parts
from protestwire.models.fast.builder import Array
from protestwire.models.fast.graph import EncoderGraph
from protestwire.models.fast.runtime import Runtime
from protestwire.models.network.device import is_out_of_gpu_memory, within_gpu_memory

log = logging.getLogger(__name__)

# Windows of token ids, by their number.
Batch = dict[int, list[int]]


class BatchedEncoder:
    def __init__(self, packed: Parts, runtime: Runtime) -> None:
        self.runtime = runtime
        self.graph: Callable[[Array], Array] = EncoderGraph(packed, runtime)
        self._batch_tokens = runtime.batch_tokens

    def __call__(
        self, windows: Iterable[list[int]], pool: Callable[[Array], Array] = lambda tokens: tokens
    ) -> list[Array]:
        """Each one's vectors. A full batch is computed while later windows are being made."""
        threads = ThreadPoolExecutor(self.runtime.threads)

        def read(batch: Batch) -> Iterable[tuple[int, Array]]:
            return zip(batch, pool(self._encoded(np.array(list(batch.values())))), strict=True)

        try:
            with within_gpu_memory():
                vectors = dict(
                    pair for some in threads.map(read, self._batches(windows)) for pair in some
                )
        finally:
            threads.shutdown(cancel_futures=True)
        return [vectors[number] for number in range(len(vectors))]

    def _batches(self, windows: Iterable[list[int]]) -> Iterator[Batch]:
        """Each of one length, so that nothing is padded."""
        filling: dict[int, Batch] = defaultdict(dict)
        for number, window in enumerate(windows):
            batch = filling[len(window)]
            batch[number] = window
            if (len(batch) + 1) * len(window) > self._batch_tokens:
                yield filling.pop(len(window))
        yield from filling.values()

    def _encoded(self, token_ids: Array) -> Array:
        try:
            vectors = self.graph(token_ids)
        except Exception as error:
            if len(token_ids) == 1 or not is_out_of_gpu_memory(error):
                raise
            self._batch_tokens = min(self._batch_tokens, token_ids.size // 2)
            log.warning("Out of GPU memory: a batch is now %d tokens", self._batch_tokens)
            return np.concatenate([self._encoded(half) for half in np.array_split(token_ids, 2)])
        if self.runtime.is_half_precision and not np.isfinite(vectors).all():
            raise ProtestwireError(
                "This model overflows in half precision. Set PROTESTWIRE_DEVICE=cpu."
            )
        return vectors
