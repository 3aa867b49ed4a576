"""Handing out sentences to label, so that no two people get the same one."""

from protestwire.errors import ProtestwireError
from protestwire.models.evaluation.estimates import SAMPLE
from protestwire.store.database import Cursor
from protestwire.store.labels import review_queues, review_turns, samples
from protestwire.store.labels.review_queues import QueueItem


def take_next(
    cursor: Cursor,
    queue: str,
    labeller: str,
    sample_id: int | None = None,
    again: QueueItem | None = None,
) -> QueueItem | None:
    """The next sentence, or that one `again`. It is theirs until they ask for another."""
    if sample_id:
        samples.adopt_answers(cursor, sample_id)
    review_turns.lock(cursor)
    review_turns.release(cursor, queue, labeller)
    if item := again or review_queues.next_item(cursor, queue, labeller, sample_id):
        review_turns.note(cursor, queue, labeller, item.article_id, item.text)
    return item


def skip(
    cursor: Cursor, queue: str, labeller: str, item: QueueItem, sample_id: int | None = None
) -> None:
    """Others are still asked about it."""
    if sample_id and item.article_id:
        samples.note_skip(cursor, sample_id, item.article_id, item.text)
    review_turns.note(cursor, queue, labeller, item.article_id, item.text, is_skipped=True)


def draw_sample(cursor: Cursor, by: str, newest_seen: int | None) -> int | None:
    """Returns the newest sample. If that is news to the person, none is drawn on top of it."""
    samples.lock(cursor)
    if samples.find(cursor) == newest_seen and not samples.draw(cursor, SAMPLE, by):
        raise ProtestwireError("There is no sentence to draw. Put news in the inbox first.")
    return samples.find(cursor)
