"""Articles to sentences."""

from collections.abc import Callable, Sequence

from protestwire import lang
from protestwire.stages.isolation import work_through
from protestwire.store import sentences
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import backlog
from protestwire.store.runs.backlog import Shard
from protestwire.store.runs.runs import Run
from protestwire.text.furniture import story_sentences


def split(database: Database, run: Run, shard: Shard) -> None:
    work_through(database, shard, "split", _split)


def split_all(
    database: Database, run: Run, shards: Sequence[Shard], report: Callable[[int, int], None]
) -> None:
    for done, shard in enumerate(shards, 1):
        split(database, run, shard)
        report(done, len(shards))


def _split(cursor: Cursor, article_ids: list[str]) -> None:
    for language, texts in sentences.texts_by_language(cursor, article_ids).items():
        spans_of_texts = story_sentences(list(texts.values()), lang.get(language))
        rows = (
            (article_id, position, start, end, text[start:end])
            for (article_id, text), spans in zip(texts.items(), spans_of_texts, strict=True)
            for position, (start, end) in enumerate(spans)
        )
        sentences.add_sentences(cursor, rows)
    backlog.advance(cursor, article_ids, "classify")
