"""The thesis's baselines, a decision tree, a random forest and an SVM, on sentence vectors."""

import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import ParameterGrid
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from protestwire.errors import ProtestwireError
from protestwire.models.baselines.classical_arrays import (
    Arrays,
    Matrix,
    event_shares,
    fit_linear,
    tree_arrays,
)
from protestwire.models.encoders.base import Parts
from protestwire.schema.labels import KINDS, LabelledSentence

Parameters = dict[str, Any]
# The probability of an event, and an index into KINDS, for each row.
Answers = tuple[NDArray[np.float64], NDArray[np.intp]]

DEFAULTS: dict[str, Parameters] = {
    "tree": {"min_samples_split": 170, "min_samples_leaf": 5},
    "forest": {"n_estimators": 300, "max_features": 0.2, "min_samples_split": 10},
    "svm": {"C": 3},
}
GRIDS: dict[str, dict[str, list[Any]]] = {
    "tree": {"min_samples_split": [10, 50, 170, 400], "min_samples_leaf": [1, 5, 20]},
    "forest": {"max_features": ["sqrt", 0.2], "min_samples_split": [10, 50]},
    "svm": {"C": [0.03, 0.1, 0.3, 1, 3, 10]},
}
HEADS = tuple(DEFAULTS)
ARRAYS_FILE = "classical.safetensors"
TREES_A_STEP = 20
# Still under a half when it is rounded for display.
HIGHEST_NON_EVENT = 0.4999


def fit(
    head: str,
    train_matrix: Matrix,
    train: Sequence[LabelledSentence],
    validation_matrix: Matrix,
    validation: Sequence[LabelledSentence],
    *,
    search: bool,
    seed: int,
    on_step: Callable[[int, int], None],
) -> Parts:
    """`on_step` is told the steps done and their total."""
    train_matrix, validation_matrix = _as_float32(train_matrix), _as_float32(validation_matrix)
    targets, truth = _events(train), _events(validation)
    if len(set(targets)) < 2:
        raise ProtestwireError("The training split needs both events and non-events. Add labels.")
    if search and not validation:
        raise ProtestwireError("A search needs validation sentences. Add some, or omit --search.")

    candidates = [DEFAULTS[head]]
    if search:
        grid = (DEFAULTS[head] | point for point in ParameterGrid(GRIDS[head]))
        candidates += [parameters for parameters in grid if parameters != DEFAULTS[head]]
    total, done = sum(len(_sizes(parameters)) for parameters in candidates), itertools.count(1)

    best: Arrays = {}
    config: dict[str, Any] = {"head": head, "search": []}
    for parameters in candidates:
        arrays = _fit_events(
            head, parameters, train_matrix, targets, seed, lambda: on_step(next(done), total)
        )
        if head == "svm":
            arrays["slope"] = _slope(_margins(arrays, validation_matrix), truth)
        if search:
            found = _probabilities(head, arrays, validation_matrix) >= 0.5
            f1 = f1_score(truth, found, labels=[False, True], average="macro", zero_division=0)
            config["search"].append({"parameters": dict(parameters), "macro_f1": round(f1, 4)})
        # A tie goes to the earlier candidate, and the thesis's is the first.
        scores = [tried["macro_f1"] for tried in config["search"]]
        if not best or scores[-1] > max(scores[:-1]):
            best, config["parameters"] = arrays, dict(parameters)

    best |= _fit_kinds(train_matrix, train)
    # A file and not weights, which would be rounded to 8 bits.
    packed = safetensors.numpy.save({name: np.ascontiguousarray(best[name]) for name in best})
    return Parts(config, {ARRAYS_FILE: packed})


def restore(parts: Parts) -> Callable[[Matrix], Answers]:
    head, arrays = parts.config["head"], safetensors.numpy.load(parts.files[ARRAYS_FILE])

    def answer(matrix: Matrix) -> Answers:
        matrix = _as_float32(matrix)
        kind_scores = matrix @ arrays["kind_kernel"] + arrays["kind_bias"]
        return _probabilities(head, arrays, matrix), kind_scores.argmax(axis=1)

    return answer


def predict(parts: Parts, matrix: Matrix) -> Answers:
    return restore(parts)(matrix)


def _as_float32(matrix: Matrix) -> Matrix:
    """What scikit-learn's trees compare with their thresholds."""
    if sparse.issparse(matrix):
        return sparse.csr_matrix(matrix, dtype=np.float32)
    return np.asarray(matrix, np.float32)


def _events(labelled: Sequence[LabelledSentence]) -> NDArray[np.bool_]:
    return np.array([sentence.is_event for sentence in labelled], bool)


def _sizes(parameters: Parameters) -> list[int]:
    """A forest grows in steps, to show progress. Other models take one."""
    trees = parameters.get("n_estimators", 1)
    return [*range(TREES_A_STEP, trees, TREES_A_STEP), trees]


def _fit_events(
    head: str,
    parameters: Parameters,
    matrix: Matrix,
    targets: NDArray[np.bool_],
    seed: int,
    on_step: Callable[[], None],
) -> Arrays:
    if head == "forest":
        forest = RandomForestClassifier(**parameters, random_state=seed, warm_start=True, n_jobs=-1)
        for size in _sizes(parameters):
            forest.set_params(n_estimators=size).fit(matrix, targets)
            on_step()
        return tree_arrays(forest.estimators_)
    if head == "tree":
        tree = DecisionTreeClassifier(**parameters, random_state=seed)
        arrays = tree_arrays([tree.fit(matrix, targets)])
    else:
        # The hinge loss of SVC(kernel="linear"), whose time grows with the square of the data.
        svm = LinearSVC(**parameters, loss="hinge", max_iter=20_000, random_state=seed)
        # The last digits converge slowly, and the user can do nothing about it.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            kernel, bias = fit_linear(svm, matrix, targets)
        arrays = {"kernel": kernel[:, 0], "bias": bias}
    on_step()
    return arrays


def _margins(svm: Arrays, matrix: Matrix) -> NDArray[np.float64]:
    return np.asarray(matrix @ svm["kernel"] + svm["bias"])


def _slope(margins: NDArray[np.float64], truth: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Platt's scaling without its offset, which would move a half off the SVM's own boundary."""
    if not len(truth):
        return np.ones(1)
    # Targets short of 0 and 1 keep a small validation set without errors from giving certainty.
    targets = np.where(truth, 1 - 1 / (truth.sum() + 2), 1 / ((~truth).sum() + 2))
    found = optimize.minimize_scalar(
        lambda slope: np.mean(np.logaddexp(0, slope * margins) - targets * slope * margins),
        bounds=(0.01, 100),
    )
    return np.array([found.x])


def _probabilities(head: str, arrays: Arrays, matrix: Matrix) -> NDArray[np.float64]:
    if head == "svm":
        probabilities = special.expit(arrays["slope"] * _margins(arrays, matrix))
    else:
        probabilities = event_shares(arrays, matrix)
    # scikit-learn calls a tie a non-event.
    ceiling = np.where(probabilities > 0.5, 1, HIGHEST_NON_EVENT)
    return np.asarray(np.minimum(probabilities, ceiling))


def _fit_kinds(matrix: Matrix, train: Sequence[LabelledSentence]) -> Arrays:
    """A logistic regression over the events that have a kind. It never gives an unseen kind."""
    rows = [row for row, sentence in enumerate(train) if sentence.is_event and sentence.kind]
    targets = np.array([KINDS.index(train[row].kind) for row in rows], int)
    seen = np.unique(targets)
    kernel, bias = np.zeros((matrix.shape[1], len(KINDS))), np.full(len(KINDS), -np.inf)
    bias[seen] = 0
    if len(seen) > 1:
        # Of two kinds, scikit-learn scores only the second, against a zero for the first.
        scored = seen[1:] if len(seen) == 2 else seen
        regression = LogisticRegression(C=10, max_iter=1000)
        kernel[:, scored], bias[scored] = fit_linear(regression, matrix[rows], targets)
    return {"kind_kernel": kernel, "kind_bias": bias}
