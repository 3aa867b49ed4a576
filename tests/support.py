import io
import json
import sys
import tarfile
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import psutil

from protestwire.readers.base import ReadOptions
from protestwire.stages.files.ingest import ingest_file
from protestwire.store.runs import runs
from protestwire.store.runs.runs import Job
from protestwire.workflows.pipeline import begin
from tests.forked import started

PROTESTWIRE = [sys.executable, "-m", "protestwire"]
STRIKE = "Hundreds of nurses went on strike on Monday over pay."
MARCH = "Thousands of protesters marched through the capital on Sunday."
GERMAN = "Die Beschäftigten haben am Montag für höhere Löhne vor dem Rathaus demonstriert."
WEATHER = "The weather will stay dry and mild all week."


def write_lines(path, *records):
    """JSON Lines. A string is written as it is."""
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def query(database, statement):
    with database.transaction() as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


def with_settings(database, **changes):
    return replace(database, settings=replace(database.settings, **changes))


def protestwire(*arguments, expect=0, feed=None, **variables):
    """A test of the interpreter's own start or exit uses `PROTESTWIRE` and `subprocess`."""
    with started(*arguments, feed=feed, **variables) as ended:
        result = ended()
    assert result.returncode == expect, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return value


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def server_of(home):
    """The embedded server's main process, if it is running."""
    try:
        pid = Path(home, "postgresql/data/postmaster.pid").read_text().split()[0]
        process = psutil.Process(int(pid))
    except (FileNotFoundError, IndexError, psutil.NoSuchProcess):
        return None
    return process if is_alive(process) else None


def ingest(database, *paths, job=Job(), **options):
    """The first stage alone. Returns the run's summary."""
    run = begin(database, "test", paths, ReadOptions(**options), "default", job)
    with database.transaction() as cursor:
        files = runs.waiting_files(cursor, run)
    for file in files:
        ingest_file(database, run, file)
    with database.transaction() as cursor:
        return runs.summary(cursor, run)


def story(number, text="Text.", **more):
    return {"url": f"https://a.example/{number}", "text": text, **more}


def texts(database):
    return [text for (text,) in query(database, "SELECT text FROM articles ORDER BY url, text")]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            content = content if isinstance(content, bytes) else content.encode()
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()
