"""Promotes a candidate that beats the current model on the test set, and records drift.

Runs every day and whenever `retrain_model` has made a candidate. See `protestwire models`.
"""

from airflow.sdk import AssetOrTimeSchedule, dag, task

from protestwire.launcher import model_wiring
from protestwire.store import drift
from protestwire.store.database import open_database


@dag(
    schedule=AssetOrTimeSchedule(
        timetable=model_wiring.timetable("PROTESTWIRE_EVALUATE_SCHEDULE", "0 5 * * *"),
        assets=[model_wiring.CANDIDATES],
    ),
    doc_md=__doc__,
    **model_wiring.dag_arguments(),
)
def evaluate_models() -> None:
    @task(queue=model_wiring.QUEUE, pool=model_wiring.POOL)
    def compare() -> list[str]:
        model_wiring.wait_for_a_lasting_airflow()
        # Imported here, since it brings scikit-learn.
        from protestwire.stages import evaluation

        with open_database() as database:
            return [result.reason for result in evaluation.evaluate_models(database)]

    @task
    def record_drift() -> None:
        model_wiring.wait_for_a_lasting_airflow()
        with open_database() as database:
            drift.record(database)

    compare()
    record_drift()


evaluate_models()
