"""Articles to sentences."""

from protestwire.stages.isolation import work_through
from protestwire.store import backlog, sentences
from protestwire.store.backlog import Shard
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import Run
from protestwire.text.sentences import split_sentences


def split(database: Database, run: Run, shard: Shard) -> None:
    work_through(database, shard, "split", _split)


def _split(cursor: Cursor, article_ids: list[str]) -> None:
    texts = sentences.article_texts(cursor, article_ids)
    spans_of_texts = split_sentences(list(texts.values()))
    rows = (
        (article_id, position, start, end, text[start:end])
        for (article_id, text), spans in zip(texts.items(), spans_of_texts, strict=True)
        for position, (start, end) in enumerate(spans)
    )
    sentences.add_sentences(cursor, rows)
    backlog.advance(cursor, article_ids, "classify")
