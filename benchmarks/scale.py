"""Time for each item and peak memory, on a tenth of an archive and on all of it. Then the time of
the documented queries, once the database has been filled up to a million sentences with copies.
Last, what Airflow adds when it loads the same archive.

Usage: python benchmarks/scale.py FOLDER_OF_JSONL_GZ
"""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from protestwire import settings
from protestwire.settings import Settings
from protestwire.store.database import Cursor, Database, one_row, open_database

SENTENCES = 1_000_000
STEPS = """SELECT sum(records), extract(epoch FROM planned_at - started_at),
                  extract(epoch FROM finished_at - planned_at)
           FROM runs JOIN run_files USING (run_id) GROUP BY run_id"""
# Each copy is another source's, so that counts by source and day grow too.
COPY = """
INSERT INTO articles (article_id, url, title, source, published_on, language, text,
                      is_event_article, event_score, classified_by, file, record, text_hash,
                      version_rank)
SELECT md5(article_id || %(copy)s), url, title, 'copy ' || %(copy)s, published_on, language, text,
       is_event_article, event_score, classified_by, 'copy', record, text_hash, version_rank
FROM articles WHERE file <> 'copy';
INSERT INTO sentences SELECT md5(article_id || %(copy)s), position, start_offset, end_offset, text
FROM sentences WHERE length(article_id) < 32;
INSERT INTO predictions
SELECT md5(article_id || %(copy)s), position, model, is_event, probability, kind
FROM predictions WHERE length(article_id) < 32;
INSERT INTO loaded_predictions SELECT md5(article_id || %(copy)s), position, model
FROM loaded_predictions WHERE length(article_id) < 32"""
QUICK_START = {
    "kinds": "SELECT kind, count(*) FROM event_sentences GROUP BY kind",
    "all event sentences": "SELECT * FROM event_sentences WHERE kind <> 'armed_militancy'",
}


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PROTESTWIRE_DATABASE_URL", None)
        each = []
        for name, news in (("tenth", a_tenth(folder, Path(scratch, "news"))), ("all", folder)):
            os.environ["PROTESTWIRE_HOME"] = str(Path(scratch, name))
            with open_database(Settings.from_environment()) as database:
                each.append(time_run(database, name, news))
        growth = ", ".join(f"{whole / tenth:.2f}" for tenth, whole in zip(*each, strict=True))
        print(f"growth of the time for each item (in all, reading, classifying): {growth}")
        with (
            open_database(Settings.from_environment()) as database,
            database.transaction() as cursor,
        ):
            fill(cursor)
        with (
            open_database(Settings.from_environment()) as database,
            database.transaction() as cursor,
        ):
            time_queries(cursor)
        os.environ["PROTESTWIRE_HOME"] = str(Path(scratch, "backfill"))
        with open_database(Settings.from_environment()) as database:
            under_airflow = time_run(database, "backfill", folder)[0]
        print(f"Airflow's share of the backfill: {1 - each[-1][0] / under_airflow:.0%}")


def a_tenth(folder: Path, target: Path) -> Path:
    target.mkdir()
    for path in folder.glob("*.jsonl.gz"):
        lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
        (target / path.name).write_bytes(gzip.compress(b"".join(lines[::10])))
    return target


def time_run(database: Database, name: str, news: Path) -> list[float]:
    server = psutil.Process(database.connection.info.backend_pid).parent()
    assert server is not None
    started = time.monotonic()
    verb = "backfill" if name == "backfill" else "run"
    command = psutil.Popen([sys.executable, "-m", "protestwire", verb, str(news)])
    peaks = {"protestwire": 0, "PostgreSQL": 0}
    while command.poll() is None:
        family = [command, *command.children(recursive=True)]
        peaks["protestwire"] = max(peaks["protestwire"], *map(peak_megabytes, family))
        peaks["PostgreSQL"] = max(peaks["PostgreSQL"], *map(peak_megabytes, server.children()))
        time.sleep(0.5)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, f"protestwire {verb}")
    seconds = time.monotonic() - started
    with database.transaction() as cursor:
        cursor.execute(STEPS)
        items, *steps = one_row(cursor)
    each = [1000 * float(part) / items for part in (seconds, *steps)]
    print(f"{name}: {items:,} items in {seconds:.0f} s; peak MB of a process: {peaks}")
    print("  ms each: {:.2f} in all, {:.2f} to read and find reprints, {:.2f} after".format(*each))
    return each


def peak_megabytes(process: psutil.Process) -> int:
    with suppress(OSError):
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) // 1024
    return 0


def fill(cursor: Cursor) -> None:
    cursor.execute("SELECT count(*) FROM sentences")
    for copy in range(SENTENCES // one_row(cursor)[0]):
        cursor.execute(COPY, {"copy": str(copy)})
    # As at the end of a run.
    cursor.execute("ANALYZE")


def time_queries(cursor: Cursor) -> None:
    cursor.execute(
        """SELECT (SELECT count(*) FROM articles), (SELECT count(*) FROM sentences),
                  (SELECT count(*) FROM event_sentences)"""
    )
    print("{:,} articles, {:,} sentences, {:,} event sentences".format(*one_row(cursor)))
    examples = sorted((settings.shipped("sql") / "examples").glob("*.sql"))
    for name, query in ({path.name: path.read_text() for path in examples} | QUICK_START).items():
        started = time.monotonic()
        cursor.execute(query)
        print(f"  {name}: {time.monotonic() - started:.2f} s, {cursor.rowcount:,} rows")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
