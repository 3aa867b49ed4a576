"""Seconds that the nightly DAG takes on the ten sample articles, in each of some checkouts.

Usage: python benchmarks/nightly_run.py [--rounds N] CHECKOUT...
All run with this Python's libraries, in new homes. One unmeasured run fills the caches.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil

from protestwire.launcher.rest import Api
from protestwire.settings import Settings, sample_news

COMMAND = [sys.executable, "-P", "-m", "protestwire"]

# For each thing that is timed, the seconds on the clock and of CPU in each round.
Times = dict[str, list[tuple[float, float]]]


def cpu_seconds() -> float:
    """Of all processes below this one, living or ended."""
    total = sum(psutil.Process().cpu_times()[2:4])
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


@contextmanager
def timing(times: Times, name: str) -> Iterator[None]:
    clock, cpu = time.monotonic(), cpu_seconds()
    yield
    times[name].append((time.monotonic() - clock, cpu_seconds() - cpu))


def variables(checkout: Path, home: Path) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PROTESTWIRE_DATABASE_URL", "PYTHONDONTWRITEBYTECODE")
    }
    paths = os.pathsep.join(str(checkout / folder) for folder in ("tasks", "plugins"))
    return kept | {"PYTHONPATH": paths, "PROTESTWIRE_HOME": str(home)}


def call(checkout: Path, home: Path, *arguments: str) -> None:
    command = [*COMMAND, *arguments]
    ended = subprocess.run(command, env=variables(checkout, home), capture_output=True, text=True)
    if ended.returncode:
        sys.exit(ended.stdout + ended.stderr)


def time_demo(checkout: Path, home: Path, times: Times) -> None:
    with timing(times, "demo, in a new home"):
        call(checkout, home, "demo")
    # The sample articles are dropped when others come, so these are all new.
    news = home / "news.jsonl"
    articles = map(json.loads, sample_news().read_text().splitlines())
    changed = (
        {**one, "url": f"{one['url']}/2", "text": f"{one['text']} More follows."}
        for one in articles
    )
    news.write_text("\n".join(map(json.dumps, changed)))
    os.utime(news, (0, 0))
    with timing(times, "demo, in a used home"):
        call(checkout, home, "demo", str(news))


def time_up(checkout: Path, home: Path, times: Times) -> None:
    command = [*COMMAND, "up", "--port", "0", "--no-watch"]
    with subprocess.Popen(
        command,
        env=variables(checkout, home),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            assert process.stdout
            address = re.findall(r"http://\S+", process.stdout.readline())[0]
            api = Api(address, Settings(home=home))
            wait_for_first_runs(api)
            with timing(times, "a run under up"):
                run_id = api.trigger("timed", {"paths": [str(sample_news())]})
                while (state := api.run_state(run_id)) not in ("success", "failed"):
                    time.sleep(0.25)
            assert state == "success", state
        finally:
            process.terminate()


def wait_for_first_runs(api: Api) -> None:
    """The nightly run, a retraining and an evaluation are made up when Airflow starts."""
    while True:
        runs = api.call("GET", "/api/v2/dags/~/dagRuns")["dag_runs"]
        if len(runs) >= 3 and all(run["state"] in ("success", "failed") for run in runs):
            return
        time.sleep(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for checkout in arguments.checkouts:
        times: Times = defaultdict(list)
        with tempfile.TemporaryDirectory() as scratch:
            call(checkout, Path(scratch, "warm"), "run", str(sample_news()))
            for number in range(arguments.rounds):
                time_demo(checkout, Path(scratch, f"demo{number}"), times)
                time_up(checkout, Path(scratch, f"up{number}"), times)
        print(checkout)
        for name, rounds in times.items():
            clock, cpu = map(median, zip(*rounds, strict=True))
            print(f"  {name:<22} {clock:6.1f} s {cpu:6.1f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
