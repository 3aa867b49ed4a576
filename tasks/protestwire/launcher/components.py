"""Runs parts of Airflow until standard input closes: the arguments are a folder and names.

Importing Airflow and the stages takes longer than a small run. So this process does it once and
forks each part, and the scheduler forks each task in turn. If a part stops, so do the others, and
the exit status says which it was.
"""

import gc
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import psutil

from protestwire.launcher import watchdog

MIGRATION, API_SERVER = "migrate", "api-server"
DAG_PROCESSOR, SCHEDULER = "dag-processor", "scheduler"
COMMANDS = {
    MIGRATION: ["db", "migrate"],
    API_SERVER: ["api-server"],
    DAG_PROCESSOR: ["dag-processor"],
    SCHEDULER: ["scheduler", "--skip-serve-logs"],
}
EXIT_STATUSES = {name: status for status, name in enumerate(COMMANDS, 10)}


def main(logs: Path, names: list[str]) -> str | None:
    """Returns the part that stopped by itself, if one did."""
    # Imports leave little garbage, and looking for it is a quarter of their time.
    gc.disable()
    import_module("airflow.__main__")
    # With the keys that all parts must share.
    import_module("airflow.configuration").write_default_airflow_configuration_if_needed()
    if MIGRATION in names and _fork(MIGRATION, logs).wait():
        return MIGRATION
    # Each is forked as soon as it has what it needs. They stop in reverse, so that tasks can still
    # report to the API server.
    parts = {}
    with watchdog.Watchdog() as watching:
        for name, prepare in _PREPARATIONS.items():
            if name in names and not watchdog.is_released():
                prepare()
                parts[watching.add(_fork(name, logs))] = name
        stopped = watching.wait()
    return parts[stopped] if stopped else None


def _serve_only_this_version_of_tasks() -> None:
    """Airflow takes seconds to build its routes again for older workers, and here there is none."""
    try:
        from airflow.api_fastapi.execution_api import versions
        from airflow.api_fastapi.execution_api.routes import execution_api_router as router
        from airflow.sdk.api.datamodels._generated import API_VERSION
        from cadwyn import Version, VersionBundle
        from cadwyn.route_generation import _DELETED_ROUTE_TAG as GONE
    except ImportError:
        # These names are private. A release without them only starts more slowly.
        return
    if versions.bundle.versions[0].value == API_VERSION:
        versions.bundle = VersionBundle(Version(API_VERSION))
        router.routes = [route for route in router.routes if GONE not in getattr(route, "tags", ())]


def _import_for_parsing() -> None:
    import_module("airflow.dag_processing.dagbag")
    import_module("protestwire.launcher.wiring")


def _load_for_tasks() -> None:
    _import_for_parsing()
    import_module("protestwire.workflows.preloading").preload()


_PREPARATIONS = {
    API_SERVER: lambda: None,
    DAG_PROCESSOR: _import_for_parsing,
    SCHEDULER: _load_for_tasks,
}


def _fork(name: str, logs: Path) -> psutil.Process:
    sys.stdout.flush()
    gc.freeze()
    if child := os.fork():
        return psutil.Process(child)
    _become(name, logs / f"{name}.log")


def _become(name: str, log_file: Path) -> NoReturn:
    status = 1
    try:
        watchdog.restore_signals()
        with Path(os.devnull).open() as nothing, log_file.open("w") as log:
            for file, stream in ((nothing, sys.stdin), (log, sys.stdout), (log, sys.stderr)):
                os.dup2(file.fileno(), stream.fileno())
        if name == API_SERVER:
            _serve_only_this_version_of_tasks()
            import_module("airflow.api_fastapi.main")
            gc.freeze()
        gc.enable()
        sys.argv = ["airflow", *COMMANDS[name]]
        import_module("airflow.__main__").main()
        status = 0
    except SystemExit as stop:
        print(stop.code or "", file=sys.stderr)
        status = bool(stop.code)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    failed = main(Path(sys.argv[1]), sys.argv[2:])
    # Taking so many modules apart would be slow, and of no use.
    os._exit(EXIT_STATUSES[failed] if failed else 0)
