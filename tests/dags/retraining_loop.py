"""A part of a test in test_nightly_events.py, whose Airflow it shares: each start is slow."""

from protestwire.launcher.api import Api
from protestwire.launcher.names import EVALUATE, RETRAIN
from protestwire.stages.promotion import promote
from protestwire.store import airflow_schema
from tests.dags.serving import finished_runs
from tests.retraining_samples import LEARNING, TEST, add_labels, sentence, shuffled, trained
from tests.support import query, story, write_lines


def assert_that_new_labels_reach_the_nightly_run(nightly, database, tmp_path):
    retraining, evaluation = (Api(nightly.address, name) for name in (RETRAIN, EVALUATE))
    for dag in (retraining, evaluation):
        assert finished_runs(dag, 1) == [("scheduled", "success")]
    tasks = f"SELECT state FROM {airflow_schema.NAME}.task_instance WHERE dag_id = '{RETRAIN}'"
    assert query(database, tasks) == [("skipped",)] * 2

    promote(database, str(trained(tmp_path / "poor", shuffled(LEARNING))))
    add_labels(database, tmp_path, LEARNING + TEST)
    query(database, "UPDATE articles SET published_on = '2024-03-06'")
    retraining.trigger("labels", {})
    assert finished_runs(retraining, 2)[1:] == [("manual", "success")]
    assert finished_runs(evaluation, 2)[1:] == [("asset_triggered", "success")]
    ((version, state),) = query(
        database, "SELECT version, state FROM model_states WHERE name = 'retrained-1'"
    )
    assert state == "current"
    assert query(database, "SELECT week::text, event_rate FROM drift") == [("2024-03-04", 1.0)]

    earlier, text = len(finished_runs(nightly, 1)), sentence("news", True)
    nightly.trigger("night", {"paths": [str(write_lines(tmp_path / "new.jsonl", story(1, text)))]})
    assert finished_runs(nightly, earlier + 1)[-1] == ("manual", "success")
    found = query(database, "SELECT text, model FROM event_sentences WHERE url IS NOT NULL")
    assert found == [(text, version)]
