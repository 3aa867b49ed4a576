"""Leaving word of each retraining and evaluation, which mostly run with nobody watching."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from protestwire.errors import cause_of
from protestwire.store.database import Database
from protestwire.store.models import jobs


def note(database: Database, job: str, outcome: jobs.JobOutcome, reason: str) -> None:
    with database.transaction() as cursor:
        jobs.note(cursor, job, outcome, reason)


@contextmanager
def noting_failure(database: Database, job: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # The database itself may be the cause.
        with suppress(Exception):
            note(database, job, "failed", cause_of(error))
        raise
