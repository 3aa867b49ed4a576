"""The pipeline cut into a scheduler's tasks, which pass each other only ids, as plain JSON."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.readers.base import ReadOptions
from protestwire.stages import pipeline
from protestwire.stages.ingest import ingest_file
from protestwire.store import backlog, runs
from protestwire.store.database import Database, open_database

# A task is a new process that loads its libraries again, so it must have enough to do.
FILES_PER_TASK = 50
SHARDS_PER_TASK = 10
# Airflow maps a task at most 1,024 times.
MOST_TASKS = 256

Item = TypeVar("Item")
Shards = list[dict[str, Any]]


def begin(run_name: str, params: Mapping[str, Any]) -> list[list[int]]:
    """Returns, for each ingest task, the first and last position of its files."""
    paths = [Path(path) for path in params.get("paths") or [settings.inbox()]]
    options = ReadOptions(**{f.name: params.get(f.name) or None for f in fields(ReadOptions)})
    model_name = params.get("model") or settings.model_name()
    with open_database() as database:
        run = pipeline.begin(database, run_name, paths, options, model_name)
        with database.transaction() as cursor:
            positions = [file.position for file in runs.waiting_files(cursor, run)]
    return [[group[0], group[-1]] for group in _groups(positions, FILES_PER_TASK)]


def ingest(run_name: str, files: Sequence[int]) -> None:
    with _joined(run_name) as (database, run):
        with database.transaction() as cursor:
            waiting = runs.waiting_files(cursor, run, *files)
        for file in waiting:
            ingest_file(database, run, file)


def plan(run_name: str) -> list[Shards]:
    with _joined(run_name) as (database, run), database.transaction() as cursor:
        return _groups([asdict(shard) for shard in backlog.plan(cursor, run)], SHARDS_PER_TASK)


def process(run_name: str, stage: str, shards: Shards) -> None:
    with _joined(run_name) as (database, run):
        for shard in shards:
            pipeline.SHARD_STAGES[stage](database, run, backlog.Shard(**shard))


def finish(run_name: str) -> dict[str, int]:
    with _joined(run_name) as (database, run):
        summary = pipeline.finish(database, run)
    if summary.error:
        raise ProtestwireError(summary.explanation)
    return asdict(summary.counts)


@contextmanager
def _joined(run_name: str) -> Iterator[tuple[Database, runs.Run]]:
    with open_database() as database:
        with database.transaction() as cursor:
            run = runs.latest_named(cursor, run_name)
        with pipeline.noting_errors(database, run, is_final=False):
            yield database, run


def _groups(items: list[Item], usual_size: int) -> list[list[Item]]:
    size = max(usual_size, -(-len(items) // MOST_TASKS))
    return [items[start : start + size] for start in range(0, len(items), size)]
