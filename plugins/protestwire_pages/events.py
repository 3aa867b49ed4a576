"""One event with its evidence, and its corrections."""

from fastapi import APIRouter, Response

from protestwire.errors import ProtestwireError
from protestwire.store.database import Cursor
from protestwire.store.events import event_checks
from protestwire.store.events.own_places import stored_places
from protestwire.store.views import article_texts, corrections, event_views, marked_text
from protestwire.text.cleaning import storable
from protestwire.workflows import correcting
from protestwire.workflows.correcting import values
from protestwire.workflows.study import answering
from protestwire_pages import event_form
from protestwire_pages.access import Reader, Writer
from protestwire_pages.checking import variables
from protestwire_pages.checking.corrections import CORRECTIONS_PER_PAGE
from protestwire_pages.checking.forms import once, other_event
from protestwire_pages.filters import filters_of
from protestwire_pages.preloading import prepare_for_writes
from protestwire_pages.requests import PageRequest, Refused, reading

router = APIRouter()

ARTICLES_PER_PAGE = 10
DUPLICATES = 6


@router.get("/events/{event_id}")
def show(request: Reader, event_id: str) -> Response:
    return _page(request, event_id)


@router.post("/events/{event_id}")
def change(request: Writer, event_id: str) -> Response:
    action = request.text("action")

    def write(cursor: Cursor) -> str:
        shown = _change(cursor, request, action, storable(event_id))
        return request.url(f"/events/{shown}", **request.filters, done=action)

    try:
        return once(request, write)
    except ProtestwireError as error:
        return _page(request, event_id, error)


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
        check = event_checks.standing(cursor, [event_id]).get(event_id)
        own = corrections.LogFilters(event_id)
        filters = filters_of(cursor, request)
        shown = {
            "cited": cited,
            "event_id": event_id,
            "event": event_views.heading(cursor, event_id),
            "is_rejected": bool(check and check.is_rejected),
            "stored": event,
            "seen": event and event.version,
            "sources": [(row, article_texts.article(cursor, row["article_id"])) for row in sources],
            "spans": marked_text.spans_of(cursor, event_id, [row["article_id"] for row in sources]),
            "duplicates": correcting.duplicates(cursor, event, DUPLICATES) if event else [],
            "corrections": corrections.log(cursor, own, history.size, history.offset),
            **variables.with_history(cursor, event_id),
            "progress": event_views.progress(cursor, filters, event_id),
            "scope": filters.scope,
        }
    if request.may_write:
        prepare_for_writes()
    return request.page(
        "event.html",
        400 if problem else 200,
        problem=problem,
        pieces=marked_text.pieces,
        paging=paging,
        history=history,
        **event_form.for_templates(problem),
        **shown,
    )


def _change(cursor: Cursor, request: PageRequest, action: str, event_id: str) -> str:
    """Returns the event to show next."""
    who = cursor, event_id, request.text("seen"), request.user
    shown = _sent(request, "shown") or None
    if action in ("confirm", "correct"):
        if not (event := correcting.current(cursor, event_id)):
            raise ProtestwireError(correcting.CHANGED)
        facts = event_form.corrected(request, event.check.facts, stored_places(cursor))
        if action == "confirm" and not values.changed(event.check.facts, facts):
            correcting.confirm(*who, shown)
        else:
            correcting.correct(*who, facts, shown)
    elif action == "reject":
        correcting.reject(*who, request.text("reason") or "no_event", shown)
    elif action == "merge":
        return correcting.merge(*who, other_event(cursor, request.text("other")), shown)
    elif action == "split":
        ticked = (value.rpartition(":") for value in _sent(request, "sentence"))
        sentences = {(key, int(at[:9])) for key, _, at in ticked if at.isdecimal()}
        reports = [int(value[:18]) for value in _sent(request, "report") if value.isdecimal()]
        return correcting.split(*who, sentences, reports, shown)
    elif action == "answer":
        variables.save(cursor, request, event_id)
    elif action == "unanswer":
        answering.undo(cursor, event_id, request.user, request.number("answer"))
    else:
        raise ProtestwireError("That is no correction. Use one of this page's buttons.")
    return event_id


def _sent(request: PageRequest, name: str) -> list[str]:
    return [storable(str(value)) for value in request.form.getlist(name)]
