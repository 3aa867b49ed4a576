"""The coder's training loop."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from protestwire.errors import ProtestwireError
from protestwire.models.coder.augmenting import Augmenter
from protestwire.models.coder.examples import Example
from protestwire.models.coder.network import HEAD, CoderNetwork, batch_of
from protestwire.models.coder.recipe import CoderRecipe
from protestwire.models.coder.words import WordTokeniser
from protestwire.models.network.backend import keras
from protestwire.models.training.schedule import rising_then_falling

WORDS_PER_BATCH = 700
# The head starts from nothing, and the encoder does not.
HEAD_RATE_FACTOR = 4


def fit_coder(
    network: CoderNetwork,
    tokeniser: WordTokeniser,
    examples: Sequence[Example],
    recipe: CoderRecipe,
    on_step: Callable[[int, int], None],
    on_epoch: Callable[[int, float], None],
) -> None:
    """`on_epoch` is given the epoch and its mean loss."""
    augmenter = Augmenter(examples, recipe.seed)
    epochs = [list(_batches(augmenter.epoch(examples))) for _ in range(recipe.epochs)]
    total, step = sum(map(len, epochs)), 0
    optimisers = keras.optimizers.OptimizerMap(_optimiser(recipe.learning_rate, total))
    optimisers[f".*{HEAD}.*"] = _optimiser(HEAD_RATE_FACTOR * recipe.learning_rate, total)
    network.compile(
        keras.optimizers.MultiOptimizer(optimisers),
        lambda _, loss: loss,
        # No two batches have one shape, and TensorFlow takes minutes over this graph.
        run_eagerly=True,
        jit_compile=False,
    )
    for epoch, batches in enumerate(epochs, 1):
        losses = []
        for batch in batches:
            network.reset_metrics()
            losses.append(network.train_on_batch(batch_of(batch, tokeniser), np.zeros(1)))
            if not np.isfinite(losses[-1]):
                raise ProtestwireError(f"Training diverged in epoch {epoch}. Lower the rate.")
            step += 1
            on_step(step, total)
        on_epoch(epoch, float(np.mean(losses)))


def _batches(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    start = words = 0
    for end, example in enumerate(examples, 1):
        words += sum(len(sentence.words) for sentence in example.sentences)
        if words >= WORDS_PER_BATCH or end == len(examples):
            yield examples[start:end]
            start, words = end, 0


def _optimiser(rate: float, steps: int) -> object:
    return keras.optimizers.Adam(rising_then_falling(rate, steps), beta_2=0.99, global_clipnorm=1.0)
