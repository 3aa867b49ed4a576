"""Logistic regression over events' vectors and words, which fills in a user's variable."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protestwire.schema.study.variables import Features, Score, Value, ValueScore

FOLDS = 5
# Stored weights depend on it. Words are hashed, so that a classifier holds none of an article.
WORD_BUCKETS = 2**14
# An event's words have the length 1. benchmarks/variables.py shows what each part adds.
VECTOR_LENGTH = 0.5
PENALTY = 0.1

Array = NDArray[Any]


@dataclass(frozen=True)
class LinearClassifier:
    classes: tuple[Value, ...]
    # A column for each class, and a row for each element of a vector and each bucket of words.
    weights: Array
    intercepts: Array
    # Added before a class is chosen. The likeliest alone would undercount every rare one.
    offsets: Array

    def log_odds(self, events: Sequence[Features]) -> Array:
        odds: Array = np.array([one.vector @ self.weights[:-WORD_BUCKETS] for one in events])
        for row, event in zip(odds, events, strict=True):
            buckets, weight = _buckets(event)
            row += weight * self.weights[-WORD_BUCKETS:][buckets].sum(axis=0) + self.intercepts
        return odds

    def predict(self, events: Sequence[Features]) -> list[tuple[Value, float]]:
        """A class for each, with its probability."""
        odds = self.log_odds(events)
        chosen = zip((odds + self.offsets).argmax(axis=1), np.exp(_log_chances(odds)), strict=True)
        return [(self.classes[at], round(float(chances[at]), 4)) for at, chances in chosen]


def train(
    events: Sequence[Features], answers: Sequence[Value], groups: Sequence[int]
) -> tuple[LinearClassifier, Score]:
    """The score is of each answer as predicted by a classifier that saw none of its group."""
    # Imported here and below: they take time, and a run only predicts.
    from scipy.optimize import minimize_scalar

    classes = tuple(sorted(set(answers)))
    targets = np.array([classes.index(answer) for answer in answers])
    folds = _folds(answers, groups)
    unseen = np.zeros((len(answers), len(classes)))
    for fold in np.unique(folds):
        held, learnt = (np.flatnonzero(part).tolist() for part in (folds == fold, folds != fold))
        classifier = _fit([events[at] for at in learnt], targets[learnt], classes)
        unseen[held] = classifier.log_odds([events[at] for at in held])

    def surprise(sharpness: float) -> float:
        return -float(_log_chances(sharpness * unseen)[np.arange(len(targets)), targets].sum())

    sharpness = minimize_scalar(surprise, bounds=(0.1, 2)).x
    offsets = _offsets(sharpness * unseen, np.bincount(targets))
    predicted = [classes[at] for at in (sharpness * unseen + offsets).argmax(axis=1)]
    fitted = _fit(events, targets, classes)
    weights, intercepts = sharpness * fitted.weights, sharpness * fitted.intercepts
    classifier = replace(fitted, weights=weights, intercepts=intercepts, offsets=offsets)
    return classifier, score_of(answers, predicted)


def groups_of(event_ids: Sequence[str], links: Sequence[tuple[str, str]]) -> list[int]:
    """Events that are linked to the same thing, however indirectly, get the same number."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    nodes = {event_id: at for at, event_id in enumerate(event_ids)}
    ends = np.array([[nodes[a], nodes.setdefault(b, len(nodes))] for a, b in links], int)
    graph = coo_array((np.ones(len(links)), tuple(ends.reshape(-1, 2).T)), (len(nodes),) * 2)
    _, numbers = connected_components(graph, directed=False)
    return list(map(int, numbers[: len(event_ids)]))


def score_of(answers: Sequence[Value], predicted: Sequence[Value]) -> Score:
    total, given, said = len(answers), Counter(answers), Counter(predicted)
    right = Counter(one for one, other in zip(answers, predicted, strict=True) if one == other)
    accuracy = right.total() / total
    by_chance = sum(given[value] * said[value] for value in given) / total**2
    values = tuple(
        ValueScore(value, n, right[value] / said[value] if said[value] else None, right[value] / n)
        for value, n in given.most_common()
    )
    kappa = (accuracy - by_chance) / (1 - by_chance)
    return Score(total, accuracy, max(given.values()) / total, kappa, values)


def _fit(
    events: Sequence[Features], targets: Array, classes: tuple[Value, ...]
) -> LinearClassifier:
    from scipy.optimize import minimize
    from scipy.sparse import csr_array
    from threadpoolctl import threadpool_limits

    vectors = np.array([event.vector for event in events], float)
    centre = vectors.mean(axis=0)
    scale = VECTOR_LENGTH / (np.sqrt(vectors.var(axis=0).sum()) or 1)
    dense = np.column_stack([np.ones(len(events)), scale * (vectors - centre)])
    hashed = list(map(_buckets, events))
    sizes = [len(buckets) for buckets, _ in hashed]
    used, columns = np.unique(np.concatenate([one for one, _ in hashed]), return_inverse=True)
    cells = np.repeat([weight for _, weight in hashed], sizes)
    words = csr_array((cells, columns, np.cumsum([0, *sizes])), (len(events), len(used)))
    wanted, cut = np.eye(len(classes))[targets], dense.shape[1]
    # Hardly any on the intercept, but a fold may lack a class.
    penalty = PENALTY * np.append(0.01, np.ones(cut - 1 + len(used)))[:, None]

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, len(classes))
        logs = _log_chances(dense @ weights[:cut] + words @ weights[cut:])
        errors = np.exp(logs) - wanted
        slope = np.vstack([dense.T @ errors, words.T @ errors]) + penalty * weights
        return (penalty * weights**2).sum() / 2 - (wanted * logs).sum(), slope.ravel()

    # The products are too small for threads to help.
    with threadpool_limits(1):
        found = minimize(loss, np.zeros(len(penalty) * len(classes)), jac=True, method="L-BFGS-B")
    learnt = found.x.reshape(-1, len(classes))
    slopes, of_words = scale * learnt[1:cut], np.zeros((WORD_BUCKETS, len(classes)))
    of_words[used] = learnt[cut:]
    weights, intercepts = np.vstack([slopes, of_words]), learnt[0] - centre @ slopes
    return LinearClassifier(classes, weights, intercepts, np.zeros(len(classes)))


def _buckets(event: Features) -> tuple[Array, float]:
    """Those of its words, and the weight of each."""
    buckets = sorted({zlib.crc32(word.encode()) % WORD_BUCKETS for word in event.words})
    return np.array(buckets, int), max(len(buckets), 1) ** -0.5


def _offsets(odds: Array, answers: Array) -> Array:
    """With these, each class is chosen about as often as people answered it."""
    offsets = np.zeros(len(answers))
    for _ in range(10):
        for at, wanted in enumerate(answers):
            rivals = np.delete(odds + offsets, at, axis=1).max(axis=1)
            offsets[at] = np.sort(rivals - odds[:, at])[wanted - 1 : wanted + 1].mean()
    return offsets


def _folds(answers: Sequence[Value], groups: Sequence[int]) -> Array:
    """Groups are dealt out answer by answer, so that each fold gets its share of a rare one."""
    often = Counter(answers)
    rarest: dict[int, Value] = {}
    for answer, group in sorted(zip(answers, groups, strict=True), key=lambda one: often[one[0]]):
        rarest.setdefault(group, answer)
    dealt = sorted(rarest, key=lambda group: (str(rarest[group]), group))
    fold_of = {group: at % FOLDS for at, group in enumerate(dealt)}
    return np.array([fold_of[group] for group in groups])


def _log_chances(odds: Array) -> Array:
    logs: Array = odds - np.logaddexp.reduce(odds, axis=1, keepdims=True)
    return logs
