import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

PROTESTWIRE = [sys.executable, "-m", "protestwire"]
STRIKE = "Hundreds of nurses went on strike on Monday over pay."
MARCH = "Thousands of protesters marched through the capital on Sunday."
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


def protestwire(*arguments, expect=0, feed=None, **variables):
    result = subprocess.run(
        [*PROTESTWIRE, *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        input=feed,
        capture_output=True,
        text=True,
        timeout=600,
    )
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
