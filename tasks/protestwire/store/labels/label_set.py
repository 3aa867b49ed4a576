"""All the stored labels in memory, to be changed under a lock and written back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from protestwire.store.database import Cursor, copy_rows, one_row


@dataclass(frozen=True)
class LabelledArticle:
    name: str | None
    url: str | None
    article_id: str | None = None
    # None until it is placed.
    split: str | None = None


@dataclass(frozen=True)
class StoredSentence:
    labelled_article_id: int
    position: int | None
    text: str
    source: str | None
    country: str | None
    is_withheld: bool


@dataclass(frozen=True)
class Label:
    labelled_sentence_id: int
    origin: str
    labeller: str
    is_event: bool
    kind: str | None
    is_final: bool
    labelled_at: datetime


@dataclass(frozen=True)
class LabelSet:
    """Rows by their number, in rising order."""

    articles: dict[int, LabelledArticle]
    sentences: dict[int, StoredSentence]
    labels: dict[int, Label]

    def copy(self) -> "LabelSet":
        return LabelSet(dict(self.articles), dict(self.sentences), dict(self.labels))

    def article_of(self, sentence: int) -> LabelledArticle:
        return self.articles[self.sentences[sentence].labelled_article_id]

    def remove(self, labels: Iterable[int]) -> None:
        """With the sentences and articles that this leaves without a label."""
        for label in labels:
            del self.labels[label]
        for sentence in set(self.sentences) - {
            x.labelled_sentence_id for x in self.labels.values()
        }:
            del self.sentences[sentence]
        for article in set(self.articles) - {
            x.labelled_article_id for x in self.sentences.values()
        }:
            del self.articles[article]


_TABLES = (
    ("articles", "labelled_articles", "labelled_article_id", LabelledArticle),
    ("sentences", "labelled_sentences", "labelled_sentence_id", StoredSentence),
    ("labels", "labels", "label_id", Label),
)


def lock(cursor: Cursor) -> None:
    """Other writers wait until the transaction ends. Readers do not."""
    cursor.execute("LOCK TABLE labels IN EXCLUSIVE MODE")


def lock_and_load(cursor: Cursor) -> LabelSet:
    lock(cursor)
    loaded: dict[str, Any] = {}
    for part, table, key, row_type in _TABLES:
        columns = ", ".join(field.name for field in fields(row_type))
        cursor.execute(f"SELECT {key}, {columns} FROM {table} ORDER BY 1")
        loaded[part] = {number: row_type(*values) for number, *values in cursor}
    return LabelSet(**loaded)


def now(cursor: Cursor) -> datetime:
    cursor.execute("SELECT clock_timestamp()")
    time: datetime = one_row(cursor)[0]
    return time


def save_sentences(cursor: Cursor, before: LabelSet, after: LabelSet) -> None:
    """Write the articles and sentences that are new or changed, without their labels."""
    for part, table, key, row_type in _TABLES[:-1]:
        old, new = getattr(before, part), getattr(after, part)
        rows = [(n, *vars(row).values()) for n, row in new.items() if row != old.get(n)]
        if not rows:
            continue
        columns = [field.name for field in fields(row_type)]
        cursor.execute(f"CREATE TEMPORARY TABLE changed_rows (LIKE {table})")
        copy_rows(cursor, "changed_rows", [key, *columns], rows)
        updates = ", ".join(f"{column} = excluded.{column}" for column in columns)
        cursor.execute(
            f"""INSERT INTO {table} SELECT * FROM changed_rows
                ON CONFLICT ({key}) DO UPDATE SET {updates};
                DROP TABLE changed_rows;
                ANALYZE {table}"""
        )


def refresh_statistics(cursor: Cursor) -> None:
    cursor.execute("ANALYZE labels")


def stored_articles(cursor: Cursor, column: str, values: Iterable[str]) -> Mapping[str, str]:
    """The `article_id` for each of the values that exactly one row of `articles` has."""
    cursor.execute(
        f"""SELECT {column}, min(article_id) FROM articles
            WHERE {column} = ANY(%s) GROUP BY 1 HAVING count(*) = 1""",
        [list(values)],
    )
    return dict(cursor.fetchall())


def originals(cursor: Cursor, article_ids: Iterable[str]) -> Mapping[str, str]:
    """What each of the articles reprints, if it does."""
    cursor.execute(
        """SELECT article_id, duplicate_of FROM articles
           WHERE article_id = ANY(%s) AND duplicate_of IS NOT NULL""",
        [list(article_ids)],
    )
    return dict(cursor.fetchall())
