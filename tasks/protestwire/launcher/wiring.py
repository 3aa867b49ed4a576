"""The tasks that the nightly DAG and the backfill DAG have in common."""

from collections.abc import Callable
from dataclasses import fields
from datetime import timedelta
from typing import Any

from airflow.sdk import Asset, ExceptionRetryPolicy, Param, RetryAction, RetryRule, task, task_group

from protestwire.errors import ProtestwireError, TransientError
from protestwire.launcher.names import run_name
from protestwire.readers.base import ReadOptions
from protestwire.readers.files import url_secrets
from protestwire.schema.reading import READING_OPTIONS
from protestwire.settings import Settings
from protestwire.workflows import scheduled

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
    return {
        option.name: optional_text(READING_OPTIONS[option.name]) for option in fields(ReadOptions)
    }


def wire(begin: Callable[[Settings, str, Context], list[list[int]]], classify_pool: str) -> None:
    """discover -> ingest* -> plan -> (split -> classify -> load)* -> plan_coding -> code*
    -> events -> finish
    """

    @task
    def discover(**context: Any) -> list[list[int]]:
        return begin(*_joining(context), context)

    @task
    def ingest(files: list[int], **context: Any) -> None:
        scheduled.ingest(*_joining(context), files)

    # Also when nothing was read, or not everything: there may be a backlog all the same.
    @task(trigger_rule="all_done")
    def plan(**context: Any) -> list[scheduled.Shards]:
        return scheduled.plan(*_joining(context))

    @task
    def process(stage: str, shards: scheduled.Shards, **context: Any) -> None:
        scheduled.process(*_joining(context), stage, shards)

    @task_group(prefix_group_id=False)
    def shard(shards: scheduled.Shards) -> None:
        split = process.override(task_id="split")
        classify = process.override(task_id="classify", queue="gpu", pool=classify_pool)
        load = process.override(task_id="load", outlets=[EVENT_SENTENCES])
        split("split", shards) >> classify("classify", shards) >> load("load", shards)

    # An upgrade or a new coder queues articles that are in no shard.
    @task(trigger_rule="all_done")
    def plan_coding(**context: Any) -> list[list[str | None]]:
        return scheduled.plan_coding(*_joining(context))

    @task(queue="gpu", pool=classify_pool)
    def code(articles: list[str | None], **context: Any) -> None:
        scheduled.code(*_joining(context), articles)

    @task(trigger_rule="all_done", outlets=[EVENTS])
    def events(**context: Any) -> None:
        scheduled.events(*_joining(context))

    # The last task decides the run's state, from what is in the database.
    @task(trigger_rule="all_done")
    def finish(**context: Any) -> dict[str, int]:
        return scheduled.finish(*_joining(context))

    planned = plan()
    ingest.expand(files=discover()) >> planned
    to_code = plan_coding()
    shard.expand(shards=planned) >> to_code
    code.expand(articles=to_code) >> events() >> finish()


def _joining(context: Context) -> tuple[Settings, str]:
    """The settings of the worker that runs the task, and the name of its run."""
    settings = Settings.from_environment()
    url_secrets.hold([*settings.secret_urls.splitlines(), *scheduled.paths_in(context["params"])])
    return settings, run_name(context["dag"].dag_id, context["run_id"])
