"""One sentence to label, from a queue or from an event's page."""

from fastapi import APIRouter, Response

from protestwire.errors import ProtestwireError
from protestwire.schema.labels import KINDS
from protestwire.store.database import Cursor
from protestwire.store.labels import review_labels, review_queues, review_turns, samples
from protestwire.store.labels.review_labels import Answer
from protestwire.store.labels.review_queues import QUEUES, QueueItem
from protestwire.store.views import article_texts
from protestwire.store.views.article_texts import ShownArticle
from protestwire.text.copies import positions_of
from protestwire.workflows.labels import queues, reviewing
from protestwire_pages.access import Reader, Writer
from protestwire_pages.preloading import prepare_for_writes
from protestwire_pages.requests import PageRequest, Refused, reading, writing

router = APIRouter(prefix="/review/{queue}")


@router.get("")
def ask(request: Reader, queue: str) -> Response:
    with writing() if request.may_write else reading() as cursor:
        sample = _sample(cursor, request, queue)
        # Back brings an address whose news is old.
        is_fresh = request.text("stamp") == review_queues.stamp(cursor, queue, request.user)
        last = request.text("done") if is_fresh else ""
        item: QueueItem | None
        if queue == "chosen":
            item = _chosen(cursor, request)
        elif request.may_write:
            again = _undone(cursor, request) if last == "undo" else None
            item = queues.take_next(cursor, queue, request.user, sample, again)
        else:
            item = review_queues.next_item(cursor, queue, request.user, sample)
        article = article_texts.article(cursor, item.article_id or "") if item else None
        values = {
            "position": _position(article, item.text, item.position) if item else None,
            "opinions": review_queues.opinions(cursor, item.number) if item and item.number else [],
            "done": review_queues.done_by(cursor, request.user)[queue],
            "can_undo": review_labels.latest(cursor, queue, request.user, sample),
            "has_skipped": not item and review_queues.has_any(cursor, queue, request.user, sample),
            "settled": last == "late"
            and review_labels.settlement(cursor, request.number("number")),
        }
    if request.may_write:
        prepare_for_writes()
    return request.page(
        "label.html",
        queue=queue,
        sample=sample,
        item=item,
        article=article,
        last=last,
        kinds=KINDS,
        **values,
    )


@router.post("")
def answer(request: Writer, queue: str) -> Response:
    given, item = request.text("answer"), _shown(request)
    if given not in (*KINDS, "event", "none") or not item.text.strip():
        raise ProtestwireError("That is no answer. Use one of the page's buttons or keys.")
    said = Answer(given != "none", given if given in KINDS else None, request.user)
    news: dict[str, object] = {"done": given}
    with writing() as cursor:
        sample, article_id = _sample(cursor, request, queue), item.article_id or ""
        if queue == "disputes":
            if reviewing.settle(cursor, request.number("number"), said) != said:
                news = {"done": "late", "number": request.number("number")}
        elif earlier := reviewing.label(cursor, article_id, item.text, queue, said, sample):
            news["was"] = earlier.kind or ("event" if earlier.is_event else "none")
        if queue == "chosen":
            news |= {"article": article_id, "position": str(request.number("position"))}
        return _back_to_queue(cursor, request, queue, sample, news)


@router.post("/undo")
def undo(request: Writer, queue: str) -> Response:
    with writing() as cursor:
        sample = _sample(cursor, request, queue)
        item = reviewing.undo(cursor, queue, request.user, sample)
        news: dict[str, object] = {"done": "undo"}
        position = _position(article_texts.article(cursor, item.article_id or ""), item.text)
        if queue == "disputes":
            news["number"] = item.number
        elif position is not None:
            news |= {"article": item.article_id, "position": str(position)}
        return _back_to_queue(cursor, request, queue, sample, news)


@router.post("/skip")
def skip(request: Writer, queue: str) -> Response:
    with writing() as cursor:
        sample = _sample(cursor, request, queue)
        item = review_queues.dispute(cursor, request.number("number")) or _shown(request)
        queues.skip(cursor, queue, request.user, item, sample)
    return request.go_to(f"/review/{queue}", sample=sample)


@router.post("/skipped")
def return_to_skipped(request: Writer, queue: str) -> Response:
    with writing() as cursor:
        sample = _sample(cursor, request, queue)
        review_turns.forget_skips(cursor, queue, request.user)
    return request.go_to(f"/review/{queue}", sample=sample)


def _sample(cursor: Cursor, request: PageRequest, queue: str) -> int | None:
    """The one that the queue is of, if it is the random queue. It refuses an unknown queue."""
    if queue not in (*QUEUES, "chosen"):
        raise Refused(404, "There is no such queue. Choose one on the Review page.")
    if queue != "random":
        return None
    found = samples.find(cursor, request.number("sample") or None)
    if request.number("sample") and not found:
        raise Refused(404, "There is no such sample. Choose one on the Review page.")
    return found


def _back_to_queue(
    cursor: Cursor, request: PageRequest, queue: str, sample: int | None, news: dict[str, object]
) -> Response:
    stamp = review_queues.stamp(cursor, queue, request.user)
    return request.go_to(f"/review/{queue}", sample=sample, **news, stamp=stamp)


def _shown(request: PageRequest) -> QueueItem:
    # A form sends each line's end as two characters.
    text = request.text("text").replace("\r\n", "\n")
    return QueueItem(request.text("article") or None, None, text)


def _undone(cursor: Cursor, request: PageRequest) -> QueueItem | None:
    if number := request.number("number"):
        return review_queues.dispute(cursor, number)
    return _chosen(cursor, request) if request.text("article") else None


def _chosen(cursor: Cursor, request: PageRequest) -> QueueItem:
    article = article_texts.article(cursor, request.text("article"))
    position = request.number("position")
    if not article or position >= len(article.sentences):
        raise Refused(404, "There is no such sentence. Choose one on an event's page.")
    return QueueItem(article.article_id, position, article.sentences[position].text)


def _position(article: ShownArticle | None, text: str, expected: int | None = None) -> int | None:
    found = positions_of(text, [one.text for one in article.sentences]) if article else []
    return expected if expected in found else next(iter(found), None)
