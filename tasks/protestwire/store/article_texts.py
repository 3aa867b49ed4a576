"""An article as a person reads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from protestwire.store.database import Cursor

REACH = 40


@dataclass(frozen=True)
class Sentence:
    position: int
    text: str
    starts_paragraph: bool


@dataclass(frozen=True)
class Article:
    article_id: str
    title: str | None
    source: str | None
    url: str | None
    published_on: date | None
    sentences: list[Sentence]

    def around(self, positions: Iterable[int]) -> list[list[Sentence] | None]:
        """Its paragraphs, with None for what is too far from those sentences to show."""
        near = {at + step for at in positions for step in range(-REACH, REACH + 1)}
        paragraphs: list[list[Sentence] | None] = []
        for sentence in self.sentences:
            last = paragraphs[-1] if paragraphs else []
            if sentence.position not in near:
                paragraphs += [] if last is None else [None]
            elif last and not sentence.starts_paragraph:
                last.append(sentence)
            else:
                paragraphs.append([sentence])
        return paragraphs


def article(cursor: Cursor, article_id: str) -> Article | None:
    cursor.execute(
        "SELECT title, source, url, published_on, text FROM articles WHERE article_id = %s",
        [article_id],
    )
    if not (row := cursor.fetchone()):
        return None
    title, source, url, published_on, body = row
    cursor.execute(
        """SELECT position, text, start_offset, end_offset FROM sentences
           WHERE article_id = %s ORDER BY position""",
        [article_id],
    )
    sentences, reached = [], 0
    for position, text, start, end in cursor:
        sentences.append(Sentence(position, text, "\n" in body[reached:start]))
        reached = end
    return Article(article_id, title, source, url, published_on, sentences)
