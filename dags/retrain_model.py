"""Trains a candidate when the database has new labels, and otherwise skips with the reason.

The candidate is not used until `evaluate_models` has found it better than the current model.
"""

from typing import Any

from airflow.sdk import dag, task
from airflow.sdk.exceptions import AirflowSkipException

from protestwire.launcher import model_wiring, wiring
from protestwire.stages import retraining
from protestwire.store.database import open_database


@dag(
    schedule=model_wiring.timetable("PROTESTWIRE_RETRAIN_SCHEDULE", "0 6 * * 0"),
    doc_md=__doc__,
    params={"spec": wiring.optional_text("Such as bert+A. Default: the current model's recipe.")},
    **model_wiring.dag_arguments(),
)
def retrain_model() -> None:
    @task
    def check_labels(**context: Any) -> str:
        with open_database() as database:
            plan = retraining.plan(database, context["params"]["spec"])
        if isinstance(plan, retraining.Skipped):
            raise AirflowSkipException(plan.reason)
        return plan.description

    # It never skips: a retry that finds its candidate registered must still announce it.
    @task(outlets=[model_wiring.CANDIDATES], queue=model_wiring.QUEUE, pool=model_wiring.POOL)
    def train(**context: Any) -> None:
        model_wiring.wait_for_a_lasting_airflow()
        with open_database() as database:
            retraining.retrain(database, context["params"]["spec"])

    check_labels() >> train()


retrain_model()
