"""The pipeline cut into a scheduler's tasks, which pass each other only ids, as plain JSON."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import partial
from heapq import nlargest
from pathlib import Path
from typing import Any, TypeVar

from protestwire.errors import ProtestwireError, TransientError
from protestwire.readers.base import ReadOptions
from protestwire.readers.files import url_secrets
from protestwire.readers.files.remote import InterruptedDownloadError
from protestwire.schema.dates import Period, typed_day
from protestwire.schema.reading import in_form_terms
from protestwire.settings import Settings
from protestwire.stages import planning
from protestwire.stages.files.ingest import give_up, help_with_file, ingest_file
from protestwire.stages.sharing.reading import helpers_for
from protestwire.store import airflow_schema
from protestwire.store.database import Database, open_database
from protestwire.store.runs import backlog, progress, run_files, runs
from protestwire.store.runs.runs import Job, Run, RunFile
from protestwire.workflows import pipeline

log = logging.getLogger(__name__)

# A task is a new process that loads its libraries again, so it must have enough to do.
FILES_PER_TASK = 50
BYTES_PER_TASK = 50_000_000
# More large files than this keep the workers busy by themselves.
MOST_SHARED_FILES = 8
SHARDS_PER_TASK = 10
# A large backlog gets longer tasks, while leaving a few to run side by side.
MOST_SHARDS_PER_TASK = 100
FEWEST_TASKS = 3
CODED_PER_TASK = 2_000
# Airflow maps a task at most 1,024 times.
MOST_TASKS = 256

Item = TypeVar("Item")
Shards = list[dict[str, Any]]


def begin(
    settings: Settings, run_name: str, params: Mapping[str, Any], filed_under: Period | None = None
) -> list[list[int]]:
    """Returns, for each ingest task, the first and last position of its files.

    A third number marks a task that only helps with another's large file.
    """
    paths = params.get("paths")
    job = Job("run" if paths else "inbox")
    return _begin(settings, run_name, params, paths or [settings.inbox_folder()], job, filed_under)


def begin_backfill(settings: Settings, run_name: str, params: Mapping[str, Any]) -> list[list[int]]:
    first, last = (typed_day(params.get(name)) for name in ("from_date", "to_date"))
    path = params.get("path")
    job = pipeline.backfill_job(bool(path), first, last, params.get("model"))
    return _begin(settings, run_name, params, [path] if path else [], job)


def _begin(
    settings: Settings,
    run_name: str,
    params: Mapping[str, Any],
    paths: Sequence[Any],
    job: Job,
    filed_under: Period | None = None,
) -> list[list[int]]:
    options = ReadOptions(**{f.name: params.get(f.name) or None for f in fields(ReadOptions)})
    model_name = params.get("model")
    with open_database(settings) as database:
        run = pipeline.begin(database, run_name, paths, options, model_name, job, filed_under)
        with database.transaction() as cursor:
            files = runs.waiting_files(cursor, run)
    return sorted([*file_groups(files), *_helping(files)], key=lambda task: (task[0], len(task)))


def paths_in(params: Mapping[str, Any]) -> list[str]:
    """Of either DAG."""
    return [str(path) for path in params.get("paths") or [params.get("path")] if path]


def file_groups(files: Sequence[RunFile]) -> list[list[int]]:
    """Many small files share a task, and a large one has its own."""
    weights = [max(file.size, BYTES_PER_TASK // FILES_PER_TASK) for file in files]
    # Any two neighbouring groups exceed the room, which bounds their number.
    room = max(BYTES_PER_TASK, 2 * sum(weights) // (MOST_TASKS - 2) + 1)
    groups: list[list[int]] = []
    filled = room
    for file, weight in zip(files, weights, strict=True):
        if filled + weight > room:
            groups.append([file.position, file.position])
            filled = 0
        groups[-1][1] = file.position
        filled += weight
    return groups


def _helping(files: Sequence[RunFile]) -> Iterator[list[int]]:
    """Not for a remote file, which each would download. Its task starts processes of its own."""
    local = (file for file in files if isinstance(file.path, Path))
    for file in nlargest(MOST_SHARED_FILES, local, key=lambda file: file.size):
        for number in range(min(helpers_for(file.size), 1 + file.size // BYTES_PER_TASK)):
            yield [file.position, file.position, number]


def ingest(settings: Settings, run_name: str, files: Sequence[int]) -> None:
    first, last, *helper = files
    with _joined(settings, run_name) as (database, run):
        with database.transaction() as cursor:
            waiting = runs.waiting_files(cursor, run, first, last)
        if helper:
            for file in waiting:
                help_with_file(database, run, file)
            return
        interruptions = []
        for file in waiting:
            with database.transaction() as cursor:
                attempts = run_files.count_attempt(cursor, run, file.position)
            if attempts > backlog.MOST_ATTEMPTS:
                give_up(database, run, file, f"{attempts - 1} attempts to read it never ended")
                continue
            try:
                is_last = attempts == backlog.MOST_ATTEMPTS
                ingest_file(database, run, file, is_last_attempt=is_last, has_helpers=True)
            except InterruptedDownloadError as error:
                interruptions.append(f"{file.path}: {error}.")
        _log_unreadable(database, run, waiting)
        _log_progress(database, run)
        if interruptions:
            raise TransientError(interruptions[0])


def plan(settings: Settings, run_name: str) -> list[Shards]:
    with _joined(settings, run_name) as (database, run):
        if run.model is None:
            # It failed before it knew its files, and `finish` says why.
            return []
        shards = [asdict(shard) for shard in planning.plan(database, run)]
        size = min(-(-len(shards) // FEWEST_TASKS), MOST_SHARDS_PER_TASK)
        return _groups(shards, max(size, SHARDS_PER_TASK))


def process(settings: Settings, run_name: str, stage: str, shards: Shards) -> None:
    with _joined(settings, run_name) as (database, run):
        for shard in shards:
            pipeline.SHARD_STAGES[stage](database, run, backlog.Shard(**shard))
        _log_progress(database, run)


def plan_coding(settings: Settings, run_name: str) -> list[list[str | None]]:
    """Returns, for each code task, the first and the last id of its articles."""
    with _joined(settings, run_name) as (database, run):
        return [
            list(ids) for ids in pipeline.plan_coding(database, run, MOST_TASKS, CODED_PER_TASK)
        ]


def code(settings: Settings, run_name: str, articles: Sequence[str | None]) -> None:
    first, last = articles
    with _joined(settings, run_name) as (database, run):
        pipeline.code(database, run, first or "", last, partial(log.info, "coded: %d of %d"))


def events(settings: Settings, run_name: str) -> None:
    with _joined(settings, run_name) as (database, run):
        pipeline.merge_events(database, run)


def finish(settings: Settings, run_name: str) -> dict[str, int]:
    with _joined(settings, run_name) as (database, run):
        with database.transaction() as cursor:
            for url in url_secrets.held():
                airflow_schema.rename_path(cursor, run_name, url, url_secrets.hide(url))
        summary = pipeline.finish(database, run)
    if summary.error:
        raise ProtestwireError(in_form_terms(summary.explanation))
    return asdict(summary.counts)


@contextmanager
def _joined(settings: Settings, run_name: str) -> Iterator[tuple[Database, Run]]:
    with open_database(settings) as database:
        with database.transaction() as cursor:
            run = runs.latest_named(cursor, run_name)
        with pipeline.noting_errors(database, run, is_final=False):
            yield database, run


def _log_unreadable(database: Database, run: Run, files: Sequence[RunFile]) -> None:
    # An archive's members are named after it.
    own = tuple(runs.file_name(file.path) for file in files)
    with database.transaction() as cursor:
        for name, reason in runs.summary(cursor, run).unreadable:
            if name.startswith(own):
                log.error("Cannot read %s: %s. The run will fail.", name, in_form_terms(reason))


def _log_progress(database: Database, run: Run) -> None:
    with database.transaction() as cursor:
        log.info("%s", progress.of_run(cursor, run))


def _groups(items: list[Item], usual_size: int) -> list[list[Item]]:
    size = max(usual_size, -(-len(items) // MOST_TASKS))
    return [items[start : start + size] for start in range(0, len(items), size)]
