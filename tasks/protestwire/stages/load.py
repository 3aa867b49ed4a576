"""Predictions to `event_sentences`. Readers see all of an article's event sentences, or none."""

from protestwire.store import backlog, sentences
from protestwire.store.backlog import Shard
from protestwire.store.database import Database
from protestwire.store.runs import Run


def load(database: Database, run: Run, shard: Shard) -> None:
    with database.transaction() as cursor:
        article_ids = backlog.claim(cursor, shard, "load")
        sentences.publish(cursor, article_ids, sentences.event_predictions(cursor, article_ids))
        backlog.remove(cursor, article_ids)
