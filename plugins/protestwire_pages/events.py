"""One event with its evidence, its corrections, and the log of all of them."""

import re
from dataclasses import replace
from datetime import date

from fastapi import APIRouter, Response

from protestwire.errors import ProtestwireError
from protestwire.events.date_periods import Precision, period
from protestwire.events.places import Place, typed
from protestwire.events.reports import Facts
from protestwire.exports import typed_filters
from protestwire.models.labels import KINDS
from protestwire.stages import correcting
from protestwire.store import article_texts, corrections, event_checks, event_views, overview
from protestwire.store.database import Cursor
from protestwire.text.cleaning import clean_line, storable
from protestwire_pages.access import Reader, Writer
from protestwire_pages.visit import Refused, Visit, reading, writing
from protestwire_pages.warmth import prepare_for_writes

router = APIRouter()

ARTICLES_PER_PAGE = 10
CORRECTIONS_PER_PAGE = 25
NEIGHBOURS = 6
PRECISIONS: dict[str, Precision] = {"day": "day", "week": "week", "month": "month", "year": "year"}
FIRST_YEAR = 1000

_ID = re.compile(r"pw-[0-9a-f]{12}")


class AmbiguousPlace(ProtestwireError):
    def __init__(self, places: list[Place]) -> None:
        super().__init__("Several places have that name. Choose one, and save again.")
        self.places = places


@router.get("/events/{event_id}")
def show(visit: Reader, event_id: str) -> Response:
    return _page(visit, event_id)


@router.post("/events/{event_id}")
def change(visit: Writer, event_id: str) -> Response:
    action = visit.text("action")
    try:
        with writing() as cursor:
            shown = _change(cursor, visit, action, storable(event_id))
    except ProtestwireError as error:
        return _page(visit, event_id, error)
    return visit.go_to(f"/events/{shown}", done=action)


@router.get("/corrections")
def log(visit: Reader) -> Response:
    paging = visit.paging(CORRECTIONS_PER_PAGE)
    with reading() as cursor:
        rows = corrections.log(cursor, paging.size, paging.offset)
    return visit.page("corrections.html", corrections=rows, paging=paging)


@router.post("/corrections/undo")
def undo(visit: Writer) -> Response:
    with writing() as cursor:
        event_id = correcting.undo(cursor, visit.number("correction"), visit.user)
    return visit.go_to(f"/events/{event_id}", done="undo")


def _page(visit: Visit, cited_id: str, problem: ProtestwireError | None = None) -> Response:
    paging, history = visit.paging(ARTICLES_PER_PAGE), visit.paging(CORRECTIONS_PER_PAGE, "history")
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
            "event": next(iter(overview.details(cursor, [event_id])), None),
            "is_rejected": bool(check and check.is_rejected),
            "seen": event and event.version,
            "place": typed.written((event and event.check.facts.place) or None),
            "sources": [(row, article_texts.article(cursor, row["article_id"])) for row in sources],
            "neighbours": overview.details(cursor, nearby),
            "corrections": corrections.log(cursor, history.size, history.offset, event_id),
        }
    if visit.may_write:
        prepare_for_writes()
    places = problem.places if isinstance(problem, AmbiguousPlace) else []
    return visit.page(
        "event.html",
        400 if problem else 200,
        problem=problem,
        choices=[(typed.written(place), place) for place in places],
        kinds=KINDS,
        paging=paging,
        history=history,
        **values,
    )


def _change(cursor: Cursor, visit: Visit, action: str, event_id: str) -> str:
    """Returns the event to show next."""
    who = cursor, event_id, visit.text("seen"), visit.user
    if action == "confirm":
        correcting.confirm(*who)
    elif action == "reject":
        correcting.reject(*who)
    elif action == "correct":
        if not (event := correcting.current(cursor, event_id)):
            raise ProtestwireError(correcting.CHANGED)
        correcting.correct(*who, _corrected(visit, event.check.facts))
    elif action == "merge":
        return correcting.merge(*who, _other_event(cursor, visit.text("other")))
    elif action == "split":
        ticked = (str(value).rpartition(":") for value in visit.form.getlist("sentence"))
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


def _corrected(visit: Visit, facts: Facts) -> Facts:
    kind = visit.text("kind") or None
    if kind not in (*KINDS, facts.kind):
        raise ProtestwireError("Choose one of the kinds.")
    facts = replace(facts, kind=kind, place=_place(visit, facts.place))
    day, precision = typed_filters.day(visit.text("date")), visit.text("precision")
    if precision == "publication" and facts.when and facts.when.day == day:
        return facts
    if day and not FIRST_YEAR <= day.year <= date.today().year + 1:
        raise ProtestwireError(f"Check the year of {day}.")
    when = period(day, PRECISIONS.get(precision, "day")) if day else None
    return replace(facts, when=when, is_date_assumed=False)


def _place(visit: Visit, place: Place | None) -> Place | None:
    text = clean_line(typed_filters.words(visit.text("place")) or "")
    if coordinates := visit.text("coordinates").strip():
        return typed.unlisted_town(text, coordinates)
    if not text or text == typed.written(place):
        return place if text else None
    if not (places := typed.meanings(text)):
        raise ProtestwireError(
            f"No place is known as {text}. Write Town, Country, or give a region or a country. "
            "For a smaller place, add its coordinates."
        )
    # The choice counts only for the name that it was offered for.
    chosen = visit.number("choice") if visit.text("choices_for") == visit.text("place") else 0
    if len(places) > 1 and not 1 <= chosen <= len(places):
        raise AmbiguousPlace(places)
    return places[chosen - 1 if len(places) > 1 else 0]
