"""Articles to sentences."""

from protestwire.store import backlog, sentences
from protestwire.store.backlog import Shard
from protestwire.store.database import Database
from protestwire.store.runs import Run
from protestwire.text.sentences import split_sentences


def split(database: Database, run: Run, shard: Shard) -> None:
    with database.transaction() as cursor:
        article_ids = backlog.claim(cursor, shard, "split")
        texts = sentences.article_texts(cursor, article_ids)
        spans_of_texts = split_sentences(list(texts.values()))
        rows = (
            (article_id, position, start, end, text[start:end])
            for (article_id, text), spans in zip(texts.items(), spans_of_texts, strict=True)
            for position, (start, end) in enumerate(spans)
        )
        sentences.add_sentences(cursor, rows)
        backlog.advance(cursor, article_ids, "classify")
