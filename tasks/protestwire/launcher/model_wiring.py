"""What the DAGs that retrain, evaluate and collect have in common."""

from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import Asset, CronTriggerTimetable
from airflow.sdk.exceptions import AirflowRescheduleException

from protestwire.launcher.wiring import RETRYING
from protestwire.settings import Settings

CANDIDATES = Asset(name="model_candidates", uri="protestwire://model_candidates")

# In the backfill's pool: hours in the pool `gpu` would keep the nightly run waiting.
QUEUE, POOL = "gpu", "backfill_gpu"


def timetable(schedule: str) -> CronTriggerTimetable:
    return CronTriggerTimetable(schedule, timezone="UTC")


def dag_arguments() -> dict[str, Any]:
    return {
        # In the past, so that a run missed while Airflow was down is made up, once.
        "start_date": datetime(2020, 1, 1, tzinfo=UTC),
        "catchup": False,
        "max_active_runs": 1,
        "is_paused_upon_creation": False,
        "tags": ["protestwire"],
        "default_args": {
            **RETRYING,
            "execution_timeout": timedelta(hours=48),
            # After the nightly run's tasks, and before a backfill's.
            "priority_weight": 50,
            "weight_rule": "absolute",
        },
    }


def wait_for_a_lasting_airflow(settings: Settings) -> None:
    """The Airflow that `demo` or `backfill` starts for itself would resume an interrupted run."""
    if settings.is_for_one_run:
        raise AirflowRescheduleException(  # type: ignore[no-untyped-call]
            datetime.now(UTC) + timedelta(minutes=10)
        )
