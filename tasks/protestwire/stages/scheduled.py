"""The pipeline cut into a scheduler's tasks, which pass each other only ids, as plain JSON."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from datetime import date
from typing import Any, TypeVar

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.readers.base import ReadOptions
from protestwire.readers.periods import Period
from protestwire.stages import pipeline, planning
from protestwire.stages.ingest import give_up, ingest_file
from protestwire.store import backlog, progress, run_files, runs
from protestwire.store.database import Database, open_database
from protestwire.store.runs import Job, Run, RunFile

log = logging.getLogger(__name__)

# A task is a new process that loads its libraries again, so it must have enough to do.
FILES_PER_TASK = 50
BYTES_PER_TASK = 50_000_000
SHARDS_PER_TASK = 10
# A large backlog gets longer tasks, while leaving a few to run side by side.
MOST_SHARDS_PER_TASK = 100
FEWEST_TASKS = 3
# Airflow maps a task at most 1,024 times.
MOST_TASKS = 256

Item = TypeVar("Item")
Shards = list[dict[str, Any]]


def begin(
    run_name: str, params: Mapping[str, Any], filed_under: Period | None = None
) -> list[list[int]]:
    """Returns, for each ingest task, the first and last position of its files."""
    paths = params.get("paths")
    job = Job("run" if paths else "inbox")
    return _begin(run_name, params, paths or [settings.inbox()], job, filed_under)


def begin_backfill(run_name: str, params: Mapping[str, Any]) -> list[list[int]]:
    first, last = (_day(params.get(name)) for name in ("from_date", "to_date"))
    path = params.get("path")
    job = pipeline.backfill_job(bool(path), first, last, params.get("model"))
    return _begin(run_name, params, [path] if path else [], job)


def _begin(
    run_name: str,
    params: Mapping[str, Any],
    paths: Sequence[Any],
    job: Job,
    filed_under: Period | None = None,
) -> list[list[int]]:
    options = ReadOptions(**{f.name: params.get(f.name) or None for f in fields(ReadOptions)})
    model_name = params.get("model")
    with open_database() as database:
        run = pipeline.begin(database, run_name, paths, options, model_name, job, filed_under)
        with database.transaction() as cursor:
            return file_groups(runs.waiting_files(cursor, run))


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


def ingest(run_name: str, files: Sequence[int]) -> None:
    with _joined(run_name) as (database, run):
        with database.transaction() as cursor:
            waiting = runs.waiting_files(cursor, run, *files)
        for file in waiting:
            with database.transaction() as cursor:
                attempts = run_files.count_attempt(cursor, run, file.position)
            if attempts > backlog.MOST_ATTEMPTS:
                give_up(database, run, file, f"{attempts - 1} attempts to read it never ended")
            else:
                ingest_file(database, run, file)
        _log_progress(database, run)


def plan(run_name: str) -> list[Shards]:
    with _joined(run_name) as (database, run):
        if run.model is None:
            # It failed before it knew its files, and `finish` says why.
            return []
        shards = [asdict(shard) for shard in planning.plan(database, run)]
        size = min(-(-len(shards) // FEWEST_TASKS), MOST_SHARDS_PER_TASK)
        return _groups(shards, max(size, SHARDS_PER_TASK))


def process(run_name: str, stage: str, shards: Shards) -> None:
    with _joined(run_name) as (database, run):
        for shard in shards:
            pipeline.SHARD_STAGES[stage](database, run, backlog.Shard(**shard))
            if stage == "load":
                from protestwire.stages.extracting import extract_reports

                # Here many workers share it. Merging needs all articles, and comes last.
                span = shard["first"], shard["last"]
                extract_reports(database, *span, with_backfills=run.takes_backfills_events)
        _log_progress(database, run)


def events(run_name: str) -> None:
    with _joined(run_name) as (database, run):
        pipeline.merge_events(database, run)


def finish(run_name: str) -> dict[str, int]:
    with _joined(run_name) as (database, run):
        summary = pipeline.finish(database, run)
    if summary.error:
        raise ProtestwireError(summary.explanation)
    return asdict(summary.counts)


@contextmanager
def _joined(run_name: str) -> Iterator[tuple[Database, Run]]:
    with open_database() as database:
        with database.transaction() as cursor:
            run = runs.latest_named(cursor, run_name)
        with pipeline.noting_errors(database, run, is_final=False):
            yield database, run


def _log_progress(database: Database, run: Run) -> None:
    with database.transaction() as cursor:
        log.info("%s", progress.of_run(cursor, run))


def _day(written: str | None) -> date | None:
    try:
        return date.fromisoformat(written) if written else None
    except ValueError:
        raise ProtestwireError(f"{written} is not a day. Write it as 2021-04-25.") from None


def _groups(items: list[Item], usual_size: int) -> list[list[Item]]:
    size = max(usual_size, -(-len(items) // MOST_TASKS))
    return [items[start : start + size] for start in range(0, len(items), size)]
