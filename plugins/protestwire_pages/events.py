"""One event with its evidence, its corrections, and the log of all of them."""

import re

from fastapi import APIRouter, Response

from protestwire.errors import ProtestwireError
from protestwire.schema.fields import CORRECTABLE_FIELDS
from protestwire.store.database import Cursor
from protestwire.store.events import event_checks
from protestwire.store.events.own_places import stored_places
from protestwire.store.views import article_texts, corrections, event_views, marked_text, overview
from protestwire.text.cleaning import storable
from protestwire.workflows import correcting
from protestwire_pages.access import Reader, Writer
from protestwire_pages.event_form import AmbiguousPlace, corrected, listed
from protestwire_pages.preloading import prepare_for_writes
from protestwire_pages.requests import PageRequest, Refused, reading, writing

router = APIRouter()

ARTICLES_PER_PAGE = 10
CORRECTIONS_PER_PAGE = 25
NEIGHBOURS = 6

_ID = re.compile(r"pw-[0-9a-f]{12}")


@router.get("/events/{event_id}")
def show(request: Reader, event_id: str) -> Response:
    return _page(request, event_id)


@router.post("/events/{event_id}")
def change(request: Writer, event_id: str) -> Response:
    action = request.text("action")
    try:
        with writing() as cursor:
            shown = _change(cursor, request, action, storable(event_id))
    except ProtestwireError as error:
        return _page(request, event_id, error)
    return request.go_to(f"/events/{shown}", done=action)


@router.get("/corrections")
def log(request: Reader) -> Response:
    paging = request.paging(CORRECTIONS_PER_PAGE)
    with reading() as cursor:
        rows = corrections.log(cursor, paging.size, paging.offset)
    return request.page("corrections.html", corrections=rows, paging=paging)


@router.post("/corrections/undo")
def undo(request: Writer) -> Response:
    with writing() as cursor:
        event_id = correcting.undo(cursor, request.number("correction"), request.user)
    return request.go_to(f"/events/{event_id}", done="undo")


def _page(request: PageRequest, cited_id: str, problem: ProtestwireError | None = None) -> Response:
    paging, history = (
        request.paging(ARTICLES_PER_PAGE),
        request.paging(CORRECTIONS_PER_PAGE, "history"),
    )
    with reading() as cursor:
        if not (cited := event_views.cited(cursor, storable(cited_id).lower())):
            raise Refused(404, "This database has never had that event. Find it in the overview.")
        event_id = str(cited["event_id"] or cited["cited_id"])
        event = correcting.current(cursor, event_id)
        sources = event_views.articles(cursor, event_id, paging.size, paging.offset)
        nearby = event_views.neighbours(cursor, event_id, NEIGHBOURS)
        check = event_checks.standing(cursor, [event_id]).get(event_id)
        values = {
            "cited": cited,
            "event_id": event_id,
            "event": event_views.heading(cursor, event_id),
            "is_rejected": bool(check and check.is_rejected),
            "seen": event and event.version,
            "facts": event and event.check.facts,
            "listed": event and listed(event.check.facts),
            "sources": [(row, article_texts.article(cursor, row["article_id"])) for row in sources],
            "spans": marked_text.spans_of(cursor, event_id, [row["article_id"] for row in sources]),
            "neighbours": overview.details(cursor, nearby),
            "corrections": corrections.log(cursor, history.size, history.offset, event_id),
        }
    if request.may_write:
        prepare_for_writes()
    return request.page(
        "event.html",
        400 if problem else 200,
        problem=problem,
        namesakes=problem.places if isinstance(problem, AmbiguousPlace) else [],
        correctable=CORRECTABLE_FIELDS,
        pieces=marked_text.pieces,
        paging=paging,
        history=history,
        **values,
    )


def _change(cursor: Cursor, request: PageRequest, action: str, event_id: str) -> str:
    """Returns the event to show next."""
    who = cursor, event_id, request.text("seen"), request.user
    if action == "confirm":
        correcting.confirm(*who)
    elif action == "reject":
        correcting.reject(*who)
    elif action == "correct":
        if not (event := correcting.current(cursor, event_id)):
            raise ProtestwireError(correcting.CHANGED)
        correcting.correct(*who, corrected(request, event.check.facts, stored_places(cursor)))
    elif action == "merge":
        return correcting.merge(*who, _other_event(cursor, request.text("other")))
    elif action == "split":
        ticked = (str(value).rpartition(":") for value in request.form.getlist("sentence"))
        return correcting.split(
            *who, {(key, int(at[:9])) for key, _, at in ticked if at.isdecimal()}
        )
    else:
        raise ProtestwireError("That is no correction. Use one of this page's buttons.")
    return event_id


def _other_event(cursor: Cursor, text: str) -> str:
    """From its id or its page's address."""
    written = _ID.search(text.lower())
    cited = written and event_views.cited(cursor, written[0])
    if not cited or not cited["event_id"]:
        raise ProtestwireError("No current event has that id. Copy one from an event's page.")
    return str(cited["event_id"])
