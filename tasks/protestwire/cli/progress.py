"""Progress on standard error: bars on a terminal, an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

SECONDS_BETWEEN_LINES = 30

Report = Callable[[str, int, int], None]


@contextmanager
def progress() -> Iterator[Report]:
    """Yields a function of a label, the amount done and the total. Each label has its own bar."""
    console = Console(stderr=True)
    bars = Progress(
        *Progress.get_default_columns(),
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
            console.print(f"{label}: {done:,} of {total:,}{estimate}")
            last_line = time.monotonic()

    with bars:
        yield report


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that shows "step: how far". A log gets each new step, and a few updates."""
    console = Console(stderr=True, markup=False, highlight=False)
    step, last_line = "", 0.0

    def show(line: str) -> None:
        nonlocal step, last_line
        spinner.update(line)
        is_due = time.monotonic() - last_line > SECONDS_BETWEEN_LINES
        if not console.is_terminal and (is_due or line.partition(":")[0] != step):
            console.print(line, soft_wrap=True)
            step, last_line = line.partition(":")[0], time.monotonic()

    with console.status("starting") as spinner:
        yield show
