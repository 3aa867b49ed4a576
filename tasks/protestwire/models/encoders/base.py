"""What every encoder offers: sentences in, one array of features for each token out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protestwire.models.quantise import Weights

# Shaped (tokens, *token_shape). TF-IDF gives a sparse row, as if the sentence were one token.
Window = Any


@dataclass(frozen=True)
class Parts:
    """All that is needed to rebuild something, with no download and no pickle."""

    config: dict[str, Any] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    weights: Weights = field(default_factory=dict)


class Encoder(ABC):
    # (width,) for a vector, (layers, width) for layers to be mixed, () for an id.
    token_shape: tuple[int, ...]
    # Stands for the neighbour that an article's first or last sentence lacks.
    padding_sentence = ""
    is_worth_caching = False

    @classmethod
    @abstractmethod
    def prepare(cls, source: str, max_tokens: int, training_sentences: Sequence[str]) -> Self:
        """A pretrained encoder from `source`, or one fitted to the sentences."""

    @classmethod
    @abstractmethod
    def restore(cls, parts: Parts, max_tokens: int) -> Self: ...

    @abstractmethod
    def parts(self) -> Parts: ...

    @abstractmethod
    def encode(self, sentences: Sequence[str]) -> list[list[Window]]:
        """One window for each sentence, or several for a long one. A blank's has no tokens."""

    def token_ids(self, sentences: Sequence[str]) -> list[list[Window]]:
        """In place of `encode`, for an encoder that is tuned inside the network."""
        raise NotImplementedError

    def sentence_vectors(self, sentences: Sequence[str]) -> Any:
        """A matrix with a row for each sentence: the average of all its tokens and layers."""
        rows = np.zeros((len(sentences), self.token_shape[-1]), np.float32)
        for row, windows in zip(rows, self.encode(sentences), strict=True):
            vectors: NDArray[Any] = np.concatenate(windows).reshape(-1, len(row))
            if len(vectors):
                row[:] = vectors.mean(axis=0, dtype=np.float32)
        return rows
