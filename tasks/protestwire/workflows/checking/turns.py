"""Giving a person an article, and what they do with it as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from protestwire.errors import ProtestwireError
from protestwire.store.database import Cursor
from protestwire.store.events import article_checks, checking_queue
from protestwire.store.events.article_checks import ArticleCheck
from protestwire.store.events.checking_queue import Queue
from protestwire.store.labels import label_set
from protestwire.workflows.checking.codings import Coding, FirstCoding
from protestwire.workflows.checking.second_coding import SecondCoding, as_the_models_said

CHANGED = "These events have changed since you opened the article. Look again, then repeat that."
TAKEN = "That article is finished already, or a colleague has it open."


@dataclass(frozen=True)
class Place:
    """In a queue. `left` counts the open article, and those that colleagues have open."""

    coding: Coding | None
    left: int
    skipped: int
    # Then `left` is only as far as they were counted.
    are_more: bool


def take(cursor: Cursor, queue: Queue, by: str, article_id: str | None = None) -> Place:
    """That article if the person may have it, and else the next. It is then held for them."""
    if queue.sample_id and not checking_queue.has_sample(cursor, queue.sample_id):
        raise ProtestwireError(f"There is no sample {queue.sample_id}.")
    checking_queue.lock(cursor)
    turn = _turn_with(cursor, queue, by, article_id) if article_id else None
    found = checking_queue.survey(cursor, queue, by)
    if not turn and found["article_id"]:
        turn = _open(cursor, queue, by, found["article_id"], found["is_second"])
    checking_queue.release_others(cursor, by, turn.article_check_id if turn else None)
    left = max(found["left"], bool(turn))
    return Place(_coding(cursor, turn) if turn else None, left, found["skipped"], found["are_more"])


@contextmanager
def working(cursor: Cursor, queue: Queue, by: str, article_id: str, seen: str) -> Iterator[Coding]:
    """For one step. `seen` is the `Coding.version` that was on screen."""
    _lock(cursor)
    if not (turn := _turn_with(cursor, queue, by, article_id)):
        raise ProtestwireError(TAKEN)
    coding = _coding(cursor, turn)
    if coding.version != seen:
        raise ProtestwireError(CHANGED)
    before = checking_queue.latest_correction(cursor)
    yield coding
    checking_queue.note_corrections(cursor, turn.article_check_id, before)


def finish(coding: Coding) -> None:
    """The person has read the article, and it tells of these events and no others."""
    number = coding.turn.article_check_id
    article_checks.set_events(coding.cursor, number, coding.confirm_all())
    article_checks.set_state(coding.cursor, number, "done")


def skip(coding: Coding) -> None:
    article_checks.set_state(coding.cursor, coding.turn.article_check_id, "skipped")


def undo(cursor: Cursor, queue: Queue, by: str, article_id: str | None) -> str:
    """The last step in the open article, or else leaving the one before. Returns which is open."""
    _lock(cursor)
    turn = article_checks.open_turn(cursor, article_id, by) if article_id else None
    if turn and _coding(cursor, turn).undo():
        return turn.article_id
    if not (last := article_checks.last_closed(cursor, by, queue.sample_id)):
        raise ProtestwireError("You have nothing left to undo in this queue.")
    if last.state == "skipped":
        article_checks.set_state(cursor, last.article_check_id, "open")
        return last.article_id
    article_checks.set_state(cursor, last.article_check_id, "undone")
    again = article_checks.record(
        cursor,
        last.article_id,
        by,
        last.events if last.is_second else (),
        state="open",
        is_second=last.is_second,
        sample_id=last.sample_id,
    )
    checking_queue.pass_corrections_on(cursor, last.article_check_id, again)
    FirstCoding(cursor, last).undo_last_confirmations()
    return last.article_id


def _lock(cursor: Cursor) -> None:
    label_set.lock(cursor)
    checking_queue.lock(cursor)


def _coding(cursor: Cursor, turn: ArticleCheck) -> Coding:
    return (SecondCoding if turn.is_second else FirstCoding)(cursor, turn)


def _turn_with(cursor: Cursor, queue: Queue, by: str, article_id: str) -> ArticleCheck | None:
    is_theirs = article_checks.open_turn(cursor, article_id, by)
    may_have = is_theirs or checking_queue.is_free(cursor, article_id, by)
    return _open(cursor, queue, by, article_id, is_second=False) if may_have else None


def _open(
    cursor: Cursor, queue: Queue, by: str, article_id: str, is_second: bool
) -> ArticleCheck | None:
    if turn := article_checks.open_turn(cursor, article_id, by):
        checking_queue.move(cursor, turn.article_check_id, queue.sample_id)
        return turn
    start = as_the_models_said(cursor, article_id) if is_second else ()
    article_checks.record(
        cursor, article_id, by, start, state="open", is_second=is_second, sample_id=queue.sample_id
    )
    return article_checks.open_turn(cursor, article_id, by)
