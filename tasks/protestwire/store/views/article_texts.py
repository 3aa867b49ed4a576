"""An article as a person reads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from protestwire.store.database import Cursor


@dataclass(frozen=True)
class ShownSentence:
    position: int
    text: str
    starts_paragraph: bool


@dataclass(frozen=True)
class ShownPassage:
    paragraphs: list[list[ShownSentence]]
    is_near: bool


@dataclass(frozen=True)
class ShownArticle:
    article_id: str
    title: str | None
    source: str | None
    url: str | None
    published_on: date | None
    sentences: list[ShownSentence]

    @property
    def paragraphs(self) -> list[list[ShownSentence]]:
        return _paragraphs(self.sentences)

    def passages(self, positions: Iterable[int], reach: int) -> list[ShownPassage]:
        """The whole text, cut where it comes within `reach` of those sentences or leaves it."""
        near = {0} | {at + step for at in positions for step in range(-reach, reach + 1)}
        runs = groupby(self.sentences, lambda sentence: sentence.position in near)
        return [ShownPassage(_paragraphs(run), is_near) for is_near, run in runs]


def _paragraphs(sentences: Iterable[ShownSentence]) -> list[list[ShownSentence]]:
    paragraphs: list[list[ShownSentence]] = []
    for sentence in sentences:
        if sentence.starts_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    return paragraphs


def article(cursor: Cursor, article_id: str) -> ShownArticle | None:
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
        sentences.append(ShownSentence(position, text, "\n" in body[reached:start]))
        reached = end
    return ShownArticle(article_id, title, source, url, published_on, sentences)
