"""Fine-tuning. The epoch that scores best on the validation split is the one kept."""

import hashlib
import logging
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.backend import DEVICE, keras
from protestwire.models.classifier import Classifier
from protestwire.models.labels import KINDS, LabelledSentence
from protestwire.models.metrics import score
from protestwire.models.network import (
    build_network,
    describe_encoder,
    freeze_lower_layers,
    pretrained_encoder,
)
from protestwire.models.recipe import Recipe
from protestwire.models.tokens import Tokeniser, pad
from protestwire.text.language import identify_language

log = logging.getLogger(__name__)

THRESHOLD = 0.5
# Fewer sentences than this in a language are quotations or misreadings.
LANGUAGE_SHARE = 0.02
WARMUP_SHARE = 0.06
KIND_LOSS_WEIGHT = 0.5
# Sorting by length within this many batches saves padding yet keeps batches mixed.
BATCHES_SORTED_TOGETHER = 16


def train(
    labelled: Sequence[LabelledSentence],
    recipe: Recipe,
    folder: Path,
    on_step: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Save to `folder` after each better epoch, so an interrupted run leaves a usable model."""
    examples = _usable_split(labelled, "train")
    validation = _usable_split(labelled, "validation")
    keras.utils.set_random_seed(recipe.seed)
    shuffler = random.Random(recipe.seed)

    encoder, definition = pretrained_encoder(recipe.encoder)
    freeze_lower_layers(encoder, recipe.tuned_layers)
    network = build_network(encoder)
    total_steps = math.ceil(len(examples) / recipe.batch_size) * recipe.epochs
    _compile(network, recipe.learning_rate, total_steps)

    tokeniser = Tokeniser(definition, recipe.max_tokens)
    windows = [first for first, *_ in tokeniser.windows([example.text for example in examples])]
    predicts_kind = any(example.kind for example in examples)
    classifier = Classifier(network, tokeniser, THRESHOLD, predicts_kind)
    languages = _languages(examples)
    log.info("Training on %d sentences, on the %s", len(examples), DEVICE)

    step, best = 0, -1.0
    for epoch in range(1, recipe.epochs + 1):
        for batch in _shuffled_batches(windows, recipe.batch_size, shuffler):
            targets, weights = _targets([examples[index] for index in batch])
            network.train_on_batch(pad([windows[index] for index in batch]), targets, weights)
            step += 1
            on_step(step, total_steps)

        scores = score(validation, classifier.predict([sentence.text for sentence in validation]))
        log.info("Epoch %d: validation macro F1 %.4f", epoch, scores["macro_f1"])
        if scores["macro_f1"] > best:
            best = scores["macro_f1"]
            saved.save(
                folder,
                definition,
                {variable.path: variable.numpy() for variable in network.weights},
                name=folder.name,
                encoder=describe_encoder(encoder),
                max_tokens=recipe.max_tokens,
                threshold=THRESHOLD,
                predicts_kind=predicts_kind,
                training={
                    "recipe": asdict(recipe),
                    "sentences": len(examples),
                    "languages": languages,
                    "data_checksum": _fingerprint(examples),
                    "epoch_kept": epoch,
                    "validation": scores,
                },
            )


def _languages(examples: Sequence[LabelledSentence]) -> list[str]:
    found = Counter(filter(None, (identify_language(example.text, None) for example in examples)))
    return sorted(code for code in found if found[code] >= LANGUAGE_SHARE * found.total())


def _usable_split(labelled: Sequence[LabelledSentence], split: str) -> list[LabelledSentence]:
    chosen = [sentence for sentence in labelled if sentence.split == split]
    if len({sentence.is_event for sentence in chosen}) < 2:
        raise ProtestwireError(
            f"The {split} split needs both event and other sentences; it has {len(chosen)} "
            "sentences. Add labels, or set the `split` column."
        )
    return chosen


def _compile(network: Any, learning_rate: float, total_steps: int) -> None:
    warmup = max(int(total_steps * WARMUP_SHARE), 1)
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, max(total_steps - warmup, 1), warmup_target=learning_rate, warmup_steps=warmup
    )
    network.compile(
        optimizer=keras.optimizers.AdamW(schedule, weight_decay=0.01, global_clipnorm=1.0),
        loss={"event": "binary_crossentropy", "kind": "sparse_categorical_crossentropy"},
        loss_weights={"event": 1.0, "kind": KIND_LOSS_WEIGHT},
        jit_compile=False,
    )


def _shuffled_batches(
    windows: Sequence[Sequence[int]], size: int, shuffler: random.Random
) -> Iterator[list[int]]:
    order = shuffler.sample(range(len(windows)), len(windows))
    batches = []
    stretch = size * BATCHES_SORTED_TOGETHER
    for start in range(0, len(order), stretch):
        by_length = sorted(order[start : start + stretch], key=lambda index: len(windows[index]))
        batches += [by_length[at : at + size] for at in range(0, len(by_length), size)]
    shuffler.shuffle(batches)
    yield from batches


def _targets(batch: Sequence[LabelledSentence]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Targets, and sample weights that leave sentences without a kind out of the kind loss."""
    targets = {
        "event": np.array([[sentence.is_event] for sentence in batch], np.float32),
        "kind": np.array([KINDS.index(sentence.kind or KINDS[0]) for sentence in batch]),
    }
    weights = {
        "event": np.ones(len(batch), np.float32),
        "kind": np.array([sentence.kind is not None for sentence in batch], np.float32),
    }
    return targets, weights


def _fingerprint(examples: Sequence[LabelledSentence]) -> str:
    lines = (f"{example.is_event:d} {example.kind} {example.text}" for example in examples)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
