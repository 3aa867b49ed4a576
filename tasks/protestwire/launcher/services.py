"""Airflow's scheduler, DAG processor and API server as local processes. One set for each home."""

import logging
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from protestwire import locks
from protestwire.errors import ProtestwireError
from protestwire.launcher import environment, watchdog
from protestwire.launcher.environment import AIRFLOW, HOST
from protestwire.launcher.names import BACKFILL, EVALUATE, NIGHTLY, RETRAIN
from protestwire.launcher.rest import Api
from protestwire.settings import Settings
from protestwire.store.database import Database

log = logging.getLogger(__name__)

SECONDS_TO_START = 300
# Stopped in reverse, so that tasks can still report to the API server.
COMPONENTS = ("api-server", "dag-processor", "scheduler")


@dataclass(frozen=True)
class Airflow:
    api: Api
    processes: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                raise ProtestwireError(f"Airflow's {name} has stopped. See {self.log_file(name)}.")

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + SECONDS_TO_START
        while not is_ready():
            self.check()
            if time.monotonic() > deadline:
                raise ProtestwireError(f"Airflow did not get ready. See {self.api.logs}.")
            time.sleep(0.5)

    def log_file(self, component: str) -> Path:
        return self.api.logs / f"{component}.log"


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
    environment.prepare(database)
    variables = environment.variables(database, port, follow_schedule=follow_schedule)
    log.info("Starting Airflow")
    started_at = datetime.now(UTC)
    api = Api(f"http://{HOST}:{port}", database.settings, dag_id)
    with running(COMPONENTS, api, variables, [lock.fileno()]) as airflow:
        needed = [NIGHTLY, BACKFILL, *([RETRAIN, EVALUATE] if follow_schedule else [])]
        dags = [Api(api.address, database.settings, name) for name in needed]
        airflow.wait_until(lambda: all(dag.has_parsed_dag_since(started_at) for dag in dags))
        api.make_runnable()
        yield airflow


@contextmanager
def running(
    components: Sequence[str], api: Api, variables: dict[str, str], held: Sequence[int] = ()
) -> Iterator[Airflow]:
    """The processes keep the files of `held` open, and so their locks."""
    airflow = Airflow(api)
    with ExitStack() as stack:
        for name in components:
            command = [*AIRFLOW, name, *(["--skip-serve-logs"] if name == "scheduler" else [])]
            airflow.processes[name] = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-P", "-m", watchdog.__name__, *command],
                    env=variables,
                    stdin=subprocess.PIPE,
                    stdout=stack.enter_context(airflow.log_file(name).open("w")),
                    stderr=subprocess.STDOUT,
                    pass_fds=held,
                    start_new_session=True,
                )
            )
        stack.callback(_stop, airflow)
        yield airflow


def _stop(airflow: Airflow) -> None:
    """Popen's own exit does not wait after a Ctrl-C."""
    log.info("Stopping Airflow")
    for process in reversed(airflow.processes.values()):
        process.communicate()


def free_port(port: int) -> int:
    """`port` if it is free. Any free one for 0."""
    try:
        with socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise ProtestwireError(f"Port {port} is not free. Choose another with --port.") from error


def _address_file(settings: Settings) -> Path:
    return settings.airflow_home() / "address"
