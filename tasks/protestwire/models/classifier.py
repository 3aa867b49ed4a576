"""Inference: sentences in, predictions out, in the same order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from protestwire.models import saved
from protestwire.models.backend import DEVICE
from protestwire.models.labels import KINDS, LabelledSentence, Prediction
from protestwire.models.network import blank_encoder, build_network
from protestwire.models.tokens import Tokeniser, batches_by_length, pad

# A GPU wants all it can hold; a CPU is fastest when a batch fits its caches.
BATCH_TOKENS = {"GPU": 32_768, "CPU": 2_048}


@dataclass(frozen=True)
class Classifier:
    network: Any
    tokeniser: Tokeniser
    threshold: float
    predicts_kind: bool
    version: str = "unsaved"

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        manifest, definition, weights = saved.read_parts(folder)
        network = build_network(blank_encoder(manifest.encoder))
        for variable in network.weights:
            variable.assign(weights[variable.path])
        # XLA would compile again for every shape of batch.
        network.jit_compile = False
        tokeniser = Tokeniser(definition, manifest.max_tokens)
        return cls(network, tokeniser, manifest.threshold, manifest.predicts_kind, manifest.version)

    def predict(self, sentences: Sequence[str]) -> list[Prediction]:
        """A sentence longer than the model's window takes its highest-scoring window."""
        by_sentence = self.tokeniser.windows(sentences)
        windows = [window for sentence in by_sentence for window in sentence]
        probabilities = np.zeros(len(windows))
        kinds = np.zeros(len(windows), int)
        for batch in batches_by_length(windows, BATCH_TOKENS[DEVICE]):
            outputs = self.network.predict_on_batch(pad([windows[index] for index in batch]))
            probabilities[batch] = outputs["event"][:, 0]
            kinds[batch] = outputs["kind"].argmax(axis=1)

        predictions = []
        start = 0
        for sentence in by_sentence:
            best = start + int(probabilities[start : start + len(sentence)].argmax())
            is_blank = len(windows[best]) <= 2  # only the opening and closing marks
            probability = 0.0 if is_blank else float(probabilities[best])
            predictions.append(self._decide(probability, KINDS[kinds[best]]))
            start += len(sentence)
        return predictions

    def predict_labelled(self, labelled: Sequence[LabelledSentence]) -> list[Prediction]:
        return self.predict([row.text for row in labelled])

    def _decide(self, probability: float, kind: str) -> Prediction:
        probability = round(probability, 4)
        is_event = probability >= self.threshold
        return Prediction(is_event, probability, kind if is_event and self.predicts_kind else None)
