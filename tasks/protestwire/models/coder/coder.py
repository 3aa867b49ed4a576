"""A saved coder at work: a graph for the encoder, and NumPy for the head."""

from collections.abc import Collection, Iterator, Mapping, Sequence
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
from protestwire.models.coder.remembering import RememberedVectors
from protestwire.models.coder.skimming import worth_reading
from protestwire.models.coder.words import (
    TITLE,
    CoderSentence,
    WordTokeniser,
    read_sentences,
)
from protestwire.models.fast.batching import BatchedEncoder
from protestwire.models.fast.runtime import runtime_for
from protestwire.models.network.device import cores
from protestwire.models.serving import Serving
from protestwire.schema.coded import PredictedText

SHIPPED_CODER = catalogue.shipped_for(saved.CODER)
# A longer article is read in passages, so that time and memory grow only with its length.
LONGEST_PASSAGE, MOST_WORDS_IN_A_PASSAGE = 48, 4_000
WORDS_AT_ONCE = 20_000


@dataclass(frozen=True)
class TextToCode:
    title: str | None
    sentences: Sequence[str]
    # What people have said of some sentences.
    is_event: Mapping[int, bool] = field(default_factory=dict)
    # The sentence model's event sentences.
    flagged: Collection[int] = ()


class Coder:
    def __init__(self, folder: Path, *, screen: bool = True, device: str = "cpu") -> None:
        self.manifest, encoder, head = saved.read(folder)
        if self.manifest.task != saved.CODER:
            raise ProtestwireError(f"{self.manifest.name} classifies sentences. It is no coder.")
        # How the signs of a report make its confidence.
        self.confidence_weights: Mapping[str, float] = head.config.get("confidence", {})
        self._tokeniser = WordTokeniser(encoder.files[saved.TOKENISER].decode())
        self._encoder = BatchedEncoder(encoder, runtime_for(device))
        self.device = self._encoder.runtime.name
        self._screen = Serving.of(head).screen if screen else None
        self._head = CoderHead(np, lambda name, shape: head.weights[name])
        self._remembered: RememberedVectors | None = None

    def remember(self) -> None:
        """For a process that codes the same article again and again, as each correction does."""
        self._remembered = self._remembered or RememberedVectors(self._encoded)

    def predict(self, texts: Sequence[TextToCode]) -> list[PredictedText]:
        """No text's answer depends on the others."""
        passages = [
            (number, passage)
            for number, text in enumerate(texts)
            for passage in _cut(self._skimmed(text))
        ]
        parts: list[list[PredictedText]] = [[] for _ in texts]
        encoded = self._remembered or self._encoded
        # BLAS's own threads would fight with ours.
        with ThreadPoolExecutor(cores()) as pool, threadpool_limits(1):
            for some in _in_lots(passages):
                words = iter(encoded([s for _, passage in some for s in passage]))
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

    def _skimmed(self, text: TextToCode) -> list[CoderSentence]:
        known = [*text.flagged, *(at for at, is_event in text.is_event.items() if is_event)]
        chosen = worth_reading(text.sentences, known, self._screen)
        return read_sentences(text.title, text.sentences, chosen)

    def _encoded(self, sentences: list[CoderSentence]) -> list[Tensor]:
        """A vector for each word of each sentence."""
        windows = [list(self._tokeniser.windows(sentence)) for sentence in sentences]
        rows = iter(self._encoder(window.ids for window in chain(*windows)))
        return [np.concatenate([next(rows)[one.starts] for one in some]) for some in windows]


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
