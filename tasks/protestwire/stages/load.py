"""Predictions to `event_sentences`. Readers see all of one model's for an article, or none."""

from protestwire.models.articles import event_score
from protestwire.stages.isolation import work_through
from protestwire.stages.verdicts import publish
from protestwire.store import sentences
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import backlog
from protestwire.store.runs.backlog import Shard
from protestwire.store.runs.runs import Run


def load(database: Database, run: Run, shard: Shard) -> None:
    work_through(database, shard, "load", _load)


def _load(cursor: Cursor, article_ids: list[str]) -> None:
    publish(cursor, sentences.models_to_load(cursor, article_ids))
    judged = sentences.probabilities(cursor, article_ids)
    sentences.set_verdicts(
        cursor, {key: event_score(each) for key, each in judged.items()}, article_ids
    )
    backlog.remove(cursor, article_ids)
