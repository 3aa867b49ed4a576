"""Labelling sentences, and what the labels show."""

from fastapi import APIRouter, Response

from protestwire.errors import ProtestwireError
from protestwire.models.evaluation import estimates
from protestwire.schema.labels import KINDS
from protestwire.store.database import Cursor, NamedRow
from protestwire.store.labels import review_queues, samples
from protestwire.store.labels.review_labels import Answer
from protestwire.store.labels.review_queues import QUEUES, QueueItem
from protestwire.store.views import article_texts
from protestwire.store.views.article_texts import ShownArticle
from protestwire.text.copies import positions_of
from protestwire.workflows.labels import reviewing
from protestwire_pages.access import Reader, Writer
from protestwire_pages.preloading import prepare_for_writes
from protestwire_pages.requests import PageRequest, Refused, reading, writing

router = APIRouter(prefix="/review")

SAMPLES_PER_PAGE = 5
PAIRS_PER_PAGE = 25
SHOWN_BY = {"event_sentences": ("found",), "all_event_sentences": ("found", "passing")}


@router.get("")
def summary(request: Reader) -> Response:
    paging, pair_paging = request.paging(SAMPLES_PER_PAGE), request.paging(PAIRS_PER_PAGE, "pairs")
    with reading() as cursor:
        drawn = samples.newest_first(cursor, paging.size, paging.offset)
        return request.page(
            "review.html",
            done=review_queues.done_by(cursor, request.user),
            disputes=review_queues.open_disputes(cursor),
            samples=[sample | _estimates(cursor, sample) for sample in drawn],
            pairs=review_queues.pairs(cursor, pair_paging.size, pair_paging.offset),
            kappa=estimates.kappa,
            fewest_labels=estimates.FEWEST_LABELS,
            paging=paging,
            pair_paging=pair_paging,
        )


@router.post("/samples")
def draw(request: Writer) -> Response:
    with writing() as cursor:
        if not samples.draw(cursor, estimates.SAMPLE, request.user):
            raise ProtestwireError("There is no sentence to draw. Put news in the inbox first.")
    return request.go_to("/review/random")


@router.get("/{queue}")
def ask(request: Reader, queue: str) -> Response:
    _require(queue)
    skipped = request.number("skip")
    with reading() as cursor:
        item = None
        if queue == "chosen" or (request.text("article") and queue != "disputes"):
            item = _chosen(cursor, request)
        item = item or review_queues.next_item(cursor, queue, request.user, skipped)
        article = article_texts.article(cursor, item.article_id or "") if item else None
        values = {
            "position": _position(article, item.text, item.position) if item else None,
            "opinions": review_queues.opinions(cursor, item.number) if item and item.number else [],
            "done": review_queues.done_by(cursor, request.user)[queue],
            "has_sample": samples.exists(cursor),
        }
    if request.may_write:
        prepare_for_writes()
    return request.page(
        "label.html",
        queue=queue,
        item=item,
        article=article,
        skipped=skipped,
        kinds=KINDS,
        **values,
    )


@router.post("/{queue}")
def answer(request: Writer, queue: str) -> Response:
    _require(queue)
    given, article_id = request.text("answer"), request.text("article")
    # A form sends each line's end as two characters.
    text = request.text("text").replace("\r\n", "\n")
    if given not in (*KINDS, "event", "none") or not text.strip():
        raise ProtestwireError("That is no answer. Use one of the page's buttons or keys.")
    said = Answer(given != "none", given if given in KINDS else None, request.user)
    with writing() as cursor:
        if queue == "disputes":
            reviewing.settle(cursor, request.number("number"), said)
        else:
            reviewing.label(cursor, article_id, text, queue, said)
    if queue == "chosen":
        position = str(request.number("position"))
        return request.go_to("/review/chosen", article=article_id, position=position, done=given)
    return request.go_to(f"/review/{queue}", skip=request.number("skip"), done=given)


@router.post("/{queue}/undo")
def undo(request: Writer, queue: str) -> Response:
    _require(queue)
    with writing() as cursor:
        article_id, text = reviewing.undo(cursor, queue, request.user)
        position = _position(article_texts.article(cursor, article_id or ""), text)
    again = {} if position is None else {"article": article_id, "position": str(position)}
    skipped = 0 if queue == "disputes" else request.number("skip")
    return request.go_to(f"/review/{queue}", **again, skip=skipped, done="undo")


def _require(queue: str) -> None:
    if queue not in (*QUEUES, "chosen"):
        raise Refused(404, "There is no such queue. Choose one on the Review page.")


def _chosen(cursor: Cursor, request: PageRequest) -> QueueItem:
    article, position = (
        article_texts.article(cursor, request.text("article")),
        request.number("position"),
    )
    if not article or position >= len(article.sentences):
        raise Refused(404, "There is no such sentence. Choose one on an event's page.")
    return QueueItem(article.article_id, position, article.sentences[position].text)


def _position(article: ShownArticle | None, text: str, expected: int | None = None) -> int | None:
    found = positions_of(text, [one.text for one in article.sentences]) if article else []
    return expected if expected in found else next(iter(found), None)


def _estimates(cursor: Cursor, sample: NamedRow) -> NamedRow:
    sizes, tally = sample["stratum_sizes"], samples.tally(cursor, sample["sample_id"])
    views = {} if estimates.lacking(sizes, tally) else SHOWN_BY
    return {
        "strata": [
            (name, sizes.get(name, 0), *tally.get(name, (0, 0))) for name in estimates.SAMPLE
        ],
        "labelled": sum(labelled for labelled, _ in tally.values()),
        "estimates": {
            view: estimates.precision_and_recall(sizes, tally, shown)
            for view, shown in views.items()
        },
    }
