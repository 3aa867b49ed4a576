"""The log of corrections, and undoing one."""

from fastapi import APIRouter, Response

from protestwire.exports import typed_filters
from protestwire.store.database import Cursor
from protestwire.store.views import corrections
from protestwire.workflows import correcting
from protestwire_pages.access import Reader, Writer
from protestwire_pages.checking.forms import once
from protestwire_pages.requests import reading

router = APIRouter()

CORRECTIONS_PER_PAGE = 25


@router.get("/corrections")
def log(request: Reader) -> Response:
    paging = request.paging(CORRECTIONS_PER_PAGE)
    wanted = corrections.LogFilters(
        action=request.text("what") or None,
        by=request.text("by") or None,
        is_undone={"undone": True, "standing": False}.get(request.text("state")),
        words=typed_filters.words(request.text("words")),
    )
    with reading() as cursor:
        rows = corrections.log(cursor, wanted, paging.size, paging.offset)
        names = corrections.correctors(cursor)
    return request.page(
        "corrections.html",
        corrections=rows,
        paging=paging,
        correctors=names,
        actions=corrections.ACTIONS,
    )


@router.post("/corrections/undo")
def undo(request: Writer) -> Response:
    def write(cursor: Cursor) -> str:
        event_id = correcting.undo(cursor, request.number("correction"), request.user)
        return request.url(f"/events/{event_id}", **request.filters, done="undo")

    return once(request, write)
