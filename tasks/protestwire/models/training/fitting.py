"""The training loop of every Keras model."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from protestwire.errors import ProtestwireError
from protestwire.models.encoders.base import Window
from protestwire.models.network.backend import keras
from protestwire.models.network.neural import NeuralScorer
from protestwire.models.network.padding import Inputs
from protestwire.models.network.sequences import Passage, passages, stack
from protestwire.models.recipe import Recipe
from protestwire.models.training.schedule import rising_then_falling
from protestwire.schema.labels import KINDS, LabelledSentence, in_reading_order

log = logging.getLogger(__name__)

KIND_LOSS_WEIGHT = 0.5
PLATEAU_EPOCHS, PLATEAU_FACTOR, LOWEST_RATE = 3, 0.1, 1e-5
# A longer article is learnt from in several passages, to bound the memory of a step.
LONGEST_PASSAGE = 64
# Overlapping windows in one batch share the work of a tuned encoder.
WINDOWS_TOGETHER = 8
# Sorting by length within this many batches saves padding yet keeps batches mixed.
BATCHES_SORTED_TOGETHER = 16


def fit(
    scorer: NeuralScorer,
    examples: Sequence[LabelledSentence],
    on_step: Callable[[int, int], None],
    is_best_yet: Callable[[int], bool],
) -> None:
    """`is_best_yet` is called after each epoch, to score the model and keep it."""
    recipe, network = scorer.recipe, scorer.network
    texts = [example.text for example in examples]
    # The padding comes last, where its index of -1 finds it.
    windows = [
        first
        for sentences in (texts, [scorer.features.encoder.padding_sentence])
        for chunk in scorer.features.in_chunks(sentences)
        for first, *_ in chunk
    ]
    learnt = passages(in_reading_order(examples), recipe.sequencing, LONGEST_PASSAGE)
    shuffler = random.Random(recipe.seed)
    epochs = [_shuffled_batches(learnt, windows, recipe, shuffler) for _ in range(recipe.epochs)]
    total_steps = sum(map(len, epochs))
    model = _compiled(network.joined(), recipe, total_steps)

    step = epochs_waited = 0
    for epoch, batches in enumerate(epochs, start=1):
        for batch in map(stack, batches):
            inputs = network.pad([windows[index] for index in batch["sentences"]])
            inputs |= {name: batch[name] for name in ("order", "is_step")}
            losses = model.train_on_batch(inputs, *_targets(batch, examples), return_dict=True)
            if not np.isfinite(losses["loss"]):
                raise ProtestwireError(f"Training diverged in epoch {epoch}. Lower the rate.")
            step += 1
            on_step(step, total_steps)
        epochs_waited = 0 if is_best_yet(epoch) else epochs_waited + 1
        if epochs_waited == PLATEAU_EPOCHS and recipe.optimiser in ("adam", "rmsprop"):
            epochs_waited = 0
            _cut_rate(model.optimizer)


def _cut_rate(optimiser: Any) -> None:
    rate = float(keras.ops.convert_to_numpy(optimiser.learning_rate))
    if rate > LOWEST_RATE:
        optimiser.learning_rate = rate = max(rate * PLATEAU_FACTOR, LOWEST_RATE)
        log.info("No better for %d epochs: the learning rate is now %.2g", PLATEAU_EPOCHS, rate)


def _compiled(model: Any, recipe: Recipe, total_steps: int) -> Any:
    if recipe.optimiser == "adamw":
        schedule = rising_then_falling(recipe.learning_rate, total_steps)
        optimiser = keras.optimizers.AdamW(schedule, weight_decay=0.01, global_clipnorm=1.0)
    else:
        optimiser = keras.optimizers.get(recipe.optimiser)
        optimiser.learning_rate = recipe.learning_rate
    model.compile(
        optimizer=optimiser,
        loss={"event": "binary_crossentropy", "kind": "sparse_categorical_crossentropy"},
        loss_weights={"event": 1.0, "kind": KIND_LOSS_WEIGHT},
        jit_compile=False,
    )
    return model


def _shuffled_batches(
    learnt: list[Passage], windows: list[Window], recipe: Recipe, shuffler: random.Random
) -> list[list[Passage]]:
    """A batch holds about `batch_size` sentences or windows."""
    is_article = recipe.sequencing == "article"
    together = WINDOWS_TOGETHER if recipe.is_tuned and recipe.uses_context and not is_article else 1

    def size(unit: list[Passage]) -> int:
        return len(unit[0].members) if is_article else len(unit)

    def length(unit: list[Passage]) -> int:
        return size(unit) if recipe.uses_context else windows[unit[0].members[0]].shape[0]

    def filled(units: list[list[Passage]], room: int) -> Iterator[list[list[Passage]]]:
        start = held = 0
        for end, unit in enumerate(units, start=1):
            held += size(unit)
            if held >= room or end == len(units):
                yield units[start:end]
                start, held = end, 0

    units = [learnt[start : start + together] for start in range(0, len(learnt), together)]
    shuffler.shuffle(units)
    batches = [
        [passage for unit in batch for passage in unit]
        for stretch in filled(units, recipe.batch_size * BATCHES_SORTED_TOGETHER)
        for batch in filled(sorted(stretch, key=length), recipe.batch_size)
    ]
    shuffler.shuffle(batches)
    return batches


def _targets(batch: Inputs, examples: Sequence[LabelledSentence]) -> tuple[Inputs, Inputs]:
    """Targets, and weights that count only judged sentences, and only known kinds."""
    rows, order = [examples[index] for index in batch["sentences"]], batch["order"]
    targets = {
        "event": np.array([[row.target] for row in rows], np.float32)[order],
        "kind": np.array([KINDS.index(row.kind or KINDS[0]) for row in rows])[order],
    }
    # Keras averages over all steps; scaling makes that the average over the judged ones.
    counted = (batch["is_judged"] / batch["is_judged"].mean()).astype(np.float32)
    has_kind = np.array([row.kind is not None for row in rows])[order]
    return targets, {"event": counted, "kind": counted * has_kind}
