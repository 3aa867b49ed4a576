"""Between reading and classifying: reprints, and shards of the articles that a run answers for."""

from collections.abc import Callable

from protestwire.models.saved import read_manifest
from protestwire.stages.files.ingest import keep_sample_apart
from protestwire.stages.outlets import learn_outlets
from protestwire.stages.registry import locate_version
from protestwire.stages.reprints import mark_reprints
from protestwire.store.database import Database
from protestwire.store.ingest import articles, revisions
from protestwire.store.runs import backlog, queues, stopped
from protestwire.store.runs.backlog import Shard
from protestwire.store.runs.runs import Run
from protestwire.text.language import identify_language

ARTICLES_AT_ONCE = 500


def plan(
    database: Database, run: Run, report: Callable[[int, int], None] = lambda done, total: None
) -> list[Shard]:
    _queue(database, run)
    find_reprints(database, run, report)
    return _shards(database, run)


def plan_before_reprints(database: Database, run: Run) -> list[Shard]:
    """The caller must `find_reprints` before the coder reads any article."""
    _queue(database, run)
    return _shards(database, run)


def find_reprints(database: Database, run: Run, report: Callable[[int, int], None]) -> None:
    mark_reprints(database, report, with_backfills=run.job.kind == "backfill")


def _queue(database: Database, run: Run) -> None:
    with database.transaction() as cursor:
        keep_sample_apart(cursor)
    if run.job.reclassifies:
        _identify_missing_languages(database)
        languages = read_manifest(locate_version(database, run.model_name, run.model)).languages
    with database.transaction() as cursor:
        queues.take_over(cursor, run)
        if run.job.kind == "inbox" and not stopped.is_backfill_at_work(cursor):
            queues.take_up_stopped(cursor, run)
    with database.transaction() as cursor:
        if run.job.reclassifies:
            queues.add_to_reclassify(cursor, run, languages, screen=database.settings.uses_screen)
        if run.job.kind == "retry":
            queues.bring_back_set_aside(cursor, run)
            revisions.drop_mended(cursor)
    learn_outlets(database)


def _shards(database: Database, run: Run) -> list[Shard]:
    with database.transaction() as cursor:
        return backlog.plan(cursor, run)


def _identify_missing_languages(database: Database) -> None:
    """Release 0.1 stored only what a record declared."""
    after = ""
    while True:
        with database.transaction() as cursor:
            texts = articles.without_language(cursor, after, ARTICLES_AT_ONCE)
            found = {key: identify_language(text, None) for key, text in texts.items()}
            articles.set_languages(cursor, found)
        if not texts:
            return
        after = max(texts)
