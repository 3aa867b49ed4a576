"""Airflow's configuration and tables."""

import logging
import os
import subprocess
import sys
from importlib.metadata import version
from urllib.parse import quote, urlencode

from protestwire import locks, settings
from protestwire.errors import ProtestwireError
from protestwire.launcher import logins
from protestwire.launcher.names import SLOTS_FOR_BACKFILL, SLOTS_KEPT_FREE
from protestwire.settings import airflow_home
from protestwire.store import airflow_schema
from protestwire.store.database import Database

log = logging.getLogger(__name__)

AIRFLOW = [sys.executable, "-P", "-m", "airflow"]
HOST = "127.0.0.1"

# The user's own AIRFLOW__ variables win over these.
TUNING = {
    "AIRFLOW__CORE__PARALLELISM": str(SLOTS_FOR_BACKFILL + 1 + SLOTS_KEPT_FREE),
    "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.5",
    # Five seconds are too few when the first tasks of several DAGs start together.
    "AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT": "30",
    # So that tasks cut off by a crash are retried within a minute or two.
    "AIRFLOW__SCHEDULER__ORPHANED_TASKS_CHECK_INTERVAL": "15",
    "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "120",
}


def variables(
    database: Database, port: int = 8080, *, follow_schedule: bool = True
) -> dict[str, str]:
    options = f"{database.parameters.get('options', '')} -csearch_path={airflow_schema.NAME}"
    parameters = urlencode({**database.parameters, "options": options.strip()}, quote_via=quote)
    address = f"http://{HOST}:{port}"
    no_proxy = ",".join(
        filter(None, [HOST, os.environ.get("no_proxy") or os.environ.get("NO_PROXY")])
    )
    return {
        **TUNING,
        **os.environ,
        "no_proxy": no_proxy,
        "PROTESTWIRE_HOME": str(settings.home()),
        "PROTESTWIRE_INBOX": str(settings.inbox()),
        "PROTESTWIRE_FOR_ONE_RUN": "" if follow_schedule else "1",
        "AIRFLOW_HOME": str(airflow_home()),
        "AIRFLOW_CONFIG": str(airflow_home() / "airflow.cfg"),
        "AIRFLOW__API__BASE_URL": address,
        "AIRFLOW__API__HOST": HOST,
        "AIRFLOW__API__PORT": str(port),
        # The key that Airflow makes for itself is shorter than its algorithm calls for.
        "AIRFLOW__API_AUTH__JWT_SECRET": logins.signing_key(),
        "AIRFLOW__CORE__DAGS_FOLDER": str(settings.shipped("dags")),
        "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"{address}/execution/",
        "AIRFLOW__CORE__EXECUTOR": "LocalExecutor",
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "False",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(logins.password_file()),
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": ",".join(map(":".join, logins.roles().items())),
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"postgresql+psycopg2://?{parameters}",
        # Nothing here uses the asynchronous engine, which would need a second driver.
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN_ASYNC": "",
        "AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE": str(follow_schedule),
    }


def prepare(database: Database) -> None:
    """Create or upgrade Airflow's tables, once for each version of Airflow."""
    logins.passwords()
    installed = version("apache-airflow-core")
    with locks.exclusive(airflow_home() / "prepare.lock"):
        with database.transaction() as cursor:
            is_current = airflow_schema.ensure(cursor) == installed
        # The same command writes airflow.cfg, with the keys that all components must share.
        if is_current and (airflow_home() / "airflow.cfg").exists():
            return
        log.info("Preparing Airflow's tables")
        output = airflow_home() / "logs" / "migrate.log"
        with output.open("w") as file:
            migration = subprocess.run(
                [*AIRFLOW, "db", "migrate"], env=variables(database), stdout=file, stderr=file
            )
        if migration.returncode:
            raise ProtestwireError(f"Airflow could not prepare its tables. See {output}.")
        with database.transaction() as cursor:
            airflow_schema.mark(cursor, installed)
