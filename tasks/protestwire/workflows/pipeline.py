"""A run's beginning and end, and the whole of it without a scheduler."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from functools import partial

from protestwire import settings
from protestwire.errors import ProtestwireError, cause_of
from protestwire.readers.base import ReadOptions
from protestwire.readers.files.finding import Location
from protestwire.schema.dates import Period
from protestwire.schema.progress import OnProgress
from protestwire.stages import registry
from protestwire.stages.classify import classify
from protestwire.stages.files.discover import discover
from protestwire.stages.files.ingest import ingest_file
from protestwire.stages.load import load
from protestwire.stages.planning import find_reprints, plan_before_reprints
from protestwire.stages.sharing.helpers import helper, spare_cores
from protestwire.stages.split import split, split_all
from protestwire.store import sentences
from protestwire.store.counts import tallies
from protestwire.store.database import Cursor, Database
from protestwire.store.events import event_backlog
from protestwire.store.runs import backlog, progress, runs, shared_blocks
from protestwire.store.runs.backlog import Shard
from protestwire.store.runs.runs import Job, Run, Summary
from protestwire.workflows.models import following

SHARD_STAGES = {"split": split, "classify": classify, "load": load}
# From here on, other processes split the articles and find reprints while this one classifies.
FEWEST_SHARDS_TO_SHARE = 4


def run_pipeline(
    database: Database,
    paths: Sequence[str | Location],
    options: ReadOptions,
    model_name: str | None,
    report: OnProgress = lambda stage, done, total: None,
    job: Job = Job(),
) -> tuple[Run, Summary]:
    run = begin(database, runs.COMMAND_LINE, paths, options, model_name, job)
    with noting_errors(database, run, is_final=True):
        with database.transaction() as cursor:
            files = runs.waiting_files(cursor, run)
        for done, file in enumerate(files):
            report("ingest", done, len(files))
            ingest_file(database, run, file)
            report("ingest", done + 1, len(files))

        _process(database, run, report)
        for first, last in plan_coding(database, run):
            code(database, run, first, last, partial(report, "code"))
        merge_events(database, run, partial(report, "events"))
    return run, finish(database, run)


def plan_coding(
    database: Database, run: Run, most_parts: int = 1, usual_size: int = 1
) -> list[tuple[str, str | None]]:
    """Ranges of ids that hold all the articles that wait for the coder, whoever queued them."""
    with database.transaction() as cursor:
        waiting = event_backlog.size(cursor, "extract", "", None, run.takes_backfills_events)
        size = max(usual_size, -(-waiting // most_parts))
        lasts = event_backlog.every_nth(cursor, size, run.takes_backfills_events)
        lasts = lasts[: (waiting - 1) // size]
        # An id and a space is the least id that is greater.
        firsts = ["", *(f"{last} " for last in lasts)] if waiting else []
        runs.note_to_code(cursor, run, firsts)
    return list(zip(firsts, [*lasts, None], strict=False))


def code(
    database: Database,
    run: Run,
    first: str,
    last: str | None,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    # Imported here: the coder's libraries take time, and the DAG files import this module.
    from protestwire.stages.extract import extract_reports

    extract_reports(database, first, last, with_backfills=run.takes_backfills_events, report=report)
    with database.transaction() as cursor:
        runs.note_coded(cursor, run, first)


def merge_events(
    database: Database, run: Run, report: Callable[[int, int], None] = lambda done, total: None
) -> None:
    from protestwire.stages.merge import merge_reports

    merge_reports(database, report, with_backfills=run.takes_backfills_events)
    with database.transaction() as cursor:
        runs.note_merged(cursor, run)


def _process(database: Database, run: Run, report: OnProgress) -> None:
    shards = plan_before_reprints(database, run)
    if len(shards) < FEWEST_SHARDS_TO_SHARE or not spare_cores():
        find_reprints(database, run, partial(report, "reprints"))
        _classify(database, run, shards, report)
        return
    with helper(database, find_reprints, run) as reprints:
        with helper(database, split_all, run, shards) as splitting:

            def wait_for(number: int) -> None:
                splitting.wait_for(number + 1)
                report("reprints", *reprints.progress)

            _classify(database, run, shards, report, wait_for)
        reprints.finish(partial(report, "reprints"))
    # Whatever a helper failed at fails here, with its reason.
    find_reprints(database, run, lambda done, total: None)


def _classify(
    database: Database,
    run: Run,
    shards: list[Shard],
    report: OnProgress,
    wait_for: Callable[[int], None] = lambda number: None,
) -> None:
    done, total = 0, sum(shard.articles for shard in shards)
    for number, shard in enumerate(shards):
        wait_for(number)
        for name, stage in SHARD_STAGES.items():
            report(name, done, total)
            stage(database, run, shard)
            report(name, done + shard.articles, total)
        done += shard.articles


def begin(
    database: Database,
    name: str,
    paths: Sequence[str | Location],
    options: ReadOptions,
    model_name: str | None,
    job: Job = Job(),
    filed_under: Period | None = None,
) -> Run:
    with database.transaction() as cursor:
        run = runs.create(cursor, name, options, model_name or settings.CURRENT_MODEL, job)
    with noting_errors(database, run, is_final=True):
        model = registry.choose(model_name, database)
        model.manifest.require_extras()
        version = model.manifest.version
        discover(database, run, paths, filed_under)
        with database.transaction() as cursor:
            return following.at_start_of(cursor, runs.set_model(cursor, run, version, model.name))


def backfill_job(
    has_path: bool, first: date | None, last: date | None, model_name: str | None
) -> Job:
    if not has_path and not model_name:
        raise ProtestwireError("Give a path to load, or a model to switch stored articles to.")
    if first and last and first > last:
        raise ProtestwireError(f"The first day, {first}, is after the last, {last}.")
    job = Job("backfill", Period.between(first, last))
    return replace(job, reclassifies="its files" if has_path else "all") if model_name else job


def finish(database: Database, run: Run) -> Summary:
    """A run has succeeded only if it read every file and left none of its articles waiting."""
    with database.transaction() as cursor:
        shared_blocks.clear(cursor, run.run_id)
    with database.transaction() as cursor:
        summary = runs.summary(cursor, run)
        left = backlog.left_by(cursor, run)
        error, cause = None, summary.error or "A task did not finish."
        if not summary.is_planned:
            error = cause
        elif left or summary.files_waiting:
            error = f"{cause} Still to do: {summary.files_waiting} files, {left} articles."
        elif not runs.has_merged(cursor, run):
            error = f"{cause} Still to do: merging the events."
        elif not runs.has_coded(cursor, run):
            error = f"{cause} Still to do: coding the articles."
        elif summary.unreadable:
            error = f"{len(summary.unreadable)} of the files could not be read."
        elif named := [file for file, is_named in summary.growing.items() if is_named]:
            error = f"{named[0]} is still being written. Run it again when it is complete."
        elif _found_nothing(cursor, run, summary):
            error = "There is no file to read at that path. Hidden and unfinished ones are ignored."
        runs.close(cursor, run, error)
        if summary.is_planned:
            following.at_end_of(cursor, database.settings, run)
        if summary.files_read or run.job.reclassifies:
            sentences.refresh_statistics(cursor)
        summary = runs.summary(cursor, run)
    tallies.fold(database)
    return summary


def _found_nothing(cursor: Cursor, run: Run, summary: Summary) -> bool:
    """An inbox is often empty. An archive that is has the wrong path, or is not mounted."""
    has_files = summary.files_read or summary.files_unchanged or summary.growing
    is_archive = run.job.kind == "backfill" and run.job.reclassifies != "all"
    return is_archive and not has_files and not progress.of_run(cursor, run).done


@contextmanager
def noting_errors(database: Database, run: Run, *, is_final: bool) -> Iterator[None]:
    """Keep the cause of a failure with the run, for `status`."""
    try:
        yield
    except Exception as error:
        # The database itself may be the cause.
        with suppress(Exception), database.transaction() as cursor:
            (runs.close if is_final else runs.note_error)(cursor, run, cause_of(error))
        raise
