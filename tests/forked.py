"""The command in a process of its own, forked from one that has done the slow imports."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

SECONDS_TO_END = 600
PRELOADED = [
    "pytest",  # Each child imports the main module again.
    "protestwire.cli",
    "protestwire.cli.summary",
    "protestwire.workflows.pipeline",
    "protestwire.stages.merge",
    "protestwire.models.classifier",
    "protestwire.models.fast.graph",
    "spacy",
]

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(PRELOADED)


@contextmanager
def started(*arguments, feed=None, **variables):
    """Yields a function that waits for its end. It is killed on leaving."""
    arguments = list(map(str, arguments))
    variables = os.environ | {name: str(value) for name, value in variables.items()}
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        streams[0].write_text(feed or "", encoding="utf-8")
        # By its path, since outside pytest `tests` may name some library's stray package.
        call = {"call": (arguments, variables, streams)}
        process = _context.Process(target=runpy.run_path, args=(__file__, call, "child"))

        def ended():
            process.join(SECONDS_TO_END)
            printed = (stream.read_text(encoding="utf-8") for stream in streams[1:])
            return subprocess.CompletedProcess(arguments, process.exitcode, *printed)

        process.start()
        try:
            yield ended
        finally:
            process.kill()
            process.join()


def _command(arguments, variables, streams):
    os.environ.clear()
    os.environ.update(variables)
    multiprocessing.set_start_method(None, force=True)
    for number, stream in enumerate(streams):
        opened = os.open(stream, os.O_RDWR | os.O_CREAT)
        os.dup2(opened, number)
    sys.stdin = os.fdopen(0, encoding="utf-8")
    sys.argv = ["protestwire", *arguments]
    runpy.run_module("protestwire", run_name="__main__", alter_sys=True)


if __name__ == "child":
    _command(*globals()["call"])
