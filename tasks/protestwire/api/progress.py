"""Progress bars in a notebook or on a terminal. Anywhere else, nothing is written."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

from protestwire.schema.progress import OnProgress

SECONDS_BETWEEN_DRAWINGS = 0.25


@contextmanager
def progress_bars(is_wanted: bool) -> Iterator[OnProgress]:
    console = Console(stderr=True)
    if not is_wanted or not (console.is_jupyter or console.is_interactive):
        yield lambda step, done, total: None
        return
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bars = Progress(*columns, console=console, redirect_stdout=False, redirect_stderr=False)
    steps: dict[str, TaskID] = {}

    def report(step: str, done: int, total: int) -> None:
        if step not in steps:
            steps[step] = bars.add_task(step)
        bars.update(steps[step], completed=done, total=total)
        draw()

    with (_in_a_cell if console.is_jupyter else _on_a_terminal)(bars) as draw:
        yield report


@contextmanager
def _on_a_terminal(bars: Progress) -> Iterator[Callable[[], None]]:
    with bars:
        yield lambda: None


@contextmanager
def _in_a_cell(bars: Progress) -> Iterator[Callable[[], None]]:
    """rich's own live display needs ipywidgets, which many notebooks lack."""
    output = import_module("IPython.display").display(
        bars.make_tasks_table(bars.tasks), display_id=True
    )
    drawn_at = 0.0

    def draw() -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at > SECONDS_BETWEEN_DRAWINGS:
            output.update(bars.make_tasks_table(bars.tasks))
            drawn_at = time.monotonic()

    try:
        yield draw
    finally:
        output.update(bars.make_tasks_table(bars.tasks))
