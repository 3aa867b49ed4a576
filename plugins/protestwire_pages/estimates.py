"""Samples of articles, and the validated counts that they give."""

from typing import Any

from fastapi import APIRouter, Response

from protestwire.schema.filters import Filters
from protestwire.schema.tables import Table
from protestwire.store.database import Cursor
from protestwire.store.estimates import frames, samples
from protestwire.store.estimates.shares import FRAMED_GROUPINGS
from protestwire.workflows.estimates import evidence, sampling
from protestwire.workflows.estimates.estimating import NoEstimate, estimates
from protestwire.workflows.estimates.regression import articles_for_regression
from protestwire_pages.access import Reader, Writer
from protestwire_pages.requests import PageRequest, Refused, reading, writing

router = APIRouter()

MOST_ROWS = 20
_OFFERED = [name for name in FRAMED_GROUPINGS if name != "status"]


@router.get("/samples")
def show(request: Reader) -> Response:
    with reading() as cursor:
        series = samples.series(cursor)
        counts = request.text("count") or frames.is_quickly_counted(cursor)
        uncovered = frames.uncovered(cursor, [one.sample_id for one in series]) if counts else None
        notes = [note for one in evidence.gather(cursor) for note in one.notes()] if series else []
    return request.page(
        "samples.html",
        series=series,
        uncovered=uncovered,
        notes=notes,
        queued=sampling.queued(series),
        limits=sampling,
    )


@router.post("/samples")
def draw(request: Writer) -> Response:
    size = request.number("size") if request.text("size").strip() else None
    with writing() as cursor:
        sampling.draw(cursor, request.user, size)
    return request.go_to("/samples")


@router.post("/samples/more")
def extend(request: Writer) -> Response:
    with writing() as cursor:
        sampling.extend(cursor, request.number("more"), request.number("seen"))
    return request.go_to("/samples")


def _groupings(request: PageRequest) -> list[str]:
    by = list(dict.fromkeys(filter(None, request.http.query_params.getlist("by"))))
    if not set(by) <= set(_OFFERED):
        raise Refused(400, f"Count by one of {', '.join(_OFFERED)}. Check the address.")
    return by


def table(cursor: Cursor, request: PageRequest, filters: Filters) -> Table:
    """To download."""
    if request.text("dsl"):
        return articles_for_regression(cursor, filters)[0]
    return estimates(cursor, _groupings(request), filters, counts_uncovered=False).table


def card(cursor: Cursor, request: PageRequest, filters: Filters) -> dict[str, Any]:
    """What validated.html shows."""
    by = _groupings(request)
    shown = {"by": by, "offered": _OFFERED}
    try:
        found = estimates(cursor, by, filters, counts_uncovered=False)
    except NoEstimate as reason:
        return shown | {"table": None, "notes": [str(reason)]}
    return shown | {"table": found.for_people(MOST_ROWS), "notes": found.notes}
