"""The learning rate of a tuned encoder."""

from typing import Any

from protestwire.models.network.backend import keras

WARMUP_SHARE = 0.06


def rising_then_falling(highest: float, steps: int) -> Any:
    warmup = max(int(steps * WARMUP_SHARE), 1)
    return keras.optimizers.schedules.CosineDecay(
        0.0, max(steps - warmup, 1), warmup_target=highest, warmup_steps=warmup
    )
