"""Doing a stage's work on a shard so that one article can't hold up the others."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from protestwire.errors import ProtestwireError, TransientError, first_line
from protestwire.store.database import Cursor, Database, is_outage
from protestwire.store.runs import backlog
from protestwire.store.runs.backlog import MOST_ATTEMPTS, Shard, Stage
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)

# When this many articles fail and none succeeds, the fault is not theirs.
MOST_FAILURES_IN_VAIN = 10
GIVEN_UP = f"the process died {MOST_ATTEMPTS} times. `protestwire retry` tries it again"

Work = Callable[[Cursor, list[str]], None]


def work_through(
    database: Database,
    shard: Shard,
    stage: Stage,
    work: Work,
    prepare: Callable[[Cursor, list[str]], object] = lambda cursor, article_ids: None,
) -> None:
    """`prepare` does what no article is to blame for, such as loading a model."""
    with database.transaction() as cursor:
        article_ids = backlog.claim(cursor, shard, stage)
        if not article_ids:
            return
        prepare(cursor, article_ids)
        suspects = backlog.suspects(cursor, article_ids)
        killers = {one.article_id: GIVEN_UP for one in suspects if one.attempts >= MOST_ATTEMPTS}
        backlog.set_aside(cursor, killers, give_up=True)

    alone = [one.article_id for one in suspects if one.article_id not in killers]
    together = sorted(set(article_ids).difference(alone, killers))
    unblamed = {*together, *alone}.difference(one.article_id for one in suspects if one.has_failed)
    worker = _Worker(database, shard, stage, work, unblamed)
    for batch in filter(None, [together, *([article_id] for article_id in alone)]):
        worker.attempt(batch)
    worker.set_aside_failures()


@dataclass
class _Worker:
    database: Database
    shard: Shard
    stage: Stage
    work: Work
    unblamed: set[str]
    errors: dict[str, str] = field(default_factory=dict)
    has_succeeded: bool = False

    def attempt(self, batch: list[str]) -> None:
        # Counted beforehand, since a crash or the out-of-memory killer leaves no chance to.
        self._count(batch, 1)
        try:
            self._halve_until_done(batch)
        except (Exception, KeyboardInterrupt):
            with suppress(Exception):
                self._count(batch, -1)
            raise
        if failed := [article_id for article_id in batch if article_id in self.errors]:
            self._count(failed, -1)

    def set_aside_failures(self) -> None:
        if self.errors:
            with self.database.transaction() as cursor:
                waiting = backlog.claim(cursor, self.shard, self.stage, list(self.errors))
                backlog.set_aside(cursor, {failed: self.errors[failed] for failed in waiting})

    def _count(self, batch: list[str], step: int) -> None:
        with self.database.transaction() as cursor:
            waiting = backlog.claim(cursor, self.shard, self.stage, batch)
            backlog.count_attempt(cursor, waiting, step)

    def _halve_until_done(self, article_ids: Sequence[str]) -> None:
        try:
            with self.database.transaction() as cursor:
                if waiting := backlog.claim(cursor, self.shard, self.stage, article_ids):
                    self.work(cursor, waiting)
            self.has_succeeded = True
            return
        except Exception as error:
            if isinstance(error, ProtestwireError) or is_outage(self.database.connection, error):
                raise
            if len(article_ids) == 1:
                return self._blame(article_ids[0], error)
        middle = len(article_ids) // 2
        self._halve_until_done(article_ids[:middle])
        self._halve_until_done(article_ids[middle:])

    def _blame(self, article_id: str, error: Exception) -> None:
        cause = self.errors[article_id] = storable(f"{type(error).__name__}: {first_line(error)}")
        enough = max(2, min(len(self.unblamed), MOST_FAILURES_IN_VAIN))
        if len(self.unblamed.intersection(self.errors)) >= enough and not self.has_succeeded:
            raise TransientError(f"{self.stage} fails on every article ({cause}).") from error
        log.warning("%s failed on the article %s: %s", self.stage, article_id, cause)
