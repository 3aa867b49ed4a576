"""Trains a sentence model on new labels, and a coder on new checks of events and coded texts.

Each skips with the reason if it has nothing new.
`evaluate_models` then compares the candidate. It is used only once a person promotes it.
"""

from typing import Any

from airflow.sdk import dag, task
from airflow.sdk.exceptions import AirflowSkipException

from protestwire.launcher import model_wiring, wiring
from protestwire.models.saved import CODER, SENTENCES
from protestwire.settings import Settings
from protestwire.store.database import open_database
from protestwire.workflows.models import retraining
from protestwire.workflows.models.candidates import Skipped, checked


@dag(
    schedule=model_wiring.timetable(Settings.from_environment().retraining_schedule),
    doc_md=__doc__,
    params={"spec": wiring.optional_text("Such as bert+A. Default: the current model's recipe.")},
    **model_wiring.dag_arguments(),
)
def retrain_model() -> None:
    @task
    def check_labels(**context: Any) -> str:
        with open_database(Settings.from_environment()) as database:
            spec = context["params"]["spec"]
            plan = checked(database, SENTENCES, lambda: retraining.plan(database, spec))
        if isinstance(plan, Skipped):
            raise AirflowSkipException(plan.reason)
        return plan.description

    # It never skips: a retry that finds its candidate registered must still announce it.
    @task(outlets=[model_wiring.CANDIDATES], queue=model_wiring.QUEUE, pool=model_wiring.POOL)
    def train(**context: Any) -> None:
        settings = Settings.from_environment()
        model_wiring.wait_for_a_lasting_airflow(settings)
        with open_database(settings) as database:
            retraining.retrain(database, context["params"]["spec"])

    @task
    def check_coded_texts() -> str:
        # Imported here, since it brings the coder's libraries.
        from protestwire.workflows.coder import retraining as coder

        with open_database(Settings.from_environment()) as database:
            plan = checked(database, CODER, lambda: coder.plan(database))
        if isinstance(plan, Skipped):
            raise AirflowSkipException(plan.reason)
        return plan.description

    @task(outlets=[model_wiring.CANDIDATES], queue=model_wiring.QUEUE, pool=model_wiring.POOL)
    def train_coder() -> None:
        settings = Settings.from_environment()
        model_wiring.wait_for_a_lasting_airflow(settings)
        from protestwire.workflows.coder import retraining as coder

        with open_database(settings) as database:
            coder.retrain(database)

    check_labels() >> train()
    check_coded_texts() >> train_coder()


retrain_model()
