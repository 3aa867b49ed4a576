"""The vectors of the sentences that were encoded last."""

from collections.abc import Callable
from threading import Lock

from protestwire.models.coder.head import Tensor
from protestwire.models.coder.words import CoderSentence

# About 60 MB, and more than the longest interviews have.
MOST_WORDS = 40_000


class RememberedVectors:
    """A sentence's vectors rest on its words alone, so they hold wherever it comes again."""

    def __init__(
        self, encode: Callable[[list[CoderSentence]], list[Tensor]], most_words: int = MOST_WORDS
    ) -> None:
        self._encode, self._most_words = encode, most_words
        # The one used longest ago comes first.
        self._kept: dict[tuple[str, ...], Tensor] = {}
        self._lock = Lock()

    def __call__(self, sentences: list[CoderSentence]) -> list[Tensor]:
        keys = [tuple(sentence.words) for sentence in sentences]
        with self._lock:
            kept = self._kept
            new = {key: one for key, one in zip(keys, sentences, strict=True) if key not in kept}
            if new:
                kept.update(zip(new, self._encode(list(new.values())), strict=True))
            for key in keys:
                kept[key] = kept.pop(key)
            vectors = [kept[key] for key in keys]
            words = sum(map(len, kept))
            while words > self._most_words:
                words -= len(oldest := next(iter(kept)))
                del kept[oldest]
        return vectors
