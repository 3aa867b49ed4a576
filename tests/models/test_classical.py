import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import ParameterGrid
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from protestwire.errors import ProtestwireError
from protestwire.models.baselines import classical, classical_arrays
from protestwire.schema.labels import KINDS, LabelledSentence

SEED = 7


def sample(size, seed, layout=np.asarray, kinds=KINDS):
    """An event has much of one of the first columns, which gives its kind. Some labels lie."""
    random = np.random.default_rng(seed)
    matrix = random.random((size, 12)) * (random.random((size, 12)) < 0.4)
    labelled = []
    for row in matrix:
        is_event, column = random.random() < 0.4, random.integers(len(kinds))
        row[column] += 2 * is_event
        label = is_event != (random.random() < 0.08)
        labelled.append(LabelledSentence("", label, kinds[column] if is_event else None, "train"))
    return layout(normalize(matrix).astype(np.float32)), labelled


def events(labelled):
    return [sentence.is_event for sentence in labelled]


def fit(head, train, validation, search=False, seed=SEED, on_step=lambda done, total: None):
    return classical.fit(head, *train, *validation, search=search, seed=seed, on_step=on_step)


@pytest.fixture
def small_forest(monkeypatch):
    monkeypatch.setitem(classical.DEFAULTS["forest"], "n_estimators", 25)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("head", "layout"),
    [("tree", np.asarray), ("tree", sparse.csr_array), ("forest", sparse.csr_matrix)],
)
def test_trees_answer_as_scikit_learns_with_the_thesis_parameters(head, layout, monkeypatch):
    monkeypatch.setattr(classical_arrays, "CELLS_AT_ONCE", 2000)
    train, (new, _) = sample(600, 0, layout), sample(300, 2, layout)
    reference = {
        "tree": DecisionTreeClassifier(min_samples_split=170, min_samples_leaf=5),
        "forest": RandomForestClassifier(300, max_features=0.2, min_samples_split=10),
    }[head]
    reference.set_params(random_state=SEED).fit(train[0], events(train[1]))

    probabilities, _ = classical.predict(fit(head, train, sample(50, 1, layout)), new)

    np.testing.assert_allclose(probabilities, reference.predict_proba(new)[:, 1], atol=1e-4)
    assert np.array_equal(probabilities >= 0.5, reference.predict(new))


@settings(max_examples=25)
@given(st.lists(st.lists(st.integers(-3, 3), min_size=3, max_size=3), min_size=2, max_size=30))
def test_a_value_on_a_threshold_goes_the_way_that_scikit_learn_sends_it(rows):
    matrix = np.array(rows, np.float32)
    tree = DecisionTreeClassifier(random_state=0).fit(matrix, np.arange(len(rows)) % 2)
    new = np.concatenate([matrix, matrix + 0.5, matrix - 1])

    shares = classical_arrays.event_shares(classical_arrays.tree_arrays([tree]), new)

    assert np.array_equal(shares, tree.predict_proba(new)[:, 1])


def test_a_tied_leaf_is_no_event_even_when_rounded():
    train = np.zeros((2, 3)), [LabelledSentence("", label, None, "train") for label in (0, 1)]

    (probability,), _ = classical.predict(fit("tree", train, train), np.zeros((1, 3)))

    assert 0.49 < round(probability, 4) < 0.5


def test_the_svm_passes_a_half_on_its_own_boundary_whatever_the_validation_set():
    train, (new, _) = sample(600, 0, sparse.csr_matrix), sample(300, 2, sparse.csr_matrix)
    matrix, labelled = sample(100, 1, sparse.csr_matrix)
    reference = LinearSVC(C=3, loss="hinge", max_iter=20_000, random_state=SEED)
    expected = reference.fit(train[0], events(train[1])).predict(new)
    thesis = SVC(kernel="linear", C=3).fit(train[0], events(train[1])).predict(new)
    inverted = [replace(row, is_event=not row.is_event) for row in labelled]
    only_events = [replace(row, is_event=True) for row in labelled]

    for labels in (labelled, inverted, only_events, []):
        probabilities, _ = classical.predict(
            fit("svm", train, (matrix[: len(labels)], labels)), new
        )
        assert np.array_equal(probabilities >= 0.5, expected)
    assert np.mean(expected == thesis) > 0.98


def test_the_svm_is_as_sure_as_it_is_right():
    new, labelled = sample(2000, 2)

    probabilities, _ = classical.predict(fit("svm", sample(600, 0), sample(600, 1)), new)

    accuracy = np.mean((probabilities >= 0.5) == events(labelled))
    assert accuracy > 0.7
    assert np.maximum(probabilities, 1 - probabilities).mean() == pytest.approx(accuracy, abs=0.05)


def test_the_scale_of_an_encoders_vectors_does_not_matter_to_the_svm():
    def answers(layout):
        parts = fit("svm", sample(400, 0, layout), sample(100, 1, layout))
        return classical.predict(parts, sample(100, 2, layout)[0])[0]

    np.testing.assert_allclose(answers(lambda rows: 40 * rows + 9), answers(np.asarray), atol=0.01)


@pytest.mark.parametrize("head", classical.HEADS)
def test_a_search_keeps_the_best_on_validation(head, small_forest):
    train, (matrix, labelled), steps = sample(300, 0), sample(200, 1), []

    parts = fit(head, train, (matrix, labelled), True, on_step=lambda *step: steps.append(step))

    tried = json.loads(json.dumps(parts.config))["search"]
    best = max(tried, key=lambda candidate: candidate["macro_f1"])
    found = classical.predict(parts, matrix)[0] >= 0.5
    assert len(tried) == len(ParameterGrid(classical.GRIDS[head]))
    assert tried[0]["parameters"] == classical.DEFAULTS[head]
    assert parts.config["parameters"] == best["parameters"]
    assert round(f1_score(events(labelled), found, average="macro"), 4) == best["macro_f1"]
    assert steps == [(done + 1, len(steps)) for done in range(len(steps))]


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("kinds", [KINDS, KINDS[1:], KINDS[::-2], KINDS[2:3]])
def test_kinds_are_learnt_and_none_is_made_up(kinds, layout):
    train, (new, labelled) = sample(400, 0, layout, kinds), sample(200, 1, layout, kinds)

    _, indexes = classical.predict(fit("tree", train, train), new)

    right = [KINDS[i] == row.kind for i, row in zip(indexes, labelled, strict=True) if row.kind]
    assert np.mean(right) > 0.95
    assert {KINDS[index] for index in indexes} == set(kinds)


@pytest.mark.parametrize("head", classical.HEADS)
def test_the_seed_decides_the_model_and_no_rows_give_no_answers(head, small_forest):
    train = sample(200, 0, sparse.csr_matrix, kinds=[None])

    parts = fit(head, train, train)

    assert parts == fit(head, train, train)
    assert [len(answer) for answer in classical.restore(parts)(train[0][:0])] == [0, 0]


def test_labels_that_cannot_be_used_are_explained():
    matrix, labelled = sample(50, 0)
    no_events = [replace(row, is_event=False) for row in labelled]

    with pytest.raises(ProtestwireError, match="both events and non-events"):
        fit("forest", (matrix, no_events), (matrix, labelled))
    with pytest.raises(ProtestwireError, match="needs validation sentences"):
        fit("svm", (matrix, labelled), (matrix[:0], []), search=True)


@pytest.mark.slow
def test_the_baselines_do_not_import_tensorflow():
    code = (
        "import sys, protestwire.models.baselines.classical;"
        "from protestwire.models.encoders import tfidf, vectors;"
        "print({'keras', 'tensorflow'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
