"""The services of docker-compose.yaml as real local processes, with a worker killed."""

import re
from contextlib import closing

import httpx
import pytest

from protestwire.store.airflow_schema import NAME as AIRFLOW
from tests.cluster.processes import Cluster
from tests.support import GERMAN, MARCH, STRIKE, WEATHER, query, write_lines

pytestmark = pytest.mark.slow

CPU_WORKER, GPU_WORKER = "cpu-worker", "gpu-worker-on-cpu"
TABLES = ("articles", "sentences", "predictions", "event_sentences")
POOLS = f"SELECT pool, slots FROM {AIRFLOW}.slot_pool"

# Holds `classify` after it has written its rows, and before it commits them.
HOLD_PREDICTIONS = """
CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';
CREATE TRIGGER hold AFTER INSERT ON predictions FOR EACH ROW EXECUTE FUNCTION hold();
SELECT pg_advisory_lock(7)
"""
HELD = "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
# Spares the wait for the heartbeat timeout.
SKIP_A_MINUTE = f"""
UPDATE {AIRFLOW}.task_instance SET last_heartbeat_at = last_heartbeat_at - interval '1 minute'
WHERE state = 'running'
"""
FINISHED = f"SELECT run_id, state FROM {AIRFLOW}.dag_run WHERE state IN ('success', 'failed')"
FINISHED_RUNS = f"{FINISHED} AND dag_id = 'nightly_events'"
FINISHED_MODEL_RUNS = f"{FINISHED} AND dag_id IN ('retrain_model', 'evaluate_models')"


@pytest.fixture
def cluster(project, database):
    services = project.services(COMPOSE_PROFILES="no-gpu")
    with closing(Cluster(services, project.folder, database)) as cluster:
        yield cluster


def contents(database):
    return {table: query(database, f"SELECT * FROM {table} ORDER BY 1, 2") for table in TABLES}


def set_up(cluster, *options):
    result = cluster.run("setup", [*cluster.services["setup"]["command"], *options])
    assert result.returncode == 0, result.stdout + result.stderr


def tasks_run_by(cluster, worker):
    return set(re.findall(r"Executing workload.*?task_id='(\w+)'", cluster.output(worker)))


def log_in_the_ui(cluster, run_id, task_id, attempt):
    variables = cluster.environment("cli")
    with httpx.Client(
        base_url=variables["PROTESTWIRE_AIRFLOW_URL"], timeout=120, trust_env=False
    ) as client:
        path = (
            f"/api/v2/dags/nightly_events/dagRuns/{run_id}/taskInstances/{task_id}/logs/{attempt}"
        )
        assert client.get(path).status_code == 401
        login = {"username": "admin", "password": variables["PROTESTWIRE_AIRFLOW_PASSWORD"]}
        token = client.post("/auth/token", json=login).json()["access_token"]
        client.headers["Authorization"] = f"Bearer {token}"
        assert "nurses went on strike" in client.get("/protestwire/?text=nurses").text
        return client.get(path, params={"map_index": 0}).text


def test_setup_refuses_too_few_slots_to_spare_one(cluster):
    command = [*cluster.services["setup"]["command"], "--cpu-workers=1", "--cpu-worker-slots=1"]
    result = cluster.run("setup", command)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Two CPU slots are needed")


def test_a_worker_killed_in_mid_shard_costs_no_row(cluster, database, run):
    texts = (f"{STRIKE} {WEATHER}", f"Rain fell in Marenth. {MARCH}", WEATHER)
    articles = ({"id": n, "date": "2024-03-09", "text": text} for n, text in enumerate(texts))
    run(write_lines(cluster.folder / "cluster/inbox/news.jsonl", *articles))
    clean = contents(database)
    assert all(clean.values())
    query(database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    # The clean run's lock on its number, which the next run takes again.
    query(database, "SELECT pg_advisory_unlock_all()")

    set_up(cluster)
    pools = {"default_pool": 4, "backfill": 3, "gpu": 1, "backfill_gpu": 1}
    assert dict(query(database, POOLS)) == pools
    query(database, HOLD_PREDICTIONS)
    for name in ("redis", "api-server"):
        cluster.start(name)
    cluster.wait_until(lambda: cluster.is_healthy("redis") and cluster.is_healthy("api-server"))
    assert "NOAUTH" in cluster.run("cli", ["redis-cli", "-p", "6379", "ping"]).stdout
    # The schedule starts a run at once, for the night just past.
    for name in ("dag-processor", "scheduler", CPU_WORKER, GPU_WORKER):
        cluster.start(name)

    cluster.wait_until(lambda: query(database, HELD) or query(database, FINISHED_RUNS))
    assert query(database, HELD)
    # These need no slot of the nightly run's.
    cluster.wait_until(lambda: len(query(database, FINISHED_MODEL_RUNS)) == 2)
    assert {state for _, state in query(database, FINISHED_MODEL_RUNS)} == {"success"}
    assert cluster.listening_addresses() == {"127.0.0.1"}
    cluster.kill(GPU_WORKER)
    query(database, "SELECT pg_advisory_unlock(7)")
    query(database, SKIP_A_MINUTE)
    assert query(database, "SELECT * FROM predictions") == []
    cluster.start(GPU_WORKER)

    # While the retry is due.
    for name in ("dag-processor", "scheduler", CPU_WORKER, GPU_WORKER):
        cluster.wait_until(lambda name=name: cluster.is_healthy(name))
    set_up(cluster, "--cpu-workers=1")
    assert dict(query(database, POOLS)) == pools | {"default_pool": 2, "backfill": 1}

    run_id, state = cluster.wait_until(lambda: query(database, FINISHED_RUNS))[0]
    assert state == "success"
    assert contents(database) == clean
    tries = dict(query(database, f"SELECT task_id, try_number FROM {AIRFLOW}.task_instance"))
    assert tries["classify"] >= 2
    on_gpu, skipped = {"classify", "code", "compare"}, {"train", "train_coder"}
    assert tasks_run_by(cluster, GPU_WORKER) == on_gpu
    assert tasks_run_by(cluster, CPU_WORKER) == set(tries) - on_gpu - skipped
    assert "Classifying with" in log_in_the_ui(cluster, run_id, "classify", tries["classify"])
    assert "3 articles" in cluster.run("cli", ["protestwire", "status"]).stdout

    archive = write_lines(cluster.folder / "cluster/archive/old.jsonl", {"text": GERMAN})
    backfill = cluster.run("cli", ["protestwire", "backfill", str(archive)])
    assert backfill.returncode == 0, backfill.stdout + backfill.stderr
    assert "Using the Airflow at" in backfill.stderr
    assert query(database, "SELECT count(*) FROM articles WHERE language = 'de'") == [(1,)]
