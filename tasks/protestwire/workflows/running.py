"""Runs without a scheduler. What is asked for is checked before a database is needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from protestwire.errors import ProtestwireError
from protestwire.readers.base import ReadOptions
from protestwire.readers.files.finding import Location, locate
from protestwire.schema.progress import ProgressDisplay
from protestwire.settings import CURRENT_MODEL
from protestwire.stages.registry import portable_name
from protestwire.store.database import Database
from protestwire.store.runs.runs import Job, Run, Summary
from protestwire.workflows.pipeline import backfill_job, run_pipeline


@dataclass(frozen=True)
class RunRequest:
    locations: Sequence[Location]
    options: ReadOptions
    model_name: str | None
    job: Job

    def carry_out(self, database: Database, progress: ProgressDisplay) -> tuple[Run, Summary]:
        model = portable_name(database, self.model_name)
        with progress() as report:
            return run_pipeline(database, self.locations, self.options, model, report, self.job)


def load(paths: Sequence[str], options: ReadOptions, model_name: str | None) -> RunRequest:
    return RunRequest(locate(paths), options, model_name, Job())


def retry(paths: Sequence[str], options: ReadOptions, model_name: str | None) -> RunRequest:
    """The files that have rejects, or else all those under `paths`."""
    if not paths and options.given().keys() - {"encoding", "date_order"}:
        raise ProtestwireError("A column or a source holds for some files only. Give their PATH.")
    return RunRequest(locate(paths), options, model_name, Job("retry"))


def reclassify(first: date | None, last: date | None, model_name: str | None) -> RunRequest:
    job = backfill_job(False, first, last, model_name or CURRENT_MODEL)
    return RunRequest([], ReadOptions(), model_name, job)
