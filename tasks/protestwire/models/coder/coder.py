"""A saved coder at work: an 8-bit graph for the encoder, and NumPy for the head."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.models.coder.decoding import decode
from protestwire.models.coder.head import CoderHead, Tensor, arrangement
from protestwire.models.coder.words import (
    TITLE,
    CoderSentence,
    TokenWindow,
    WordTokeniser,
    read_sentences,
)
from protestwire.models.fast.graph import EncoderGraph
from protestwire.models.network.device import cores
from protestwire.schema.coded import PredictedText

SHIPPED_CODER = catalogue.shipped_for(saved.CODER)
# A longer article is read in passages, so that time and memory grow only with its length.
LONGEST_PASSAGE, MOST_WORDS_IN_A_PASSAGE = 48, 4_000
WORDS_AT_ONCE = 20_000
TOKENS_PER_BATCH = 512


@dataclass(frozen=True)
class TextToCode:
    title: str | None
    sentences: Sequence[str]
    # What people have said of some sentences.
    is_event: Mapping[int, bool] = field(default_factory=dict)


class Coder:
    def __init__(self, folder: Path) -> None:
        self.manifest, encoder, head = saved.read(folder)
        if self.manifest.task != saved.CODER:
            raise ProtestwireError(f"{self.manifest.name} classifies sentences. It is no coder.")
        # How the signs of a report make its confidence.
        self.confidence_weights: Mapping[str, float] = head.config.get("confidence", {})
        self._tokeniser = WordTokeniser(encoder.files[saved.TOKENISER].decode())
        self._encoder = EncoderGraph(encoder)
        self._head = CoderHead(np, lambda name, shape: head.weights[name])

    def predict(self, texts: Sequence[TextToCode]) -> list[PredictedText]:
        """No text's answer depends on the others."""
        passages = [
            (number, passage)
            for number, text in enumerate(texts)
            for passage in _cut(read_sentences(text.title, text.sentences))
        ]
        parts: list[list[PredictedText]] = [[] for _ in texts]
        # BLAS's own threads would fight with ours.
        with ThreadPoolExecutor(cores()) as pool, threadpool_limits(1):
            for some in _in_lots(passages):
                words = iter(self._encoded([s for _, passage in some for s in passage], pool))
                vectors = [np.concatenate([next(words) for _ in passage]) for _, passage in some]
                arranged = (arrangement([passage]) for _, passage in some)
                answered = pool.map(self._head, vectors, arranged)
                for (number, passage), answers, own in zip(some, answered, vectors, strict=True):
                    parts[number].append(decode(answers, own, passage, texts[number].is_event))
        return [
            PredictedText(
                tuple(chain.from_iterable(part.events for part in some)),
                tuple(chain.from_iterable(part.place_names for part in some)),
            )
            for some in parts
        ]

    def _encoded(self, sentences: list[CoderSentence], pool: ThreadPoolExecutor) -> list[Tensor]:
        """A vector for each word of each sentence."""
        windows = [list(self._tokeniser.windows(sentence)) for sentence in sentences]
        by_length = defaultdict(list)
        for window in chain(*windows):
            by_length[len(window.ids)].append(window)
        batches = [
            alike[start : start + TOKENS_PER_BATCH // length]
            for length, alike in by_length.items()
            for start in range(0, len(alike), TOKENS_PER_BATCH // length)
        ]

        def encode(batch: list[TokenWindow]) -> dict[int, Tensor]:
            rows = self._encoder(np.array([window.ids for window in batch]))
            return {id(one): row[one.starts] for one, row in zip(batch, rows, strict=True)}

        vectors = {key: rows for some in pool.map(encode, batches) for key, rows in some.items()}
        return [np.concatenate([vectors[id(window)] for window in some]) for some in windows]


def _cut(sentences: list[CoderSentence]) -> Iterator[list[CoderSentence]]:
    start = words = 0
    for end, sentence in enumerate(sentences, 1):
        words += len(sentence.words)
        is_full = end - start == LONGEST_PASSAGE or words >= MOST_WORDS_IN_A_PASSAGE
        if (is_full or end == len(sentences)) and sentence.position != TITLE:
            yield sentences[start:end]
            start, words = end, 0


def _in_lots(
    passages: list[tuple[int, list[CoderSentence]]],
) -> Iterator[list[tuple[int, list[CoderSentence]]]]:
    start = words = 0
    for end, (_, passage) in enumerate(passages, 1):
        words += sum(len(sentence.words) for sentence in passage)
        if words >= WORDS_AT_ONCE or end == len(passages):
            yield passages[start:end]
            start, words = end, 0
