"""Airflow's configuration and tables."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from urllib.parse import quote, urlencode

from protestwire import locks
from protestwire.errors import ProtestwireError
from protestwire.launcher import logins
from protestwire.launcher.names import SLOTS_FOR_BACKFILL, SLOTS_KEPT_FREE
from protestwire.readers.files import url_secrets
from protestwire.settings import keras_variables, shipped
from protestwire.store import airflow_schema
from protestwire.store.database import Database

log = logging.getLogger(__name__)

AIRFLOW = [sys.executable, "-P", "-m", "airflow"]
HOST = "127.0.0.1"

# The user's own AIRFLOW__ variables win over these.
TUNING = {
    "AIRFLOW__CORE__PARALLELISM": str(SLOTS_FOR_BACKFILL + 1 + SLOTS_KEPT_FREE),
    # Each task waits for the scheduler to wake.
    "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.25",
    # `preparing` has seen to it.
    "AIRFLOW__DATABASE__CHECK_MIGRATIONS": "False",
    # Tasks inherit the scheduler's imports. Python 3.14 would start them anew.
    "AIRFLOW__CORE__MP_START_METHOD": "fork",
    # Five seconds are too few when the first tasks of several DAGs start together.
    "AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT": "30",
    # So that tasks cut off by a crash are retried within a minute or two.
    "AIRFLOW__SCHEDULER__ORPHANED_TASKS_CHECK_INTERVAL": "15",
    "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "120",
}


def variables(
    database: Database, port: int = 8080, *, follow_schedule: bool = True
) -> dict[str, str]:
    secret_urls = "\n".join(url_secrets.held())
    settings = replace(
        database.settings, is_for_one_run=not follow_schedule, secret_urls=secret_urls
    )
    parameters = urlencode(airflow_schema.parameters(database), quote_via=quote)
    folder = settings.airflow_home()
    users = ",".join(map(":".join, logins.roles(settings).items()))
    address = f"http://{HOST}:{port}"
    no_proxy = ",".join(
        filter(None, [HOST, os.environ.get("no_proxy") or os.environ.get("NO_PROXY")])
    )
    return {
        **TUNING,
        # airflow.cfg spells these out, so a copied home would use the original's.
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(folder / "plugins"),
        "AIRFLOW__LOGGING__BASE_LOG_FOLDER": str(folder / "logs"),
        "AIRFLOW__LOGGING__DAG_PROCESSOR_CHILD_PROCESS_LOG_DIRECTORY": str(
            folder / "logs" / "dag_processor"
        ),
        **os.environ,
        "no_proxy": no_proxy,
        **settings.as_variables(),
        **keras_variables(settings.device),
        "AIRFLOW_HOME": str(folder),
        "AIRFLOW_CONFIG": str(folder / "airflow.cfg"),
        "AIRFLOW__API__BASE_URL": address,
        "AIRFLOW__API__HOST": HOST,
        "AIRFLOW__API__PORT": str(port),
        # The key that Airflow makes for itself is shorter than its algorithm calls for.
        "AIRFLOW__API_AUTH__JWT_SECRET": logins.signing_key(settings),
        "AIRFLOW__CORE__AUTH_MANAGER": logins.AUTH_MANAGER,
        "AIRFLOW__CORE__DAGS_FOLDER": str(shipped("dags")),
        "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"{address}/execution/",
        "AIRFLOW__CORE__EXECUTOR": "LocalExecutor",
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "False",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(logins.password_file(settings)),
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": users,
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"postgresql+psycopg2://?{parameters}",
        # Nothing here uses the asynchronous engine, which would need a second driver.
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_ASYNC": "",
        "AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE": str(follow_schedule),
    }


def prepare(database: Database) -> None:
    """Create or upgrade Airflow's tables, once for each version of Airflow."""
    with preparing(database) as must_migrate:
        if must_migrate:
            output = database.settings.airflow_home() / "logs" / "migrate.log"
            with output.open("w") as file:
                migration = subprocess.run(
                    [*AIRFLOW, "db", "migrate"], env=variables(database), stdout=file, stderr=file
                )
            if migration.returncode:
                raise ProtestwireError(f"Airflow could not prepare its tables. See {output}.")


@contextmanager
def preparing(database: Database) -> Iterator[bool]:
    """Yields whether `airflow db migrate` must run within. Others wait meanwhile."""
    airflow_schema.require_reachable(database)
    logins.passwords(database.settings)
    folder = database.settings.airflow_home()
    installed = version("apache-airflow-core")
    with locks.exclusive(folder / "prepare.lock"):
        with database.transaction() as cursor:
            is_current = airflow_schema.ensure(cursor) == installed
        # The same command writes airflow.cfg, with the keys that all components must share.
        if is_current and (folder / "airflow.cfg").exists():
            yield False
            return
        log.info("Preparing Airflow's tables")
        yield True
        with database.transaction() as cursor:
            airflow_schema.mark(cursor, installed)
