"""Texts that hang on no stored article, and so may be copies of any. Needs `choosing.choose`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from protestwire.store.database import Cursor
from protestwire.store.forgetting.choosing import streamed

Kind = Literal["labels", "coded", "orphan", "reject"]


@dataclass(frozen=True)
class LooseText:
    """`key` finds its row: a labelled article's gives the number of each of its sentences."""

    kind: Kind
    key: Any
    parts: Sequence[str]
    source: str | None = None
    names: Sequence[str] = ()
    day: date | None = None


def loose_texts(cursor: Cursor) -> Iterator[LooseText]:
    for kind, query in _QUERIES.items():
        for row in streamed(cursor, query):
            yield LooseText(kind, *row)


_IS_LOOSE = """NOT EXISTS (SELECT FROM articles WHERE article_id = own.article_id)"""

_QUERIES: dict[Kind, str] = {
    "labels": f"""
        SELECT array_agg(labelled_sentence_id), array_agg(text), min(source),
               array_remove(ARRAY[name, url, article_id], NULL)
        FROM labelled_articles AS own JOIN labelled_sentences USING (labelled_article_id)
        WHERE {_IS_LOOSE} GROUP BY own.labelled_article_id""",
    # One that has the address of an article that stays is that article.
    "coded": """
        SELECT json_build_array(origin, text_key),
               ARRAY(SELECT jsonb_array_elements_text(record->'sentences')), record->>'source',
               array_remove(ARRAY[record->>'id', record->>'url'], NULL), (record->>'date')::date
        FROM coded_texts
        WHERE NOT EXISTS (SELECT FROM articles LEFT JOIN chosen USING (article_id)
                          WHERE url = coded_texts.record->>'url' AND chosen.article_id IS NULL)""",
    # Such as an article that got another id when its file was read with other options.
    "orphan": f"""
        SELECT article_id, array_agg(text),
               (SELECT min(source) FROM labelled_articles JOIN labelled_sentences
                USING (labelled_article_id) WHERE article_id = own.article_id),
               ARRAY[article_id]
        FROM (SELECT article_id, unnest(sentence_texts) AS text FROM pinned_reports
              UNION SELECT article_id, text FROM sampled_sentences) AS own
        WHERE {_IS_LOOSE} GROUP BY article_id""",
    "reject": """
        SELECT address::text, ARRAY[raw], options->>'source'
        FROM kept_records JOIN files USING (file_id) WHERE article_id IS NULL AND raw <> ''""",
}


def remove_coded(cursor: Cursor, keys: Sequence[tuple[str, int]]) -> None:
    cursor.execute(
        """DELETE FROM coded_texts
           WHERE (origin, text_key) IN (SELECT * FROM unnest(%s::text[], %s::bigint[]))""",
        [[origin for origin, _ in keys], [key for _, key in keys]],
    )
