"""Reads new files, finds their protest-event sentences and loads them into PostgreSQL.

Scheduled and manual runs take whatever the ledger of files lacks, whatever its date. A run made by
`airflow backfill create` passes over files whose path names another day than its own.
"""

from datetime import UTC, datetime, timedelta

from airflow.sdk import Param, dag

from protestwire.launcher import wiring
from protestwire.launcher.timetable import WholeDaysTimetable
from protestwire.schema.dates import Period
from protestwire.settings import Settings
from protestwire.workflows import scheduled


def begin(settings: Settings, run_name: str, context: wiring.Context) -> list[list[int]]:
    days = None
    if context["dag_run"].run_type == "backfill":
        days = Period.of_interval(context["data_interval_start"], context["data_interval_end"])
    return scheduled.begin(settings, run_name, context["params"], days)


@dag(
    schedule=WholeDaysTimetable(Settings.from_environment().nightly_schedule, "UTC"),
    start_date=datetime(1800, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
    is_paused_upon_creation=False,
    doc_md=__doc__,
    tags=["protestwire"],
    default_args={
        **wiring.RETRYING,
        "execution_timeout": timedelta(hours=2),
        "priority_weight": 100,
        "weight_rule": "upstream",
    },
    params={
        "paths": Param(None, type=["null", "array"], description="Default: the inbox."),
        "model": wiring.optional_text(),
        **wiring.reading_params(),
    },
)
def nightly_events() -> None:
    wiring.wire(begin, classify_pool="gpu")


nightly_events()
