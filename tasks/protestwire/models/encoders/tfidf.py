"""Bags of words weighted by TF-IDF, within the thesis's limits on the vocabulary."""

import json
import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from protestwire.errors import ProtestwireError
from protestwire.models.encoders.base import Encoder, Parts, Window

MAX_DF, MIN_DF = 0.12, 10
# With fewer, no word can be in MIN_DF sentences and in at most MAX_DF of them.
FEWEST_SENTENCES = math.ceil(MIN_DF / MAX_DF)
# scikit-learn's own pattern, less numerals.
WORD = r"\b(?!\d+\b)\w\w+\b"
WORDS_FILE, IDF_FILE = "tfidf-words.json", "tfidf-idf.safetensors"


class TfidfEncoder(Encoder):
    def __init__(self, words: list[str], idf: NDArray[Any]) -> None:
        self.words = words
        self.token_shape = (len(words),)
        self._vectoriser = TfidfVectorizer(token_pattern=WORD, vocabulary=words, dtype=np.float32)
        self._vectoriser.idf_ = idf.astype(np.float32)

    @classmethod
    def prepare(cls, source: str, max_tokens: int, training_sentences: Sequence[str]) -> Self:
        fitted = TfidfVectorizer(token_pattern=WORD, max_df=MAX_DF, min_df=MIN_DF)
        try:
            fitted.fit(training_sentences)
        except ValueError as error:
            raise ProtestwireError(
                f"TF-IDF keeps the words that are in at least {MIN_DF} training sentences and at "
                f"most {MAX_DF:.0%} of them, and these {len(training_sentences):,} sentences have "
                f"no such word. Add labels (it takes {FEWEST_SENTENCES} at the very least), or "
                "choose a pretrained encoder, such as minilm."
            ) from error
        return cls(fitted.get_feature_names_out().tolist(), fitted.idf_)

    @classmethod
    def restore(cls, parts: Parts, max_tokens: int) -> Self:
        idf = safetensors.numpy.load(parts.files[IDF_FILE])["idf"]
        return cls(json.loads(parts.files[WORDS_FILE]), idf)

    def parts(self) -> Parts:
        return Parts(
            config={"words": len(self.words), "max_df": MAX_DF, "min_df": MIN_DF},
            files={
                WORDS_FILE: json.dumps(self.words).encode(),
                IDF_FILE: safetensors.numpy.save({"idf": self._vectoriser.idf_}),
            },
        )

    def encode(self, sentences: Sequence[str]) -> list[list[Window]]:
        matrix = self.sentence_vectors(sentences)
        return [
            [matrix[row : row + bool(sentence.strip())]] for row, sentence in enumerate(sentences)
        ]

    def sentence_vectors(self, sentences: Sequence[str]) -> Any:
        if not sentences:
            return sparse.csr_matrix((0, len(self.words)), dtype=np.float32)
        return self._vectoriser.transform(sentences)
