"""The coder as one Keras model, whose output is its loss."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from protestwire.models.coder.examples import Example, Targets, targets_of
from protestwire.models.coder.head import LABELS, ONE_OF, CoderHead, Tensor, arrangement
from protestwire.models.coder.words import (
    LONGEST_WINDOW,
    TokenWindow,
    WordTokeniser,
    read_sentences,
)
from protestwire.models.encoders.bert import BertEncoder
from protestwire.models.network.backend import keras
from protestwire.models.quantise import Weights
from protestwire.schema.categories import CASUALTIES, ROLES

HEAD = "coder_head"
DROPOUT = 0.1
# Beside what they teach as an event, its mentions each learn its labels, with this weight.
ALONE = 0.5
LOSS_WEIGHTS = {
    **{"is_mention": 1.5, "status": 1.5, "kind": 1.3, "forms": 1.0, "issues": 1.6, "flags": 0.8},
    **{"is_same": 0.7, "is_inside": 0.3, "is_first": 0.2, "is_place": 0.1},
}
# A claim's many words would drown the one word that decides an event's place.
ROLE_WEIGHTS = {"where": 3.0, "when": 2.0, "claim": 0.4, **dict.fromkeys(CASUALTIES, 2.0)}
# So that no word, at the start, is thought likely to be in a span.
RARE = {"is_inside_bias": -4.0, "is_place_bias": -3.0, "forms_bias": -2.0, "issues_bias": -2.5}

ops = keras.ops


def batch_of(examples: Sequence[Example], tokeniser: WordTokeniser) -> Targets:
    """Sentences are packed into rows, where each attends only to itself, to save on padding."""
    passages = [example.sentences for example in examples]
    windows = [w for passage in passages for s in passage for w in tokeniser.windows(s)]
    places = _packed(windows)
    ids, positions, window_of = np.zeros((3, max(places) // LONGEST_WINDOW + 1, LONGEST_WINDOW))
    for number, (window, at) in enumerate(zip(windows, places, strict=True), 1):
        cells = slice(at, at + len(window.ids))
        ids.flat[cells], window_of.flat[cells] = window.ids, number
        positions.flat[cells] = np.arange(len(window.ids))
    starts = [at + start for w, at in zip(windows, places, strict=True) for start in w.starts]
    tokens = {"ids": ids, "token_position": positions, "window": window_of, "starts": starts}
    return {
        **{name: np.array(values, np.int32) for name, values in tokens.items()},
        **arrangement(passages),
        **{f"true_{name}": values for name, values in targets_of(examples).items()},
    }


def _packed(windows: Sequence[TokenWindow]) -> list[int]:
    """Where each begins, with the rows laid end to end. The longest go first."""
    filled: list[int] = []
    places = [0] * len(windows)
    for number in sorted(range(len(windows)), key=lambda n: -len(windows[n].ids)):
        length = len(windows[number].ids)
        row = next((n for n, used in enumerate(filled) if used + length <= LONGEST_WINDOW), None)
        if row is None:
            row = len(filled)
            filled.append(0)
        places[number] = row * LONGEST_WINDOW + filled[row]
        filled[row] += length
    return places


class CoderNetwork(keras.Model):  # type: ignore[misc]
    def __init__(self, encoder: BertEncoder, head: Weights, seed: int) -> None:
        """`head` is empty for a new one."""
        super().__init__()
        backbone = encoder.backbone
        self.blocks = list(backbone.transformer_layers)
        self.dropout = keras.layers.Dropout(DROPOUT, seed=seed)
        self._embed = _Embeddings(backbone)
        self.head_variables = {
            name: self.add_weight(
                values.shape, keras.initializers.Constant(values), name=f"{HEAD}_{name}"
            )
            for name, values in (_new_head(backbone.hidden_dim, seed) | head).items()
        }
        self.built = True

    def head_weights(self) -> Weights:
        return {name: ops.convert_to_numpy(each) for name, each in self.head_variables.items()}

    def call(self, batch: Targets, training: bool = False) -> Tensor:
        rows = self._embed(batch["ids"], batch["token_position"])
        mask = batch["window"][:, None] == batch["window"][..., None]
        for block in self.blocks:
            rows = block(rows, attention_mask=mask)
            if training and block.trainable:
                rows = rows * self._kept(rows)
        words = ops.take(ops.reshape(rows, (-1, rows.shape[-1])), batch["starts"], axis=0)
        words = ops.cast(words, "float32")
        head = CoderHead(
            ops,
            lambda name, shape: ops.convert_to_tensor(self.head_variables[name]),
            lambda values: self.dropout(values, training=training),
        )
        losses = _losses(head(words, batch), batch)
        return ops.reshape(sum(LOSS_WEIGHTS[name] * loss for name, loss in losses.items()), (1,))

    def _kept(self, rows: Tensor) -> Tensor:
        """One dropout mask for all rows, since drawing random numbers is slow on a CPU."""
        return ops.cast(self.dropout(ops.ones(rows.shape[1:]), training=True), rows.dtype)


class _Embeddings:
    """Those of any backbone of the BERT family, at given positions. They are never tuned."""

    def __init__(self, backbone: Any) -> None:
        def named(ending: str) -> Any:
            return next((one for one in backbone.weights if one.path.endswith(ending)), None)

        self._words = named("token_embedding/embeddings")
        self._positions = named("position_embedding/embeddings")
        self._segments = named("segment_embedding/embeddings")
        self._norm = backbone.get_layer("embeddings_layer_norm")

    def __call__(self, ids: Tensor, positions: Tensor) -> Tensor:
        rows = ops.take(self._words, ids, axis=0) + ops.take(self._positions, positions, axis=0)
        return self._norm(rows if self._segments is None else rows + self._segments[0])


def _new_head(width: int, seed: int) -> Weights:
    """The head tells its weights' shapes as it reads a word."""
    chance, weights = np.random.default_rng(seed), {}

    def weight(name: str, shape: tuple[int, ...]) -> Tensor:
        spread = {"kernel": 0.7 * shape[0] ** -0.5, "table": 0.05}.get(name.rpartition("_")[2], 0)
        weights[name] = chance.normal(RARE.get(name, 0), spread, shape).astype(np.float32)
        return weights[name]

    CoderHead(np, weight)(np.ones((1, width)), arrangement([read_sentences(None, ["word"])]))
    return weights


def _losses(answers: Targets, batch: Targets) -> Targets:
    members = batch["true_members"]
    shares = ops.softmax(answers["weight"] + 1e4 * (members - 1))
    each = members / ops.maximum(ops.sum(members, axis=-1, keepdims=True), 1)
    losses = {}
    for name in LOSS_WEIGHTS:
        truth, answer = batch[f"true_{name}"], answers[name]
        if name not in LABELS:
            losses[name] = ops.sum(_binary(truth, answer) * _importance(name, truth))
            continue
        loss = _categorical if name in ONE_OF else _binary
        alone = ops.sum(loss(truth[:, None], answer[None]), axis=-1)
        losses[name] = ops.sum(loss(truth, shares @ answer)) + ALONE * ops.sum(each * alone)
    return losses


def _importance(name: str, truth: Tensor) -> Tensor:
    if name == "is_inside":
        return ops.array([ROLE_WEIGHTS.get(role, 0.8) for role in ROLES])
    if name == "is_same":
        # Most pairs are of an article's main event. Each mention's yeses and noes count alike.
        sides = (ops.cast(truth == side, "float32") for side in (0, 1))
        return sum(side / ops.maximum(ops.sum(side, axis=-1, keepdims=True), 1) for side in sides)
    return 1.0


def _binary(truth: Tensor, log_odds: Tensor) -> Tensor:
    return ops.cast(truth >= 0, "float32") * (ops.softplus(log_odds) - truth * log_odds)


def _categorical(truth: Tensor, scores: Tensor) -> Tensor:
    return -ops.maximum(truth, 0) * ops.log_softmax(scores)
