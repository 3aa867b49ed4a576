"""Teaching a screen, from nothing or from an earlier model's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse
from numpy.typing import NDArray

from protestwire.models.calibration import sigmoid
from protestwire.models.fast.screen import Screen, features_of, scale_of
from protestwire.schema.labels import LabelledSentence

# Of the validation split's true events that the network finds.
SHARE_KEPT = 0.985
# With fewer of those, the share that a cut keeps is a guess.
FEWEST_EVENTS = 200
# A plain event in few and rare words can score little more.
HIGHEST_CUT = 0.1
PENALTY = 0.5

Array = NDArray[Any]


def fit_screen(
    examples: Sequence[LabelledSentence], events: Sequence[str], earlier: Screen | None
) -> Screen | None:
    """`events` are held-out sentences that must pass."""
    has_enough = len(events) >= FEWEST_EVENTS
    if not has_enough and not earlier:
        return None
    screen = learn({example.text: example.target for example in examples}, earlier)
    highest = earlier.cut if earlier and not has_enough else HIGHEST_CUT
    cut = np.quantile(screen(events), 1 - SHARE_KEPT, method="lower") if events else highest
    return replace(screen, cut=min(float(cut), highest))


def learn(examples: Mapping[str, float], earlier: Screen | None) -> Screen:
    """The penalty draws weights towards the earlier ones, which scikit-learn's cannot."""
    start = earlier or Screen({}, 0.0, 0.0)
    found = list(map(features_of, examples))
    counts = Counter(chain.from_iterable(words | stems for words, stems in found))
    names = sorted(start.weights.keys() | {name for name in counts if counts[name] > 1})
    columns = {name: column for column, name in enumerate(names)}
    cells = [
        (scale_of(len(words)), row, columns[name])
        for row, (words, stems) in enumerate(found)
        for name in sorted(words | stems)
        if name in columns
    ]
    cells += [(1.0, row, len(names)) for row in range(len(found))]
    values, *places = zip(*cells, strict=True)
    matrix = scipy.sparse.csr_array((values, places), shape=(len(found), len(names) + 1))
    targets = np.array(list(examples.values()))
    first = np.array([*(start.weights.get(name, 0.0) for name in names), start.bias])

    def loss(weights: Array) -> tuple[float, Array]:
        log_odds, moved = matrix @ weights, weights - first
        errors = np.logaddexp(0, log_odds) - targets * log_odds
        gradient = matrix.T @ (sigmoid(log_odds) - targets) + PENALTY * moved
        return errors.sum() + PENALTY / 2 * (moved**2).sum(), gradient

    *weights, bias = scipy.optimize.minimize(loss, first, jac=True, method="L-BFGS-B").x.round(3)
    return Screen(dict(zip(names, map(float, weights), strict=True)), float(bias), start.cut)
