"""The checking queue: one article at a time, with its events beside it."""

import re
from typing import Any

from fastapi import APIRouter, Response

from protestwire.errors import ProtestwireError
from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor
from protestwire.store.events.checking_queue import PERCENT_CODED_TWICE, Queue
from protestwire.store.events.own_places import stored_places
from protestwire.store.views import article_texts, marked_text
from protestwire.workflows.checking import showing, turns
from protestwire.workflows.checking.agreement import agreement
from protestwire.workflows.checking.codings import Coding
from protestwire.workflows.correcting import values
from protestwire_pages import event_form
from protestwire_pages.access import Reader, Writer
from protestwire_pages.checking import variables
from protestwire_pages.checking.forms import once, other_event
from protestwire_pages.filters import filter_form, filters_of
from protestwire_pages.preloading import prepare_for_writes
from protestwire_pages.requests import PageRequest, reading, writing

router = APIRouter()

_OF_THE_QUEUE = ("sample", "twice", "skipped")
_SENTENCES = re.compile(r"(\d{1,4})(?:-(\d{1,4}))?")


@router.get("/check")
def show(request: Reader) -> Response:
    return _page(request)


@router.post("/check")
def step(request: Writer) -> Response:
    try:
        return once(request, lambda cursor: _step(cursor, request))
    except ProtestwireError as error:
        return _page(request, error)


@router.get("/check/agreement")
def show_agreement(request: Reader) -> Response:
    with reading() as cursor:
        rows = agreement(cursor)
    return request.page("agreement.html", rows=rows, percent_twice=PERCENT_CODED_TWICE)


def _page(request: PageRequest, problem: ProtestwireError | None = None) -> Response:
    """Showing an article holds it, so that a colleague is given another."""
    if not request.may_write:
        return request.page("check.html", place=None, problem=None, kept={})
    with writing() as cursor:
        queue, wanted = _queue(cursor, request), request.text("article") or None
        place = turns.take(cursor, queue, request.user, wanted)
        opened = place.coding and showing.shown(place.coding)
        form = filter_form(cursor)
        # A second coder's answers would change the events, and must not see the first's.
        is_first = place.coding and not place.coding.turn.is_second
        events = opened.events if opened and is_first else []
        form |= variables.for_templates(cursor, [str(one.told.event_id) for one in events])
    prepare_for_writes()
    is_taken = wanted and not (opened and opened.article.article_id == wanted)
    return request.page(
        "check.html",
        400 if problem else 200,
        problem=problem or (turns.TAKEN if is_taken else None),
        place=place,
        opened=opened,
        seen=place.coding and place.coding.version,
        blank=opened and event_form.blank(opened.article.published_on),
        queue=queue,
        filters=queue.filters,
        kept=_kept(request),
        pieces=marked_text.pieces,
        **event_form.for_templates(problem),
        **form,
    )


def _step(cursor: Cursor, request: PageRequest) -> str:
    """Returns the address to go to."""
    action, queue = request.text("action"), _queue(cursor, request)
    article_id = request.text("article")
    if action == "undo":
        article_id = turns.undo(cursor, queue, request.user, article_id or None)
    else:
        with turns.working(cursor, queue, request.user, article_id, request.text("seen")) as coding:
            _act(coding, request, action)
    if action in ("finish", "skip"):
        return request.url("/check", **_kept(request), done=action)
    at = request.number("event")
    return request.url("/check", **_kept(request), article=article_id, done=action, event=at)


def _act(coding: Coding, request: PageRequest, action: str) -> None:
    cursor, number = coding.cursor, request.number("event")
    match action:
        case "finish":
            turns.finish(coding)
        case "skip":
            turns.skip(coding)
        case "confirm" | "correct":
            stored = coding.event(number).facts
            facts = event_form.corrected(request, stored, stored_places(cursor))
            if values.changed(stored, facts):
                coding.correct(number, facts)
            else:
                coding.confirm(number)
        case "reject":
            coding.reject(number, request.text("reason"))
        case "merge":
            other = request.text("other")
            coding.merge(number, other if coding.turn.is_second else other_event(cursor, other))
        case "separate":
            coding.separate(number)
        case "answer" if not coding.turn.is_second:
            event_id = str(coding.event(number).event_id)
            variables.save(cursor, request, event_id, coding.turn.article_id)
        case "add":
            article = article_texts.article(cursor, coding.turn.article_id)
            blank = event_form.blank(article.published_on if article else None)
            facts = event_form.corrected(request, blank, stored_places(cursor))
            coding.add(_positions(request.text("sentences")), facts)
        case _:
            raise ProtestwireError("That is no step. Use one of this page's buttons.")


def _positions(text: str) -> set[int]:
    """Of sentences as they are numbered on the page, from 1."""
    positions: set[int] = set()
    for part in re.sub(r"\s*[-\u2013]\s*", "-", text[:1000]).replace(",", " ").split():
        if not (given := _SENTENCES.fullmatch(part)):
            raise ProtestwireError("Give the sentences by their numbers, such as 2, 4-6.")
        first, last = sorted((int(given[1]), int(given[2] or given[1])))
        positions.update(range(first - 1, last))
    return positions


def _queue(cursor: Cursor, request: PageRequest) -> Queue:
    sample_id = request.number("sample") or None
    return Queue(
        Filters() if sample_id else filters_of(cursor, request),
        sample_id,
        request.number("twice", PERCENT_CODED_TWICE),
        with_skipped=bool(request.text("skipped")),
    )


def _kept(request: PageRequest) -> dict[str, Any]:
    return request.filters | {name: request.text(name) for name in _OF_THE_QUEUE}
