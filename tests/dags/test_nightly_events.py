"""The DAG under a real scheduler, started as users start it."""

import json
import os
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from protestwire import settings
from protestwire.launcher.rest import DAG, Api
from protestwire.store import airflow_schema
from protestwire.store.runs.backlog import CHARACTERS_PER_SHARD
from protestwire.workflows.scheduled import FILES_PER_TASK, SHARDS_PER_TASK
from tests.dags.serving import finished_runs, up
from tests.support import (
    MARCH,
    PROTESTWIRE,
    STRIKE,
    is_alive,
    protestwire,
    query,
    server_of,
    wait_until,
    write_lines,
)

pytestmark = pytest.mark.slow

DESCRIBE_DAGS = """
import json, sys
from datetime import UTC, datetime
from airflow.dag_processing.dagbag import DagBag
from airflow.serialization.serialized_objects import DagSerialization
bag = DagBag(sys.argv[1])
stored = DagSerialization.from_dict(DagSerialization.to_dict(bag.dags["nightly_events"]))
def days_until(*last):
    period = datetime(2024, 3, 1, tzinfo=UTC), datetime(2024, 3, *last, tzinfo=UTC)
    return [run.logical_date.day for run in stored.iter_dagrun_infos_between(*period)]
slow = {"keras", "sklearn", "spacy", "tensorflow", "trafilatura", "protestwire.coding.extraction"}
print(json.dumps({
    "errors": bag.import_errors,
    "backfilled": [days_until(1), days_until(3), days_until(3, 1), days_until(3, 23, 59)],
    "heavy": sorted(slow & set(sys.modules)),
    "tasks": {
        dag_id: {
            task.task_id: [task.queue, task.pool, bool(task.retries and task.execution_timeout)]
            for task in dag.tasks
        }
        for dag_id, dag in bag.dags.items()
    },
}))
"""


def test_the_dags_parse_lightly_and_route_the_model_to_the_gpu(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, "-c", DESCRIBE_DAGS, settings.shipped("dags")],
        env=os.environ | {"AIRFLOW_HOME": str(tmp_path), "AIRFLOW__CORE__LOAD_EXAMPLES": "False"},
        text=True,
    )
    others = ("discover", "ingest", "plan", "split", "load", "plan_coding", "events", "finish")
    on_the_cpu, beside_the_night = ["default", "default_pool", True], ["gpu", "backfill_gpu", True]

    def tasks(pool, gpu_pool):
        return {name: ["default", pool, True] for name in others} | {
            name: ["gpu", gpu_pool, True] for name in ("classify", "code")
        }

    assert json.loads(printed.splitlines()[-1]) == {
        "errors": {},
        "backfilled": [[1], [1, 2, 3], [1, 2], [1, 2, 3]],
        "heavy": [],
        "tasks": {
            "nightly_events": tasks("default_pool", "gpu"),
            "backfill_archive": tasks("backfill", "backfill_gpu"),
            "retrain_model": {
                "check_labels": on_the_cpu,
                "train": beside_the_night,
                "check_coded_texts": on_the_cpu,
                "train_coder": beside_the_night,
            },
            "collect_news": {"collect": on_the_cpu},
            "evaluate_models": {"record_drift": on_the_cpu, "compare": beside_the_night},
        },
    }


def test_scheduled_watched_and_manual_runs_load_the_news_once(home):
    write_lines(home / "inbox/monday.jsonl", {"text": STRIKE})
    with up() as (process, api, banner):
        assert json.loads((home / "airflow/passwords.json").read_text())["admin"] not in banner
        assert httpx.get(api.address + DAG, trust_env=False).status_code == 401
        assert finished_runs(api, 2)[0] == ("scheduled", "success")

        write_lines(home / "inbox/tuesday.jsonl", {"text": MARCH})
        assert finished_runs(api, 3)[1:] == [("manual", "success")] * 2

        printed = protestwire("demo", home / "inbox").stdout
        assert "0 read, 2 unchanged" in printed and str(home / "report.html") in printed
        assert MARCH in (home / "report.html").read_text()
        assert "already up" in protestwire("up", expect=1).stderr
        found = protestwire("sql", "--csv", "SELECT text FROM event_sentences ORDER BY 1").stdout
        assert found.splitlines() == ["text", STRIKE, MARCH]
        assert protestwire("sql", "--csv", "SELECT count(*) FROM events").stdout == "count\n2\n"
        assert api.call("GET", "/api/v2/assets/events")["total_entries"] == 2 + 4

        hourly = Api(api.address, settings.Settings.from_environment(), "collect_news")
        assert finished_runs(hourly, 1)[0] == ("scheduled", "success")

        family = psutil.Process(process.pid).children(recursive=True)
        links = (link for member in family if is_alive(member) for link in member.net_connections())
        assert {link.laddr.ip for link in links if link.status == "LISTEN"} == {"127.0.0.1"}
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    assert not any(map(is_alive, family))
    assert server_of(home) is None


def test_a_killed_airflow_leaves_no_process_and_a_bad_file_fails_the_next_run(database, tmp_path):
    folder = tmp_path / "news"
    # Enough files, and enough (cheap) characters, for two mapped tasks of every kind.
    files = FILES_PER_TASK + 1
    gap = " " * (CHARACTERS_PER_SHARD * (SHARDS_PER_TASK + 2) // files)
    for number in range(files):
        write_lines(
            folder / f"{number}.jsonl", {"id": number, "inhalt": f"{STRIKE}{gap}Rain fell."}
        )
    write_lines(folder / "bad.csv", "url,title", "x,y")
    arguments = ["demo", str(folder), "--text-column", "inhalt"]
    with subprocess.Popen([*PROTESTWIRE, *arguments], stderr=subprocess.PIPE, text=True) as process:
        assert any("classify: started" in line for line in process.stderr)
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    wait_until(lambda: not any(map(is_alive, family)))

    # As if `up` had been stopped in an evaluation: `demo` leaves that for the next `up`.
    protestwire("airflow", "dags", "trigger", "evaluate_models")

    result = protestwire(*arguments, expect=1)
    others = f"SELECT state FROM {airflow_schema.NAME}.task_instance WHERE dag_id ~ 'model'"
    assert query(database, others) == [("up_for_reschedule",)] * 2
    assert ": failed" in result.stdout
    assert "bad.csv: it has no text column" in result.stderr
    assert query(database, "SELECT text FROM event_sentences") == [(STRIKE,)] * files
    mapped = f"SELECT DISTINCT task_id FROM {airflow_schema.NAME}.task_instance WHERE map_index = 1"
    assert sorted(query(database, mapped)) == [("classify",), ("ingest",), ("load",), ("split",)]
