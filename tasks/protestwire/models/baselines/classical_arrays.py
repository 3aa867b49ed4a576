"""Fitted scikit-learn models as plain arrays, and predictions from those, so none is pickled."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Arrays = dict[str, NDArray[Any]]
# A row for each sentence: sparse TF-IDF, or an encoder's dense vectors.
Matrix = Any

LEAF = -1
# Trees read dense rows. This bounds both those and the paths walked at once.
CELLS_AT_ONCE = 1_000_000


def tree_arrays(estimators: Sequence[Any]) -> Arrays:
    """The nodes of all the trees, end to end."""
    trees = [estimator.tree_ for estimator in estimators]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for tree, root in zip(trees, roots, strict=True):
        pairs = np.column_stack([tree.children_left, tree.children_right])
        children.append(np.where(pairs == LEAF, LEAF, pairs + root))
    return {
        "roots": roots.astype(np.int32),
        "children": np.concatenate(children).astype(np.int32),
        "feature": np.concatenate([tree.feature for tree in trees]).astype(np.int32),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "event_share": np.concatenate([tree.value[:, 0, 1] for tree in trees]),
    }


def event_shares(trees: Arrays, matrix: Matrix) -> NDArray[np.float64]:
    """For each row, the share of events in the leaf that it reaches, averaged over the trees."""
    shares = np.zeros(matrix.shape[0])
    step = max(CELLS_AT_ONCE // max(matrix.shape[1], len(trees["roots"])), 1)
    for start in range(0, len(shares), step):
        rows = matrix[start : start + step]
        leaves = _leaves(trees, rows.toarray() if sparse.issparse(rows) else rows)
        shares[start : start + step] = trees["event_share"][leaves].mean(axis=1)
    return shares


def _leaves(trees: Arrays, rows: NDArray[Any]) -> NDArray[np.intp]:
    """Shaped (rows, trees). Every row goes down every tree together, a level at a time."""
    count, width = rows.shape
    values, children = rows.ravel(), trees["children"].ravel()
    nodes = np.tile(trees["roots"].astype(np.intp), count)
    row_starts = np.repeat(np.arange(count) * width, len(trees["roots"]))
    paths, leaves = np.arange(len(nodes)), nodes.copy()
    while len(paths):
        has_arrived = children[2 * nodes] == LEAF
        leaves[paths[has_arrived]] = nodes[has_arrived]
        paths, nodes = paths[~has_arrived], nodes[~has_arrived]
        goes_right = values[row_starts[paths] + trees["feature"][nodes]] > trees["threshold"][nodes]
        nodes = children[2 * nodes + goes_right].astype(np.intp)
    return leaves.reshape(count, -1)


def fit_linear(estimator: Any, matrix: Matrix, targets: NDArray[Any]) -> tuple[Any, Any]:
    """A kernel shaped (width, outputs) and a bias, both for the matrix as it was given."""
    if sparse.issparse(matrix):
        estimator.fit(matrix, targets)
        return estimator.coef_.T.astype(np.float64), estimator.intercept_.astype(np.float64)
    # Centred and of TF-IDF's length, so that C means the same whatever the encoder.
    centre = matrix.mean(axis=0, dtype=np.float64)
    centred = matrix - centre
    length = np.sqrt(np.square(centred).sum(axis=1).mean()) or 1.0
    estimator.fit(centred / length, targets)
    kernel = estimator.coef_.T / length
    return kernel, estimator.intercept_ - centre @ kernel
