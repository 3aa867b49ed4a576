"""Compares new sentence models and coders with the current ones, and records drift.

Runs every day and whenever `retrain_model` has made a candidate.
A winner waits until a person promotes it, on the Models page or with `protestwire models promote`.
"""

from airflow.sdk import AssetOrTimeSchedule, dag, task

from protestwire.launcher import model_wiring
from protestwire.settings import Settings
from protestwire.store.database import open_database
from protestwire.store.models import drift


@dag(
    schedule=AssetOrTimeSchedule(
        timetable=model_wiring.timetable(Settings.from_environment().evaluation_schedule),
        assets=[model_wiring.CANDIDATES],
    ),
    doc_md=__doc__,
    **model_wiring.dag_arguments(),
)
def evaluate_models() -> None:
    @task(queue=model_wiring.QUEUE, pool=model_wiring.POOL)
    def compare() -> list[str]:
        settings = Settings.from_environment()
        model_wiring.wait_for_a_lasting_airflow(settings)
        # Imported here, since it brings scikit-learn.
        from protestwire.workflows.models import evaluation

        with open_database(settings) as database:
            return [result.reason for result in evaluation.evaluate_models(database)]

    @task
    def record_drift() -> None:
        settings = Settings.from_environment()
        model_wiring.wait_for_a_lasting_airflow(settings)
        with open_database(settings) as database:
            drift.record(database)

    compare()
    record_drift()


evaluate_models()
