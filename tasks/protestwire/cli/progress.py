"""Progress on standard error: bars on a terminal, an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from protestwire.schema.progress import OnProgress
from protestwire.text.display import printable

SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress() -> Iterator[OnProgress]:
    """Yields a function of a label, the amount done and the total. Each label has its own bar."""
    console = _console()
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        MofNCompleteColumn(),
        console=console,
        redirect_stdout=False,
        speed_estimate_period=600,
    )
    last_line = time.monotonic()

    def report(label: str, done: int, total: int) -> None:
        nonlocal last_line
        known = {task.description: task.id for task in bars.tasks}
        task = known[label] if label in known else bars.add_task(label)
        bars.update(task, completed=done, total=total)
        if not console.is_terminal and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            left = next(bar.time_remaining for bar in bars.tasks if bar.id == task)
            estimate = f", about {max(round(left / 60), 1)} min left" if left else ""
            console.print(f"{label}: {done:,} of {total:,}{estimate}", soft_wrap=True)
            last_line = time.monotonic()

    with bars:
        yield report


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that shows "step: how far". A log gets each new step, and a few updates."""
    console = _console()
    step, last_line = "", 0.0

    def show(line: str) -> None:
        nonlocal step, last_line
        line = printable(line)
        spinner.update(Text(line))
        is_due = time.monotonic() - last_line > SECONDS_BETWEEN_LINES
        if not console.is_terminal and (is_due or line.partition(":")[0] != step):
            console.print(line, soft_wrap=True)
            step, last_line = line.partition(":")[0], time.monotonic()

    with console.status("starting") as spinner:
        yield show


def _console() -> Console:
    """While it draws, log lines pass through it too, and they hold users' text."""
    return Console(stderr=True, markup=False, emoji=False, highlight=False)
