"""The queues of sentences, and what their labels show."""

from fastapi import APIRouter, Response

from protestwire.models.evaluation import estimates
from protestwire.store.database import Cursor, NamedRow
from protestwire.store.labels import review_queues, samples
from protestwire.workflows.labels import queues
from protestwire_pages.access import Reader, Writer
from protestwire_pages.requests import reading, writing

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
            newest_sample=samples.find(cursor),
            pairs=review_queues.pairs(cursor, pair_paging.size, pair_paging.offset),
            kappa=estimates.kappa,
            fewest_labels=estimates.FEWEST_LABELS,
            paging=paging,
            pair_paging=pair_paging,
        )


@router.post("/samples")
def draw(request: Writer) -> Response:
    with writing() as cursor:
        sample = queues.draw_sample(cursor, request.user, request.number("newest") or None)
    return request.go_to("/review/random", sample=sample)


def _estimates(cursor: Cursor, sample: NamedRow) -> NamedRow:
    sizes, tally = sample["stratum_sizes"], samples.tally(cursor, sample["sample_id"])
    skipped = samples.unanswered(cursor, sample["sample_id"])
    views = {} if estimates.lacking(sizes, tally) else SHOWN_BY
    return {
        "strata": [
            (name, sizes.get(name, 0), *tally.get(name, (0, 0)), skipped.get(name, 0))
            for name in estimates.SAMPLE
        ],
        "labelled": sum(labelled for labelled, _ in tally.values()),
        "skipped": sum(skipped.values()),
        "estimates": {
            view: estimates.precision_and_recall(sizes, tally, shown, skipped)
            for view, shown in views.items()
        },
    }
