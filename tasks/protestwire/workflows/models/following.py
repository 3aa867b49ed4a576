"""Bringing the stored articles to the current models, so that no series mixes two."""

from protestwire.models import catalogue, saved
from protestwire.models.saved import CODER, SENTENCES
from protestwire.settings import Settings
from protestwire.stages import registry
from protestwire.store.database import Cursor
from protestwire.store.events import event_backlog
from protestwire.store.models import rereading
from protestwire.store.runs import runs, stopped
from protestwire.store.runs.runs import Run


def queue_stored_articles(cursor: Cursor, settings: Settings, task: str) -> None:
    """After a promotion or a rollback."""
    if task == CODER:
        event_backlog.add_all(cursor)
        return
    rereading.set_awaited(cursor, True)
    # No run would take them now. The first without the override finds them itself.
    if not settings.model_override:
        rereading.queue(cursor, current_version(cursor))


def awaited_version(cursor: Cursor) -> str | None:
    """The sentence model with which the next run reads the stored articles again, if any."""
    return current_version(cursor) if rereading.is_awaited(cursor) else None


def at_start_of(cursor: Cursor, run: Run) -> Run:
    """A backfill keeps to what it was asked for, and to its articles."""
    is_due = run.job.kind != "backfill" and run.model == awaited_version(cursor)
    if is_due and not stopped.is_backfill_at_work(cursor):
        return runs.reclassify_all(cursor, run)
    return run


def at_end_of(cursor: Cursor, settings: Settings, run: Run) -> None:
    """A run that overlaps a promotion leaves articles that the former model has read."""
    decided = rereading.tasks_decided_during(cursor, run)
    for task in decided:
        queue_stored_articles(cursor, settings, task)
    took_all = run.job.reclassifies == "all" and not run.job.period
    if took_all and SENTENCES not in decided and (version := awaited_version(cursor)):
        # Switching all to another model is a decision too.
        rereading.set_awaited(cursor, run.model == version and rereading.queue(cursor, version) > 0)


def current_version(cursor: Cursor, task: str = SENTENCES) -> str:
    promotion = registry.promoted(cursor, task)
    if promotion and promotion.name != catalogue.DEFAULTS[task]:
        return promotion.version
    return saved.read_manifest(catalogue.shipped_for(task)).version
