"""A person's label of one sentence. It shows in every table when its transaction ends."""

import zlib
from collections.abc import Iterable

from protestwire.errors import ProtestwireError
from protestwire.stages.merge import settle_now
from protestwire.stages.verdicts import republish
from protestwire.store import sentences
from protestwire.store.database import Cursor
from protestwire.store.labels import label_set, review_labels
from protestwire.store.labels.review_labels import Answer
from protestwire.workflows.labels.importing import LONGEST_SENTENCE

# More than an import's tenth: a few hundred labels must give validation both classes.
VALIDATION_ONE_IN = 5


def label(cursor: Cursor, article_id: str, text: str, way: str, answer: Answer) -> None:
    if len(text) > LONGEST_SENTENCE:
        raise ProtestwireError(f"Over {LONGEST_SENTENCE:,} characters is too long. Skip it.")
    label_set.lock(cursor)
    # A sample outlives its articles.
    if way not in ("random", "second") and not sentences.by_article(cursor, [article_id]):
        raise ProtestwireError("That article is no longer stored. Go on to another sentence.")
    review_labels.put(cursor, sentence_number(cursor, article_id, text, way), way, answer)
    show(cursor, [article_id])


def settle(cursor: Cursor, sentence: int, answer: Answer) -> None:
    label_set.lock(cursor)
    if not (located := review_labels.located(cursor, sentence)):
        raise ProtestwireError("That sentence's labels have been removed. Go on to the next.")
    review_labels.put(cursor, sentence, "disputes", answer)
    show(cursor, filter(None, located[:1]))


def undo(cursor: Cursor, way: str, labeller: str) -> tuple[str | None, str]:
    """Takes back the labeller's latest in that queue. Returns its article and its text."""
    label_set.lock(cursor)
    sentence = review_labels.take_back(cursor, way, labeller)
    if sentence is None or not (located := review_labels.located(cursor, sentence)):
        raise ProtestwireError("You have no label left to undo in this queue.")
    review_labels.drop_unlabelled(cursor, [sentence])
    show(cursor, filter(None, located[:1]))
    return located


def sentence_number(cursor: Cursor, article_id: str, text: str, way: str) -> int:
    """Only the random sample adds articles to the test set: the others were chosen."""
    is_held_out = zlib.crc32(article_id.encode()) % VALIDATION_ONE_IN == 0
    split = "test" if way == "random" else "validation" if is_held_out else "train"
    return review_labels.sentence_for(cursor, article_id, text, split, way)


def show(cursor: Cursor, article_ids: Iterable[str]) -> None:
    settle_now(cursor, republish(cursor, article_ids))
