"""Fixed word vectors, as in Safaya 2019: words in lower case, and unknown ones dropped."""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from protestwire.errors import ProtestwireError
from protestwire.models.encoders.base import Encoder, Parts, Window
from protestwire.models.encoders.vectors_sources import ADVICE, DEFAULT_SOURCE, read_vectors

MOST_FREQUENT = 400_000
WORDS_FILE, TABLE = "vectors-words.json", "word_embeddings"

_PLAIN = re.compile(r"[^\W_]+")
# "u.s.", "sit-in" and "didn't" are looked up whole, and then in pieces.
_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_]+(?:['-][^\W_]+)*")


class VectorsEncoder(Encoder):
    def __init__(self, words: list[str], table: NDArray[Any], max_tokens: int) -> None:
        self.max_tokens = max_tokens
        self.token_shape = (table.shape[1],)
        self._rows = {word: row for row, word in enumerate(words)}
        self._table = np.asarray(table, np.float32)

    @classmethod
    def prepare(cls, source: str, max_tokens: int, training_sentences: Sequence[str]) -> Self:
        source = source or DEFAULT_SOURCE
        spellings, table = read_vectors(source, MOST_FREQUENT)
        rows: dict[str, int] = {}
        for spelling, row in spellings.items():
            # Text is in lower case, so "india" takes the vector of its commonest spelling, "India".
            if _WORD.fullmatch(word := _clean(spelling)):
                rows.setdefault(word, row)
        if not rows:
            raise ProtestwireError(f"{source} holds no word vectors. {ADVICE}")
        table = table[list(rows.values())]
        if not np.isfinite(table).all():
            raise ProtestwireError(f"Some vectors in {source} are not numbers. Copy it again.")
        encoder = cls(list(rows), table, max_tokens)
        if training_sentences and not any(map(encoder._known_rows, training_sentences)):
            raise ProtestwireError(
                f"{source} has a vector for no word of the training sentences. "
                "Choose vectors of their language."
            )
        return encoder

    @classmethod
    def restore(cls, parts: Parts, max_tokens: int) -> Self:
        return cls(json.loads(parts.files[WORDS_FILE]), parts.weights[TABLE], max_tokens)

    def parts(self) -> Parts:
        return Parts(
            config={"words": len(self._rows), "width": self.token_shape[0]},
            files={WORDS_FILE: json.dumps(list(self._rows)).encode()},
            weights={TABLE: self._table},
        )

    def encode(self, sentences: Sequence[str]) -> list[list[Window]]:
        """A sentence with no known word is like a blank."""
        return [self._windows(self._known_rows(sentence)) for sentence in sentences]

    def sentence_vectors(self, sentences: Sequence[str]) -> Any:
        """Not from the windows, which would count the words in an overlap twice."""
        vectors = np.zeros((len(sentences), *self.token_shape), np.float32)
        for vector, sentence in zip(vectors, sentences, strict=True):
            if rows := self._known_rows(sentence):
                vector[:] = self._table[rows].mean(axis=0)
        return vectors

    def _known_rows(self, sentence: str) -> list[int]:
        return [
            self._rows[piece]
            for word in _WORD.findall(_clean(sentence))
            for piece in ([word] if word in self._rows else _PLAIN.findall(word))
            if piece in self._rows
        ]

    def _windows(self, rows: list[int]) -> list[Window]:
        overlap = self.max_tokens // 4
        starts = range(0, max(len(rows) - overlap, 1), self.max_tokens - overlap)
        return [self._table[rows[start : start + self.max_tokens]] for start in starts]


def _clean(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")
