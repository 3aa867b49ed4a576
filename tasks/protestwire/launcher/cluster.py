"""The `setup` service of docker-compose.yaml: tables, login and pools. Runs before every start."""

import sys

import click

from protestwire.errors import ProtestwireError
from protestwire.launcher import environment, logins
from protestwire.settings import Settings
from protestwire.store.database import open_database

GPU_POOLS = {
    "gpu": "The nightly run's model.",
    "backfill_gpu": "The model of a backfill, a retraining or an evaluation.",
}


@click.command()
@click.option("--cpu-workers", type=click.IntRange(0), required=True)
@click.option("--cpu-worker-slots", type=click.IntRange(1), required=True)
@click.option("--remote-cpu-slots", type=click.IntRange(0), required=True)
@click.option("--password", envvar="PROTESTWIRE_AIRFLOW_PASSWORD", required=True)
def set_up(cpu_workers: int, cpu_worker_slots: int, remote_cpu_slots: int, password: str) -> None:
    cpu_slots = cpu_workers * cpu_worker_slots + remote_cpu_slots
    if cpu_slots < 2:
        raise ProtestwireError(
            "Two CPU slots are needed, so that a backfill leaves one for the nightly run. "
            "Raise CPU_WORKERS or CPU_WORKER_SLOTS in .env."
        )
    settings = Settings.from_environment()
    with open_database(settings) as database:
        environment.prepare(database)
    logins.passwords(settings, admins=password)
    _make_pools(cpu_slots)


def _make_pools(cpu_slots: int) -> None:
    from airflow.models.pool import Pool

    for name, description in GPU_POOLS.items():
        if Pool.get_pool(name) is None:
            Pool.create_or_update_pool(name, 1, description, include_deferred=False)
    # These follow the workers, or taking a worker away would let a backfill fill the rest.
    for name, slots in {Pool.DEFAULT_POOL_NAME: cpu_slots, "backfill": cpu_slots - 1}.items():
        Pool.create_or_update_pool(name, slots, "Sized from .env.", include_deferred=False)


if __name__ == "__main__":
    try:
        set_up()
    except ProtestwireError as error:
        sys.exit(f"Error: {error}")
