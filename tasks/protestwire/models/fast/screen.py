"""A logistic regression on words, which spares the network the sentences that are plainly none."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protestwire.models.calibration import sigmoid

# A saved screen holds weights for these very features, so they never change.
STEM = 5
_WORD = re.compile(r"[^\W\d_]+")
# With fewer known words it can't judge: another language, say, or damaged text.
LEAST_KNOWN_SHARE = 0.4
# So many words in a row that are likely an event by themselves count, whatever surrounds them.
STRETCH = 8
# In log-odds: that is above even, and so far above what is expected of any sentence.
LEAST_GAIN = 2.0


def features_of(sentence: str) -> tuple[set[str], set[str]]:
    """Its words, and their beginnings."""
    words = set(_WORD.findall(sentence.lower()))
    return words, {word[:STEM] + "-" for word in words if len(word) >= STEM}


def scale_of(words: int) -> float:
    """Gentler than TF-IDF's norm: one telling word must count in a long sentence too."""
    return math.pow(words + 4, -0.25)


@dataclass(frozen=True)
class Screen:
    weights: dict[str, float]
    bias: float
    # A sentence passes from this probability on.
    cut: float

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Screen":
        return cls(**json.loads(saved))

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), separators=(",", ":")).encode()

    def __call__(self, sentences: Sequence[str]) -> NDArray[Any]:
        """Each sentence's probability of an event, or 1 where it can't tell."""
        return sigmoid(np.array([self._log_odds(sentence) for sentence in sentences]))

    def _log_odds(self, sentence: str) -> float:
        words, stems = features_of(sentence)
        if sum(map(self.weights.__contains__, words)) < LEAST_KNOWN_SHARE * len(words):
            return math.inf
        weights = list(map(self.weights.get, words | stems, repeat(0.0)))
        # Exact sums, since the order of a set differs between processes.
        whole = self.bias + math.fsum(weights) * scale_of(len(words))
        at_best = self.bias + math.fsum([one for one in weights if one > 0]) * scale_of(STRETCH)
        likely = max(0, self.bias + LEAST_GAIN)
        if whole < likely <= at_best and (best := self._of_best_stretch(sentence)) >= likely:
            return best
        return whole

    def _of_best_stretch(self, sentence: str) -> float:
        """A long list of names would outweigh "Thousands protested in"."""
        features = (set().union(*features_of(word)) for word in _WORD.findall(sentence))
        weights = [math.fsum(map(self.weights.get, some, repeat(0.0))) for some in features]
        return self.bias + float(np.convolve(weights, np.ones(STRETCH)).max()) * scale_of(STRETCH)
