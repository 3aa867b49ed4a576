"""All that follows the encoder, written once: `ops` is keras.ops in training and NumPy in use.

A sentence can mention two events, so it has two slots. For each slot the head says whether it is
a mention, what it tells of, and which of the sentence's words fill which role; and for each pair
of slots, whether they tell of one event.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from protestwire.models.coder.words import SHAPES, TITLE, CoderSentence
from protestwire.schema.categories import FLAGS, FORMS, ISSUES, ROLES, STATUSES
from protestwire.schema.labels import KINDS

SLOTS = 2
ONE_OF = {"status": STATUSES, "kind": KINDS}
ANY_OF = {"forms": FORMS, "issues": ISSUES, "flags": FLAGS}
LABELS = ONE_OF | ANY_OF

_WIDTH, _NARROW, _HEADS, _CONTEXT_LAYERS = 256, 96, 4, 2
_POSITIONS = np.array([TITLE, 0, 1, 2, 3, 5, 8, 13])
_DISTANCES = np.array([-8, -3, -2, -1, 0, 1, 2, 3, 4, 9])
_NEVER = np.float32(-1e4)

Tensor = Any


def arrangement(passages: Sequence[Sequence[CoderSentence]]) -> dict[str, Tensor]:
    """Which word is in which sentence, and which sentences are read together."""
    sentences = [sentence for passage in passages for sentence in passage]
    passage_of = np.repeat(np.arange(len(passages)), [len(passage) for passage in passages])
    order = np.arange(len(sentences))
    sentence_of = np.repeat(order, [len(sentence.words) for sentence in sentences])
    positions = [sentence.position for sentence in sentences]
    return {
        "shape": np.concatenate([sentence.shapes for sentence in sentences]).astype(np.int32),
        "sentence": sentence_of.astype(np.int32),
        "position": np.digitize(positions, _POSITIONS).astype(np.int32),
        "distance": np.digitize(order - order[:, None], _DISTANCES).astype(np.int32),
        "other_sentence": (sentence_of != order[:, None]) * _NEVER,
        "other_passage": (passage_of != passage_of[:, None]) * _NEVER,
    }


@dataclass(frozen=True)
class CoderHead:
    ops: Any
    # From a name and a shape.
    weight: Callable[[str, tuple[int, ...]], Tensor]
    dropout: Callable[[Tensor], Tensor] = lambda values: values

    def __call__(self, words: Tensor, arranged: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Log-odds, but for `state`. A mention's row is its sentence times SLOTS, plus its slot."""
        ops, width = self.ops, words.shape[-1]
        words = self.dropout(words) + self._table("shape", arranged["shape"], len(SHAPES), width)
        local = self._hidden("word", words, _WIDTH)

        # Each slot, and the sentence as a whole, attends to the words in its own way.
        attention = ops.transpose(self._dense("attention", local, SLOTS + 1))
        pooled = self._softmax(attention[:, None] + arranged["other_sentence"]) @ words
        context = self._context(pooled[SLOTS], arranged)
        slots = [
            self._hidden(f"slot{n}", ops.concatenate([pooled[n], context], axis=-1), _WIDTH)
            for n in range(SLOTS)
        ]
        mentions = self.dropout(ops.reshape(ops.stack(slots, axis=1), (-1, _WIDTH)))

        own = ops.reshape(self._dense("tag_slot", mentions, _WIDTH), (-1, SLOTS, _WIDTH))
        tagged = self._dense("tag_word", words, _WIDTH)[:, None]
        tagged = self._activated(tagged + ops.take(own, arranged["sentence"], axis=0))
        is_inside = self._dense("is_inside", tagged, len(ROLES))
        labels = {name: self._dense(name, mentions, len(names)) for name, names in LABELS.items()}
        for name in ("forms", "issues"):
            labels[name] = labels[name] + self._topic(name, words, local, arranged)
        # Two mentions of one event agree in their status, kind, place and time.
        to_link = [mentions, *(2 * self._softmax(labels[name]) for name in ONE_OF)]
        to_link += [self._told(role, words, is_inside, arranged) for role in ("where", "when")]
        return {
            "is_mention": self._dense("is_mention", mentions, 1)[:, 0],
            # How much a mention counts when its event is labelled.
            "weight": self._dense("weight", mentions, 1)[:, 0],
            **labels,
            "is_same": self._links(ops.concatenate(to_link, axis=-1), arranged),
            "is_inside": is_inside,
            "is_first": self._dense("is_first", tagged, len(ROLES)),
            "is_place": self._dense("is_place", local, 1)[:, 0],
            "state": mentions,
        }

    def _context(self, sentences: Tensor, arranged: Mapping[str, Tensor]) -> Tensor:
        """A small transformer over the sentences of each passage."""
        ops, size = self.ops, _WIDTH // _HEADS
        rows = self._dense("sentence", sentences, _WIDTH)
        rows = rows + self._table("position", arranged["position"], len(_POSITIONS) + 1, _WIDTH)
        for layer in (f"context{n}" for n in range(_CONTEXT_LAYERS)):
            parts = self._dense(f"{layer}_parts", self._normalised(rows), 3 * _WIDTH)
            parts = ops.transpose(ops.reshape(parts, (-1, 3, _HEADS, size)), (1, 2, 0, 3))
            nearness = self._table(layer, arranged["distance"], len(_DISTANCES) + 1, _HEADS)
            scores = parts[0] @ ops.transpose(parts[1], (0, 2, 1)) / size**0.5
            scores = scores + 4 * ops.transpose(nearness, (2, 0, 1)) + arranged["other_passage"]
            mixed = ops.transpose(self._softmax(scores) @ parts[2], (1, 0, 2))
            mixed = ops.reshape(mixed, (-1, _WIDTH))
            rows = rows + self.dropout(self._dense(f"{layer}_mixed", mixed, _WIDTH))
            wide = self._hidden(f"{layer}_wide", self._normalised(rows), _WIDTH)
            rows = rows + self.dropout(self._dense(f"{layer}_narrow", wide, _WIDTH))
        return self._normalised(rows)

    def _topic(
        self, label: str, words: Tensor, local: Tensor, arranged: Mapping[str, Tensor]
    ) -> Tensor:
        """A short way from a sentence's words to a label. Rare names learn too slowly without."""
        attention = self._dense(f"{label}_attention", local, 1)[:, 0]
        pooled = self._softmax(attention + arranged["other_sentence"]) @ words
        scores = self._dense(f"{label}_topic", pooled, len(LABELS[label]))
        return self.ops.repeat(scores, SLOTS, axis=0)

    def _told(
        self, role: str, words: Tensor, is_inside: Tensor, arranged: Mapping[str, Tensor]
    ) -> Tensor:
        """The words that fill the role in each mention, as one vector. It is zero without any."""
        ops = self.ops
        chances = (1 + ops.tanh(ops.transpose(is_inside[..., ROLES.index(role)]) / 2)) / 2
        shares = ops.exp(arranged["other_sentence"])[:, None] * chances[None]
        shares = ops.reshape(shares, (-1, words.shape[0]))
        shares = shares / (0.5 + ops.sum(shares, axis=-1, keepdims=True))
        return shares @ (2 * self._normalised(self._dense(f"told_{role}", words, _NARROW)))

    def _links(self, mentions: Tensor, arranged: Mapping[str, Tensor]) -> Tensor:
        """For a row's mention and a column's, where the row's is the later."""
        ops = self.ops
        shared = self._dense("link_shared", mentions, _NARROW)
        distance = ops.repeat(ops.repeat(arranged["distance"], SLOTS, axis=0), SLOTS, axis=1)
        pairs = (
            self._dense("link_pair", shared[:, None] * shared[None], _NARROW)
            + self._dense("link_gap", ops.abs(shared[:, None] - shared[None]), _NARROW)
            + self._dense("link_later", mentions, _NARROW)[:, None]
            + self._dense("link_earlier", mentions, _NARROW)[None]
            + self._table("link", distance, len(_DISTANCES) + 1, _NARROW)
        )
        return self._dense("is_same", self._activated(pairs), 1)[..., 0]

    def _dense(self, name: str, values: Tensor, width: int) -> Tensor:
        kernel = self.weight(f"{name}_kernel", (values.shape[-1], width))
        return self.ops.matmul(values, kernel) + self.weight(f"{name}_bias", (width,))

    def _hidden(self, name: str, values: Tensor, width: int) -> Tensor:
        return self._activated(self._dense(name, values, width))

    def _table(self, name: str, rows: Tensor, length: int, width: int) -> Tensor:
        # Times one, so that the gradient is an ordinary array and not a sparse one.
        return self.ops.take(self.weight(f"{name}_table", (length, width)) * 1.0, rows, axis=0)

    def _activated(self, values: Tensor) -> Tensor:
        return self.ops.maximum(values, 0.1 * values)

    def _normalised(self, rows: Tensor) -> Tensor:
        return rows / self.ops.sqrt(self.ops.mean(rows * rows, axis=-1, keepdims=True) + 1e-5)

    def _softmax(self, scores: Tensor) -> Tensor:
        odds = self.ops.exp(scores - self.ops.max(scores, axis=-1, keepdims=True))
        return odds / self.ops.sum(odds, axis=-1, keepdims=True)
