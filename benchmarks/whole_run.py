"""`protestwire run` from a file to events, beside an earlier commit's, and by stage.

Usage: python benchmarks/whole_run.py FILE [COMMIT], where each line of FILE has a `text`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from babel.dates import get_day_names, get_month_names

from protestwire.readers.base import ReadOptions
from protestwire.settings import Settings
from protestwire.store.database import scratch_database
from protestwire.workflows.pipeline import run_pipeline

COPIES = 10
ROOT = Path(__file__).parents[1]
_NAME_OR_NUMBER = re.compile(r"\b([A-Z][a-z]{2,}|\d+)\b")


def main(file: str, commit: str | None = None) -> None:
    texts = [json.loads(line)["text"] for line in Path(file).read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        news = Path(folder, "news.jsonl")
        rows = ({"id": number, "text": text} for number, text in enumerate(copies(texts)))
        news.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        ours = time_run("now", ROOT, news)
        print(f"  {ours / (COPIES * len(texts)) * 1e6 / 3600:.1f} hours for a million articles")
        if commit:
            archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            subprocess.run(["tar", "--extract", "--directory", folder], input=archive, check=True)
            print(f"  now is {time_run(commit, Path(folder), news) / ours:.2f} times as fast")
        time_stages(news)


def copies(texts: list[str]) -> Iterator[str]:
    """Each with other names and numbers, so that it is no reprint, yet as much work."""
    whole = " ".join(texts)
    kept = {word.title() for word in re.findall(r"\b[a-z]+\b", whole)}
    kept |= {*get_day_names(locale="en").values(), *get_month_names(locale="en").values()}
    counts = Counter(word for word in _NAME_OR_NUMBER.findall(whole) if word not in kept)
    # Each becomes one that is about as common.
    ranked = sorted(counts, key=lambda word: (word.isdigit(), counts[word]))
    for step in range(COPIES):
        swaps: dict[str, str] = {word: ranked[at - step] for at, word in enumerate(ranked)}
        for text in texts:
            yield "".join(swaps.get(part, part) for part in map(str, _NAME_OR_NUMBER.split(text)))


def time_run(name: str, checkout: Path, news: Path) -> float:
    variables = {key: value for key, value in os.environ.items() if "PROTESTWIRE_" not in key}
    variables |= {
        "PROTESTWIRE_DEVICE": os.environ.get("PROTESTWIRE_DEVICE", "cpu"),
        "PROTESTWIRE_HOME": str(news.with_name(f"home-{name}")),
        "PYTHONPATH": str(checkout / "tasks"),
    }
    command = [sys.executable, "-m", "protestwire"]
    # Making the database and the gazetteer's index is installation.
    demo = str(checkout / "examples/fictional-news.jsonl")
    subprocess.run([*command, "run", demo], env=variables, capture_output=True, check=True)
    started, peak = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as log:
        run = psutil.Popen([*command, "run", str(news)], env=variables, stdout=log, stderr=log)
        while run.poll() is None:
            with suppress(psutil.Error):
                own = (one for one in [run, *run.children(True)] if "postgres" not in one.name())
                peak = max(peak, sum(one.memory_full_info().pss for one in own))
            time.sleep(0.5)
        seconds = time.monotonic() - started
        log.seek(0)
        said = log.read()
    if run.returncode:
        sys.exit(said)
    print(f"{name}: {seconds:.1f} s, at most {peak / 2**20:.0f} MB without PostgreSQL's")
    print(*re.findall(r"(?m)^(?:Stored|Reprints|Found|Events):.*", said), sep="\n")
    return seconds


def time_stages(news: Path) -> None:
    """Each stretch between two reports of progress goes to the stage that makes the second."""
    spent: Counter[str] = Counter()
    last = 0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        now = time.monotonic_ns()
        spent[stage] += now - last
        last = now

    with scratch_database(Settings.from_environment()) as database:
        last = time.monotonic_ns()
        run_pipeline(database, [news], ReadOptions(), "default", report)
    print("By stage:", ", ".join(f"{stage} {took / 1e9:.1f} s" for stage, took in spent.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
