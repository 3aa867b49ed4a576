"""The tasks that the nightly DAG and the backfill DAG have in common."""

from collections.abc import Callable
from dataclasses import fields
from datetime import timedelta
from typing import Any

from airflow.sdk import Asset, ExceptionRetryPolicy, Param, RetryAction, RetryRule, task, task_group

from protestwire.errors import ProtestwireError, TransientError
from protestwire.launcher.names import run_name
from protestwire.readers.base import ReadOptions
from protestwire.stages import scheduled

EVENT_SENTENCES = Asset(name="event_sentences", uri="protestwire://event_sentences")
EVENTS = Asset(name="events", uri="protestwire://events")
RETRY_UNLESS_HOPELESS = ExceptionRetryPolicy(
    [RetryRule(TransientError, RetryAction.RETRY), RetryRule(ProtestwireError, RetryAction.FAIL)]
)
RETRYING = {
    "retries": 3,
    "retry_delay": timedelta(seconds=15),
    "retry_exponential_backoff": 3.0,
    "retry_policy": RETRY_UNLESS_HOPELESS,
}

Context = dict[str, Any]


def optional_text(description: str | None = None, **schema: Any) -> Param:
    return Param(None, type=["null", "string"], description=description, **schema)


def reading_params() -> dict[str, Param]:
    return {option.name: optional_text() for option in fields(ReadOptions)}


def wire(begin: Callable[[str, Context], list[list[int]]], classify_pool: str) -> None:
    """discover -> ingest* -> plan -> (split -> classify -> load)* -> events -> finish"""

    @task
    def discover(**context: Any) -> list[list[int]]:
        return begin(_name(context), context)

    @task
    def ingest(files: list[int], **context: Any) -> None:
        scheduled.ingest(_name(context), files)

    # Also when nothing was read, or not everything: there may be a backlog all the same.
    @task(trigger_rule="all_done")
    def plan(**context: Any) -> list[scheduled.Shards]:
        return scheduled.plan(_name(context))

    @task
    def process(stage: str, shards: scheduled.Shards, **context: Any) -> None:
        scheduled.process(_name(context), stage, shards)

    @task_group(prefix_group_id=False)
    def shard(shards: scheduled.Shards) -> None:
        split = process.override(task_id="split")
        classify = process.override(task_id="classify", queue="gpu", pool=classify_pool)
        load = process.override(task_id="load", outlets=[EVENT_SENTENCES])
        split("split", shards) >> classify("classify", shards) >> load("load", shards)

    @task(trigger_rule="all_done", outlets=[EVENTS])
    def events(**context: Any) -> None:
        scheduled.events(_name(context))

    # The last task decides the run's state, from what is in the database.
    @task(trigger_rule="all_done")
    def finish(**context: Any) -> dict[str, int]:
        return scheduled.finish(_name(context))

    planned = plan()
    ingest.expand(files=discover()) >> planned
    shard.expand(shards=planned) >> events() >> finish()


def _name(context: Context) -> str:
    return run_name(context["dag"].dag_id, context["run_id"])
