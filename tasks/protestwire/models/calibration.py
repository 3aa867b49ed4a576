"""Platt's scaling: a straight line from a model's log-odds to those that the labels bear out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_SMALLEST = 1e-5


@dataclass(frozen=True)
class Calibration:
    slope: float
    shift: float

    @classmethod
    def fit(cls, probabilities: Array, truth: Sequence[bool]) -> "Calibration":
        from sklearn.linear_model import LogisticRegression

        line = LogisticRegression().fit(logit(probabilities)[:, None], truth)
        return cls(round(float(line.coef_[0, 0]), 4), round(float(line.intercept_[0]), 4))

    def __call__(self, probabilities: Array) -> Array:
        """A blank's zero stays zero."""
        return np.where(probabilities, sigmoid(self.slope * logit(probabilities) + self.shift), 0)


def logit(probabilities: Array) -> Array:
    bounded = np.clip(probabilities, _SMALLEST, 1 - _SMALLEST)
    return np.asarray(np.log(bounded / (1 - bounded)))


def sigmoid(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
