"""A person's label of one sentence. It shows in every table when its transaction ends."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from protestwire.errors import ProtestwireError
from protestwire.stages.merge import settle_now
from protestwire.store import sentences
from protestwire.store.database import Cursor
from protestwire.store.labels import label_set, review_labels, samples
from protestwire.store.labels.label_set import Label
from protestwire.store.labels.review_labels import CORRECTING, ORIGINS, Answer
from protestwire.store.labels.review_queues import QueueItem
from protestwire.workflows.labels.importing import LONGEST_SENTENCE
from protestwire.workflows.labels.writing import write_labels

# More than an import's tenth: a few hundred labels must give validation both classes.
VALIDATION_ONE_IN = 5


@dataclass(frozen=True)
class ImpliedLabel:
    """What a correction of an event, made `at` that time, says of a sentence."""

    article_id: str
    text: str
    answer: Answer
    at: datetime


def label(
    cursor: Cursor,
    article_id: str,
    text: str,
    way: str,
    answer: Answer,
    sample_id: int | None = None,
) -> Answer | None:
    """Returns the labeller's own earlier answer, if this one overturns it."""
    if len(text) > LONGEST_SENTENCE:
        raise ProtestwireError(f"Over {LONGEST_SENTENCE:,} characters is too long. Skip it.")
    label_set.lock(cursor)
    # A sample outlives its articles.
    if way not in ("random", "second") and not sentences.by_article(cursor, [article_id]):
        raise ProtestwireError("That article is no longer stored. Go on to another sentence.")
    sentence = _sentence_number(cursor, article_id, text, way)
    earlier = review_labels.opinion(cursor, sentence, answer.labeller)
    _give(cursor, sentence, way, answer)
    if sample_id:
        samples.note_answer(cursor, sample_id, article_id, text)
    return earlier if earlier != answer else None


def settle(cursor: Cursor, sentence: int, answer: Answer) -> Answer:
    """Returns the final answer, which is another if somebody was quicker."""
    label_set.lock(cursor)
    if not review_labels.located(cursor, sentence):
        raise ProtestwireError("That sentence's labels have been removed. Go on to the next.")
    if settled := review_labels.settlement(cursor, sentence):
        return settled
    _give(cursor, sentence, "disputes", answer)
    return answer


def undo(cursor: Cursor, way: str, labeller: str, sample_id: int | None = None) -> QueueItem:
    """Takes back the labeller's latest in that queue, and returns its sentence."""
    label_set.lock(cursor)
    latest = review_labels.latest(cursor, way, labeller, sample_id)
    if not latest or not (located := review_labels.located(cursor, latest[1])):
        raise ProtestwireError("You have no label left to undo in this queue.")
    settle_now(cursor, write_labels(cursor, taken_back=latest[:1]))
    review_labels.drop_unlabelled(cursor, latest[1:])
    return QueueItem(located[0], None, located[1], latest[1])


def replace_implied(
    cursor: Cursor, article_ids: Sequence[str], implied: Callable[[], Iterable[ImpliedLabel]]
) -> None:
    """Replaces the labels that corrections gave those articles, and settles their events.

    `implied` is called when the events are as they would be without such labels.
    """
    former = review_labels.implied(cursor, article_ids)
    settle_now(cursor, write_labels(cursor, taken_back=former, also_publish=article_ids))
    given = []
    for one in list(implied()):
        sentence = _sentence_number(cursor, one.article_id, one.text, "events")
        given.append(_as_label(sentence, "events", one.answer, one.at))
    settle_now(cursor, write_labels(cursor, given, also_publish=article_ids))
    review_labels.drop_unlabelled(cursor, list(former.values()))


def _give(cursor: Cursor, sentence: int, way: str, answer: Answer) -> None:
    given = _as_label(sentence, way, answer, label_set.now(cursor))
    settle_now(cursor, write_labels(cursor, [given]))


def _as_label(sentence: int, way: str, answer: Answer, at: datetime) -> Label:
    verdict = answer.is_event, answer.kind, way in (*CORRECTING, "disputes")
    return Label(sentence, ORIGINS[way], answer.labeller, *verdict, at)


def _sentence_number(cursor: Cursor, article_id: str, text: str, way: str) -> int:
    """Only the random sample adds articles to the test set: the others were chosen."""
    is_held_out = zlib.crc32(article_id.encode()) % VALIDATION_ONE_IN == 0
    split = "test" if way == "random" else "validation" if is_held_out else "train"
    return review_labels.sentence_for(cursor, article_id, text, split, way)
