"""The sites whose news is collected, and how each is doing."""

from fastapi import APIRouter, Response

from protestwire.store.collecting import links, sources
from protestwire.workflows.collecting.sources import called, set_paused
from protestwire_pages.access import Manager, Reader
from protestwire_pages.requests import reading, writing

router = APIRouter()

FAILURES_LISTED = 50


@router.get("/sources")
def show(request: Reader) -> Response:
    with reading() as cursor:
        name = called(cursor, request.text("name")).name if request.text("name") else None
        return request.page(
            "sources.html",
            sources=sources.health(cursor),
            chosen=name,
            feeds=sources.feeds(cursor, name) if name else [],
            failures=links.failures(cursor, name, FAILURES_LISTED) if name else [],
        )


@router.post("/sources")
def pause_or_resume(request: Manager) -> Response:
    with writing() as cursor:
        set_paused(cursor, request.text("name"), request.text("action") == "pause")
    return request.go_to("/sources")
