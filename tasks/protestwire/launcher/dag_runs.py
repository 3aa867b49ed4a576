"""Starting one run of a DAG, and following it to its end."""

import logging
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import date
from threading import Thread
from typing import Any

from protestwire import lang
from protestwire.errors import ProtestwireError
from protestwire.launcher.names import BACKFILL, NIGHTLY, run_name
from protestwire.launcher.services import Airflow, for_one_run
from protestwire.places import index
from protestwire.readers.base import ReadOptions
from protestwire.readers.files import url_secrets
from protestwire.readers.files.finding import locate
from protestwire.schema.progress import OnNotice
from protestwire.settings import sample_news
from protestwire.stages.registry import portable_name
from protestwire.store.database import Database
from protestwire.store.runs import progress, runs
from protestwire.store.runs.runs import Run, Summary
from protestwire.workflows.pipeline import backfill_job
from protestwire.workflows.scheduled import paths_in

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = {NIGHTLY: 0.5, BACKFILL: 4}

Conf = dict[str, Any]


@dataclass(frozen=True)
class DagRun:
    database: Database
    airflow: Airflow
    dag_id: str
    run_id: str

    @property
    def name(self) -> str:
        return run_name(self.dag_id, self.run_id)

    def follow(self, look: Callable[[], None]) -> str:
        """Returns its last state."""
        while (state := self.airflow.api.run_state(self.run_id)) not in ("success", "failed"):
            self.airflow.check()
            look()
            time.sleep(SECONDS_BETWEEN_LOOKS[self.dag_id])
        return state

    def abandon(self) -> None:
        """Or the run would resume, unasked, the next time Airflow starts."""
        self.airflow.api.abandon(self.run_id)
        with self.database.transaction() as cursor:
            if run := runs.find_latest(cursor, self.name):
                runs.close(cursor, run, "Stopped by the user.")

    def outcome(self) -> tuple[Run, Summary]:
        with self.database.transaction() as cursor:
            run = runs.latest_named(cursor, self.name)
            return run, runs.summary(cursor, run)


def demo_conf(path: str | None, options: ReadOptions) -> Conf:
    return {"paths": [str(found) for found in locate([path or sample_news()])], **options.given()}


def run_demo(database: Database, conf: Conf, model_name: str | None) -> tuple[DagRun, str]:
    """Returns the run and its last state. Ctrl-C abandons it."""
    model = portable_name(database, model_name)
    # Here a failed download is one line; in a task it would be a log to look for.
    lang.download_pipelines()
    Thread(target=_prepare_places, daemon=True).start()
    shown: set[str] = set()

    def look() -> None:
        for task, state in airflow.api.begun_tasks(run.run_id):
            line = f"  {task}: {'up for retry' if state == 'up_for_retry' else 'started'}"
            if line not in shown:
                log.info("%s", line)
                shown.add(line)

    with for_one_run(database) as airflow:
        run_id = _trigger(airflow, "demo", conf | {"model": model})
        run = DagRun(database, airflow, NIGHTLY, run_id)
        try:
            state = run.follow(look)
            look()
            return run, state
        except KeyboardInterrupt:
            run.abandon()
            raise


def _prepare_places() -> None:
    """On first use, while Airflow starts. The task that needs them reports a failure."""
    with suppress(ProtestwireError):
        index.prepare()


def backfill_conf(
    path: str | None,
    first: date | None,
    last: date | None,
    model_name: str | None,
    options: ReadOptions,
) -> Conf:
    backfill_job(path is not None, first, last, model_name)
    return {
        "path": None if path is None else str(locate([path])[0]),
        "from_date": first and first.isoformat(),
        "to_date": last and last.isoformat(),
        "model": model_name,
        **options.given(),
    }


def run_backfill(
    database: Database, conf: Conf, status_line: AbstractContextManager[OnNotice]
) -> tuple[DagRun, str]:
    """Returns the run and its last state. Ctrl-C leaves it running in an Airflow that stays up."""
    model = portable_name(database, conf["model"])
    lang.download_pipelines()
    with for_one_run(database, BACKFILL) as airflow:
        # Naming it unasked would also switch the stored articles.
        run_id = _trigger(airflow, "archive", conf | {"model": model if conf["model"] else None})
        run = DagRun(database, airflow, BACKFILL, run_id)
        try:
            with status_line as show:
                return run, run.follow(lambda: _show_progress(run, show))
        except KeyboardInterrupt:
            _leave(run)
            raise


def _trigger(airflow: Airflow, prefix: str, conf: Conf) -> str:
    """Airflow stores a run's conf, so a secret reaches only one that inherits our environment."""
    if not airflow.process and any(map(url_secrets.is_hidden, paths_in(conf))):
        raise ProtestwireError(
            "The URL may hold a secret, which the Airflow that is up would have to store. "
            "Load it with `protestwire run`, or download it first."
        )
    return airflow.api.trigger(prefix, conf)


def _show_progress(dag_run: DagRun, show: OnNotice) -> None:
    with dag_run.database.transaction() as cursor:
        if run := runs.find_latest(cursor, dag_run.name):
            show(str(progress.of_run(cursor, run)))
        elif earlier := progress.running_backfill(cursor):
            show(f"waiting for an earlier backfill: {progress.of_run(cursor, earlier)}")


def _leave(run: DagRun) -> None:
    if run.airflow.process:
        run.abandon()
        log.info("Finished work is kept. Repeat the command to resume.")
    else:
        log.info(
            "The backfill goes on: see `protestwire status`. To stop it, mark it as failed at %s",
            run.airflow.api.address,
        )
