"""Reads new files, finds their protest-event sentences and loads them into PostgreSQL.

Every run takes whatever the ledger of files lacks, whatever its date. So scheduled, manual and
catch-up runs do the same work, and none does it twice.
"""

import os
from dataclasses import fields
from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import (
    Asset,
    CronDataIntervalTimetable,
    ExceptionRetryPolicy,
    Param,
    RetryAction,
    RetryRule,
    dag,
    task,
    task_group,
)

from protestwire.errors import ProtestwireError, TransientError
from protestwire.readers.base import ReadOptions
from protestwire.stages import scheduled

EVENT_SENTENCES = Asset(name="event_sentences", uri="protestwire://event_sentences")
RETRY_UNLESS_HOPELESS = ExceptionRetryPolicy(
    [RetryRule(TransientError, RetryAction.RETRY), RetryRule(ProtestwireError, RetryAction.FAIL)]
)


@dag(
    schedule=CronDataIntervalTimetable(
        os.environ.get("PROTESTWIRE_SCHEDULE") or "0 2 * * *", "UTC"
    ),
    start_date=datetime(2000, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
    is_paused_upon_creation=False,
    doc_md=__doc__,
    tags=["protestwire"],
    default_args={
        "retries": 3,
        "retry_delay": timedelta(seconds=15),
        "retry_exponential_backoff": 3.0,
        "retry_policy": RETRY_UNLESS_HOPELESS,
        "execution_timeout": timedelta(hours=2),
    },
    params={
        "paths": Param(None, type=["null", "array"], description="Default: the inbox."),
        "model": Param(None, type=["null", "string"]),
        **{option.name: Param(None, type=["null", "string"]) for option in fields(ReadOptions)},
    },
)
def nightly_events() -> None:
    @task
    def discover(**context: Any) -> list[list[int]]:
        return scheduled.begin(context["run_id"], context["params"])

    @task
    def ingest(files: list[int], **context: Any) -> None:
        scheduled.ingest(context["run_id"], files)

    # Also when there was nothing to ingest: an earlier run may have left a backlog.
    @task(trigger_rule="none_failed")
    def plan(**context: Any) -> list[scheduled.Shards]:
        return scheduled.plan(context["run_id"])

    @task
    def process(stage: str, shards: scheduled.Shards, **context: Any) -> None:
        scheduled.process(context["run_id"], stage, shards)

    @task_group(prefix_group_id=False)
    def shard(shards: scheduled.Shards) -> None:
        split = process.override(task_id="split")
        classify = process.override(task_id="classify", queue="gpu", pool="gpu")
        load = process.override(task_id="load", outlets=[EVENT_SENTENCES])
        split("split", shards) >> classify("classify", shards) >> load("load", shards)

    # The last task decides the run's state, from what is in the database.
    @task(trigger_rule="all_done")
    def finish(**context: Any) -> dict[str, int]:
        return scheduled.finish(context["run_id"])

    planned = plan()
    ingest.expand(files=discover()) >> planned
    shard.expand(shards=planned) >> finish()


nightly_events()
