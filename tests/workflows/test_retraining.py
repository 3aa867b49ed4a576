"""From labels to a promotion, with real models."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from protestwire.errors import ProtestwireError, TransientError
from protestwire.models import saved
from protestwire.models.catalogue import SHIPPED
from protestwire.models.recipe import Recipe
from protestwire.models.training.trainer import train
from protestwire.schema.labels import fingerprint
from protestwire.settings import Settings
from protestwire.stages.registry import locate_model, register
from protestwire.store.database import open_database
from protestwire.store.models import retrainings
from protestwire.workflows.models.evaluation import evaluate_models
from protestwire.workflows.models.promotion import promote, remove, roll_back
from protestwire.workflows.models.retraining import is_enough_to_start, plan, retrain
from tests.faults.traps import mend, on_insert
from tests.retraining_samples import (
    LEARNING,
    SPEC,
    TEST,
    add_labels,
    labelled,
    shuffled,
    trained,
)
from tests.support import query, wait_until, with_settings


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    return {
        "good": trained(root / "good", LEARNING),
        "poor": trained(root / "poor", shuffled(LEARNING)),
    }


@pytest.fixture
def label(database, tmp_path):
    return lambda rows: add_labels(database, tmp_path, rows)


def states(database):
    return dict(query(database, "SELECT name, state FROM model_states"))


def test_a_winner_waits_for_a_person_and_once_rolled_back_stays_so(database, folders, label):
    promote(database, str(folders["poor"]))
    label(LEARNING + TEST)
    candidate = retrain(database)
    assert (candidate.name, candidate.spec, candidate.state) == ("retrained-1", SPEC, "candidate")

    (result,) = evaluate_models(database)
    assert result.outcome == "better"
    assert result.candidate_scores["macro_f1"] > 0.9 > 0.7 > result.current_scores["macro_f1"]
    assert result.difference_low > 0
    recorded = "SELECT test_fingerprint, test_sentences, test_articles FROM model_evaluations"
    assert query(database, recorded) == [(fingerprint(TEST), 120, 30)]
    assert evaluate_models(database) == []
    assert states(database) == {"poor": "current", "retrained-1": "better"}
    promote(database, "retrained-1")
    assert saved.read_manifest(locate_model(None, database)).version == candidate.version

    roll_back(database)
    assert evaluate_models(database) == []
    assert "no new labels" in retrain(database).reason
    assert states(database) == {"poor": "current", "retrained-1": "rolled back"}


def test_a_candidate_trained_on_shuffled_labels_is_rejected_for_good(database, folders, label):
    promote(database, str(folders["good"]))
    label(shuffled(LEARNING, seed=1) + TEST)
    retrain(database)
    (result,) = evaluate_models(database)
    assert (result.outcome, result.difference_high < 0) == ("rejected", True)

    label(labelled("test", 40, first=1000))
    assert [result.outcome for result in evaluate_models(database)] == ["scored"]
    assert states(database) == {"good": "current", "retrained-1": "rejected"}
    remove(database, "retrained-1")
    assert "no new labels" in retrain(database).reason


def test_a_candidate_that_is_only_as_good_is_rejected(database, folders, label):
    promote(database, str(folders["good"]))
    label(LEARNING + labelled("train", 8, first=1000) + TEST)
    retrain(database)
    assert [result.outcome for result in evaluate_models(database)] == ["rejected"]


@pytest.mark.parametrize(
    ("test_set", "reason"),
    [
        ([], "There is no test set"),
        (TEST[:36], "9 of the 10 articles"),
        ([row for row in TEST if row.is_event], "one class only"),
    ],
)
def test_without_a_usable_test_set_a_candidate_waits(database, folders, label, test_set, reason):
    promote(database, str(folders["poor"]))
    register(database, folders["good"], is_candidate=True)
    if test_set:
        label(test_set)
    for _ in range(2):
        (result,) = evaluate_models(database)
        assert reason in result.reason
    assert query(database, "SELECT outcome FROM model_evaluations") == [("waiting",)]
    assert states(database) == {"poor": "current", "good": "candidate"}
    label(TEST)
    evaluate_models(database)
    assert states(database) == {"poor": "current", "good": "better"}


def test_a_better_candidate_that_lacks_a_language_waits(database, folders, label, tmp_path):
    manifest = trained(tmp_path / "both", shuffled(LEARNING)) / saved.MANIFEST
    manifest.write_text(manifest.read_text().replace('"en"', '"en", "tr"'))
    promote(database, str(manifest.parent))
    register(database, folders["good"], is_candidate=True)
    label(TEST)
    assert "articles in tr unclassified" in evaluate_models(database)[0].reason
    assert states(database) == {"both": "current", "good": "candidate"}


def test_a_model_gains_nothing_from_test_sentences_that_it_learnt(database, folders, label):
    promote(database, str(folders["poor"]))
    register(database, folders["good"], is_candidate=True)
    label([replace(row, split="test") for row in LEARNING[:80]] + TEST[:8])
    (result,) = evaluate_models(database)
    assert (result.outcome, result.seen_sentences, result.test_sentences) == ("waiting", 80, 8)


def test_a_winner_is_compared_again_once_another_model_is_current(database, folders, label):
    promote(database, str(folders["poor"]))
    register(database, folders["good"])
    label(TEST)
    evaluate_models(database)
    assert states(database) == {"poor": "current", "good": "better"}
    promote(database, "default")
    assert states(database)["good"] == "new"
    roll_back(database)
    evaluate_models(database)
    assert states(database)["good"] == "better"


def test_a_promotion_by_hand_during_the_comparison_stands(database, folders, label, tmp_path):
    promote(database, str(folders["poor"]))
    register(database, folders["good"], is_candidate=True)
    chosen = trained(tmp_path / "chosen", LEARNING[8:])
    label(TEST)

    def evaluate():
        with open_database(Settings.from_environment()) as own:
            return evaluate_models(own)

    # Holds the evaluation between its comparison and its decision.
    query(database, "SELECT pg_advisory_lock(hashtext('protestwire promotion'))")
    with ThreadPoolExecutor() as pool:
        results = pool.submit(evaluate)
        try:
            held = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            wait_until(lambda: results.done() or query(database, held))
            promote(database, str(chosen))
        finally:
            query(database, "SELECT pg_advisory_unlock_all()")
    stale = results.result()[0]
    assert (stale.outcome, stale.difference_low > 0) == ("waiting", True)
    assert states(database) == {"poor": "earlier", "good": "candidate", "chosen": "current"}
    evaluate_models(database)
    assert states(database)["good"] == "rejected"


def test_a_damaged_candidate_does_not_hold_up_another(database, folders, label, tmp_path):
    promote(database, str(folders["poor"]))
    register(database, folders["good"], is_candidate=True)
    broken = register(database, trained(tmp_path / "broken", LEARNING[8:]), is_candidate=True)
    query(database, f"DELETE FROM model_chunks WHERE version = '{broken.version}'")
    label(TEST)
    with pytest.raises(ProtestwireError, match="broken could not be evaluated"):
        evaluate_models(database)
    assert states(database)["good"] == "better"
    assert query(database, "SELECT job, outcome FROM model_jobs") == [("evaluation", "failed")]


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (TEST, "train split has 0 of the 50"),
        (LEARNING[:49], "train split has 49 of the 50"),
        ([row for row in LEARNING[:120] if row.is_event], "train split has one class only"),
        (LEARNING[:60], "validation split has 0 of"),
    ],
)
def test_too_few_labels_are_a_reason_to_skip(database, label, rows, reason):
    label(rows)
    assert reason in retrain(database).reason


def test_added_changed_and_removed_labels_are_new(database, folders, label, monkeypatch):
    promote(database, str(folders["good"]))
    label(LEARNING)
    assert "no new labels since good-" in retrain(database).reason
    label(TEST)
    assert "no new labels" in retrain(database).reason
    changes = [
        lambda: label(labelled("validation", 4, first=1000)),
        lambda: label([replace(LEARNING[0], is_event=False)]),
        lambda: query(database, "DELETE FROM labels WHERE label_id = 2"),
    ]
    for number, change in enumerate(changes, 1):
        change()
        assert retrain(database).name == f"retrained-{number}"
        assert f"no new labels since retrained-{number}-" in retrain(database).reason

    for_trees = with_settings(database, retraining_spec="tfidf+tree")
    assert retrain(for_trees).spec == "tfidf+tree"
    assert "no new labels" in retrain(for_trees).reason
    assert "no new labels" in retrain(for_trees, SPEC).reason

    label(labelled("train", 4, first=2000))
    assert [retrain(database, spec).spec for spec in ("tfidf+tree", None)] == ["tfidf+tree", SPEC]


def test_a_retry_neither_trains_again_nor_makes_a_twin(database, label, home):
    label(LEARNING)
    on_insert(database, "model_retrainings", "RAISE 'the disk is full'")
    with (
        pytest.raises(ProtestwireError, match="disk is full"),
        open_database(Settings.from_environment()) as attempt,
    ):
        retrain(attempt, SPEC)
    mend(database)
    (manifest,) = home.glob("retraining/*/*/model.json")
    manifest.write_text(manifest.read_text().replace('"sentences": 320', '"sentences": 321'))
    assert retrain(database, SPEC).training_sentences == 321
    assert "no new labels" in retrain(database, SPEC).reason
    assert not (home / "retraining").exists()

    with (
        open_database(Settings.from_environment()) as other,
        retrainings.alone(other, saved.SENTENCES),
        pytest.raises(TransientError, match="under way"),
    ):
        retrain(database, SPEC)


def test_a_few_labels_would_continue_the_shipped_model(database, label):
    label(LEARNING)
    planned = plan(database)
    assert (planned.recipe, planned.start_from) == (
        Recipe.of_model(saved.read_manifest(SHIPPED).training),
        SHIPPED,
    )
    assert planned.foundation_sentences == saved.read_manifest(SHIPPED).training["sentences"]
    assert plan(database, SPEC).start_from is None


def test_a_continued_model_keeps_what_it_learnt_from_other_labels(database, label, tmp_path):
    recipe = Recipe.from_spec("tfidf+A", epochs=3, learning_rate=0.01)
    train(LEARNING, recipe, tmp_path / "first")
    promote(database, str(tmp_path / "first"))
    # Too few for TF-IDF to keep a single word that tells the classes apart.
    label(labelled("train", 52, first=1000) + labelled("validation", 8, first=1000) + TEST)
    candidate = retrain(database)
    assert candidate.continued_from == saved.read_manifest(tmp_path / "first").version
    assert (candidate.training_sentences, candidate.foundation_sentences) == (52, 320)
    assert evaluate_models(database)[0].candidate_scores["macro_f1"] > 0.9


@pytest.mark.parametrize(
    ("sentences", "foundation", "is_enough"),
    [(500, 300, False), (5_000, 20_589, False), (2_000, 300, True), (4_990, 5_000, True)],
)
def test_when_labels_are_enough_to_start_afresh(sentences, foundation, is_enough):
    assert is_enough_to_start(sentences, foundation) == is_enough
