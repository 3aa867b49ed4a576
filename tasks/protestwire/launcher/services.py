"""Airflow's scheduler, DAG processor and API server as local processes. One set for each home."""

import logging
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from protestwire import locks
from protestwire.errors import ProtestwireError
from protestwire.launcher import components, environment
from protestwire.launcher.components import API_SERVER, DAG_PROCESSOR, MIGRATION, SCHEDULER
from protestwire.launcher.environment import HOST
from protestwire.launcher.names import BACKFILL, COLLECT, EVALUATE, NIGHTLY, RETRAIN
from protestwire.launcher.rest import Api
from protestwire.settings import Settings
from protestwire.store.database import Database

log = logging.getLogger(__name__)

SECONDS_TO_START = 300


@dataclass(frozen=True)
class Airflow:
    api: Api
    # None if it is borrowed.
    process: subprocess.Popen[bytes] | None = None

    def check(self) -> None:
        if not self.process or (status := self.process.poll()) is None:
            return
        parts = {status: name for name, status in components.EXIT_STATUSES.items()}
        name = parts.get(status, "launcher")
        fault = " could not prepare its tables" if name == MIGRATION else f"'s {name} has stopped"
        raise ProtestwireError(f"Airflow{fault}. See {self.api.logs / name}.log.")

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + SECONDS_TO_START
        while not is_ready():
            self.check()
            if time.monotonic() > deadline:
                raise ProtestwireError(f"Airflow did not get ready. See {self.api.logs}.")
            time.sleep(0.1)


@contextmanager
def serving(database: Database, port: int) -> Iterator[Airflow]:
    """An Airflow that follows the schedule, and that other commands may borrow."""
    with _turn(database.settings) as (lock, borrowed):
        if borrowed:
            raise ProtestwireError(f"Airflow is already up for this home, at {borrowed}.")
        with _started(database, lock, port, follow_schedule=True) as airflow:
            _address_file(database.settings).write_text(airflow.api.address)
            try:
                yield airflow
            finally:
                _address_file(database.settings).unlink()


@contextmanager
def for_one_run(database: Database, dag_id: str = NIGHTLY) -> Iterator[Airflow]:
    """The Airflow that is up, or else one that starts no run by itself."""
    if elsewhere := database.settings.airflow_url:
        yield _borrow(elsewhere, database.settings, dag_id)
        return
    with _turn(database.settings) as (lock, borrowed):
        if borrowed:
            yield _borrow(borrowed, database.settings, dag_id)
        else:
            with _started(database, lock, 0, follow_schedule=False, dag_id=dag_id) as airflow:
                yield airflow


def _borrow(address: str, settings: Settings, dag_id: str) -> Airflow:
    log.info("Using the Airflow at %s", address)
    airflow = Airflow(Api(address, settings, dag_id))
    airflow.api.make_runnable()
    return airflow


@contextmanager
def _turn(settings: Settings) -> Iterator[tuple[IO[str], str | None]]:
    """Wait until no other Airflow runs in this home, or until one that serves gives its address."""
    with (settings.airflow_home() / "running.lock").open("a") as lock:
        has_waited = False
        while not locks.try_exclusive(lock):
            if address := _served_address(settings):
                yield lock, address
                return
            if not has_waited:
                log.info(
                    "Waiting for another command's Airflow in this home. If that is a backfill, "
                    "stop it with Ctrl-C and repeat it once `up` is running: nothing is lost."
                )
                has_waited = True
            time.sleep(0.5)
        _address_file(settings).unlink(missing_ok=True)
        yield lock, None


def _served_address(settings: Settings) -> str | None:
    try:
        return _address_file(settings).read_text()
    except FileNotFoundError:
        return None


@contextmanager
def _started(
    database: Database, lock: IO[str], port: int, *, follow_schedule: bool, dag_id: str = NIGHTLY
) -> Iterator[Airflow]:
    port = free_port(port)
    variables = environment.variables(database, port, follow_schedule=follow_schedule)
    api = Api(f"http://{HOST}:{port}", database.settings, dag_id)
    needed = [NIGHTLY, BACKFILL, RETRAIN, EVALUATE, COLLECT] if follow_schedule else [dag_id]
    with ExitStack() as stack:
        with environment.preparing(database) as must_migrate:
            log.info("Starting Airflow")
            started_at = datetime.now(UTC)
            parts = [MIGRATION] * must_migrate + [API_SERVER, DAG_PROCESSOR, SCHEDULER]
            airflow = stack.enter_context(running(parts, api, variables, [lock.fileno()]))
            airflow.wait_until(lambda: api.has_parsed_since(started_at, needed))
        api.make_runnable()
        yield airflow


@contextmanager
def running(
    parts: Sequence[str], api: Api, variables: dict[str, str], held: Sequence[int] = ()
) -> Iterator[Airflow]:
    """The processes keep the files of `held` open, and so their locks."""
    with (
        (api.logs / "launcher.log").open("w") as output,
        subprocess.Popen(
            [sys.executable, "-P", "-m", components.__name__, api.logs, *parts],
            env=variables,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            pass_fds=held,
            start_new_session=True,
        ) as process,
    ):
        airflow = Airflow(api, process)
        try:
            yield airflow
        finally:
            log.info("Stopping Airflow")
            # Popen's own exit does not wait after a Ctrl-C.
            process.communicate()
            # A part that died takes the API server along, and so is the cause of any other error.
            if process.returncode in components.EXIT_STATUSES.values():
                airflow.check()


def free_port(port: int) -> int:
    """`port` if it is free. Any free one for 0."""
    try:
        with socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise ProtestwireError(f"Port {port} is not free. Choose another with --port.") from error


def _address_file(settings: Settings) -> Path:
    return settings.airflow_home() / "address"
