"""How far a run is, and how long it will yet take."""

from dataclasses import dataclass

from protestwire.store.airflow_schema import has_ended
from protestwire.store.database import Cursor, one_row
from protestwire.store.events import event_backlog
from protestwire.store.ingest import reprint_backlog
from protestwire.store.runs.runs import Run, latest_named

# Opening a file and entering it in the ledger takes as long as reading this many bytes.
BYTES_PER_FILE = 50_000


@dataclass(frozen=True)
class Progress:
    """`share` is the part of the step's work that `seconds` have sufficed for."""

    step: str
    done: int
    total: int
    share: float
    seconds: float

    @property
    def seconds_left(self) -> float | None:
        return self.seconds * (1 - self.share) / self.share if self.share > 0 else None

    def __str__(self) -> str:
        if not self.total:
            return self.step
        line = f"{self.step}: {self.done:,} of {self.total:,}"
        if self.seconds_left is None or self.done == self.total:
            return line
        hours, minutes = divmod(max(round(self.seconds_left / 60), 1), 60)
        return f"{line}, about {f'{hours} h ' if hours else ''}{minutes} min left"


def of_run(cursor: Cursor, run: Run) -> Progress:
    cursor.execute(
        """SELECT planned_articles, extract(epoch FROM now() - coalesce(planned_at, started_at)),
                  uncoded_from
           FROM runs WHERE run_id = %s""",
        [run.run_id],
    )
    planned, seconds, uncoded_from = one_row(cursor)
    if planned is None:
        return _of_reading(cursor, run, float(seconds))
    if uncoded_from:
        left = event_backlog.size(cursor, "extract", "", None, run.takes_backfills_events)
        return Progress(f"coding events: {left:,} articles to go", 0, 0, 0, float(seconds))
    cursor.execute(
        """SELECT count(*) FROM backlog
           WHERE backfill_model IS NOT DISTINCT FROM %s AND stage <> 'load' AND error IS NULL""",
        [run.backfill_model],
    )
    done = max(planned - one_row(cursor)[0], 0)
    return Progress("classifying articles", done, planned, done / max(planned, 1), float(seconds))


def _of_reading(cursor: Cursor, run: Run, seconds: float) -> Progress:
    cursor.execute(
        """SELECT count(*) FILTER (WHERE outcome <> 'waiting'), count(*),
                  sum(size + %(extra)s) FILTER (WHERE outcome NOT IN ('waiting', 'unchanged'))
                  / sum(size + %(extra)s) FILTER (WHERE outcome <> 'unchanged')
           FROM run_files WHERE run_id = %(run)s AND member = 0""",
        {"run": run.run_id, "extra": BYTES_PER_FILE},
    )
    done, total, share = one_row(cursor)
    if total and done == total:
        left = reprint_backlog.waiting(cursor)
        return Progress(f"looking for reprints: {left:,} articles to go", 0, 0, 0, seconds)
    return Progress("reading files", done, total, float(share or 0), seconds)


def running_backfill(cursor: Cursor) -> Run | None:
    """The latest backfill under Airflow, unless it has ended."""
    cursor.execute(
        """SELECT name FROM runs WHERE state = 'running' AND run_id =
               (SELECT max(run_id) FROM runs WHERE kind = 'backfill' AND strpos(name, '/') > 0)"""
    )
    row = cursor.fetchone()
    return latest_named(cursor, row[0]) if row and not has_ended(cursor, row[0]) else None
