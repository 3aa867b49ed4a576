"""What came of the last retraining of each model, and of the last evaluation."""

from typing import Literal

from protestwire.store.database import Cursor, NamedRow, records
from protestwire.text.cleaning import storable

# A retraining's job is named by its task.
EVALUATION = "evaluation"

JobOutcome = Literal["running", "done", "skipped", "failed"]


def note(cursor: Cursor, job: str, outcome: JobOutcome, reason: str) -> None:
    cursor.execute(
        """INSERT INTO model_jobs (job, outcome, reason) VALUES (%s, %s, %s)
           ON CONFLICT (job) DO UPDATE SET (outcome, reason, backend_pid, noted_at)
               = (excluded.outcome, excluded.reason, excluded.backend_pid, excluded.noted_at)""",
        [job, outcome, storable(reason)],
    )


def latest(cursor: Cursor) -> dict[str, NamedRow]:
    """One that was killed has the outcome `interrupted`."""
    cursor.execute(
        """SELECT job, reason, noted_at,
                  CASE WHEN outcome = 'running'
                            AND backend_pid NOT IN (SELECT pid FROM pg_stat_activity)
                       THEN 'interrupted' ELSE outcome END AS outcome
           FROM model_jobs"""
    )
    return {row["job"]: row for row in records(cursor)}
