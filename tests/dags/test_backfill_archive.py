"""Both kinds of backfill under a real scheduler."""

import subprocess

import pytest

from protestwire.store import airflow_schema
from protestwire.store.runs.backlog import CHARACTERS_PER_SHARD
from protestwire.workflows.scheduled import SHARDS_PER_TASK
from tests.dags.serving import finished_runs, up
from tests.faults.traps import trap
from tests.support import MARCH, PROTESTWIRE, STRIKE, protestwire, query, story, write_lines

pytestmark = pytest.mark.slow

ARTICLES = SHARDS_PER_TASK + 2


def test_a_backfill_shares_one_file_among_tasks_and_lets_the_nightly_dag_pass(
    database, home, tmp_path
):
    # Enough (cheap) characters for two mapped tasks of each stage.
    text = f"{STRIKE}{' ' * CHARACTERS_PER_SHARD}Rain fell."
    records = (story(day, text, date=f"1999-01-{day:02}") for day in range(1, ARTICLES + 2))
    archive = write_lines(tmp_path / "archive.jsonl", *records)
    command = [*PROTESTWIRE, "backfill", archive, "--from", "1999-01-02"]
    events = "SELECT text, count(*) FROM event_sentences GROUP BY 1 ORDER BY 1"

    with up("--no-watch") as (_, api, _):
        finished_runs(api, 1)
        for day in ("2024-03-01", "2024-03-02"):
            write_lines(home / f"inbox/{day}/news.jsonl", story(day, MARCH, date=day))

        # Only the archive's articles have a second sentence.
        with trap(database, "predictions", "NEW.position = 1") as sprung:
            backfill = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
            sprung()
            assert (
                f"Backfill: classifying articles: 0 of {ARTICLES}" in protestwire("status").stdout
            )
            days = ["--from-date", "2024-03-01", "--to-date", "2024-03-01"]
            protestwire("airflow", "backfill", "create", "--dag-id", "nightly_events", *days)
            assert finished_runs(api, 2)[1:] == [("backfill", "success")]
            assert query(database, events) == [(MARCH, 1)]
        printed = backfill.communicate(timeout=600)[0]

    assert backfill.returncode == 0, printed
    assert f"{ARTICLES} new" in printed
    assert "1 outside the days" in printed
    assert f"classifying articles: 0 of {ARTICLES}" in printed
    assert query(database, events) == [(STRIKE, ARTICLES), (MARCH, 1)]
    mapped = f"SELECT task_id FROM {airflow_schema.NAME}.task_instance WHERE map_index = 1"
    assert sorted(query(database, mapped)) == [("classify",), ("ingest",), ("load",), ("split",)]
