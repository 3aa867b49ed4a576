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
    )
    last_line = time.monotonic()

    def report(label: str, done: int, total: int) -> None:
        nonlocal last_line
        known = {task.description: task.id for task in bars.tasks}
        task = known[label] if label in known else bars.add_task(label)
        bars.update(task, completed=done, total=total)
        if not console.is_terminal and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            console.print(f"{label}: {done:,} of {total:,}")
            last_line = time.monotonic()

    with bars:
        yield report
