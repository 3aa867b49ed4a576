"""The routes behind one login, their headers, and what is shown when one fails."""

import logging
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path

from airflow.api_fastapi.core_api.security import requires_authenticated
from fastapi import Depends, FastAPI, Request, Response
from starlette.exceptions import HTTPException

from protestwire.errors import ProtestwireError, TransientError
from protestwire.reports.assets import ASSETS
from protestwire_pages import (
    estimates,
    events,
    labelling,
    logging_in,
    models,
    overview,
    review,
    sources,
)
from protestwire_pages.checking import corrections, queue
from protestwire_pages.requests import TEMPLATES, PageRequest, Refused

log = logging.getLogger(__name__)

HEADERS = {
    # The charts style themselves inline.
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self' {logging_in.SCRIPT_HASH}; "
        "style-src 'self' 'unsafe-inline'; "
        "img-src data: blob:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_ASSETS = ASSETS | {
    file.name: file.read_text for file in (Path(__file__).parent / "static").iterdir()
}


def make_app() -> FastAPI:
    app = FastAPI(dependencies=[Depends(requires_authenticated())], openapi_url=None)
    for module in (
        overview,
        estimates,
        events,
        corrections,
        queue,
        review,
        labelling,
        models,
        sources,
    ):
        app.include_router(module.router)
    app.get("/static/{name}")(_asset)
    app.api_route("/{anything:path}", methods=["GET", "HEAD", "POST"])(_nothing)
    app.exception_handler(HTTPException)(_log_in)
    app.middleware("http")(_answer)
    TEMPLATES.globals["release"] = version("protestwire")
    return app


def _asset(name: str) -> Response:
    if name not in _ASSETS:
        _nothing()
    media_type = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(_ASSETS[name](), 200, {"Cache-Control": "private, max-age=86400"}, media_type)


def _nothing() -> None:
    raise Refused(404, "There is no such page. Start again from the overview.")


def _log_in(request: Request, error: HTTPException) -> Response:
    if error.status_code not in (401, 403):
        return _problem(request, error.status_code, f"{error.detail}. Reload the page.")
    return logging_in.ask_to_log_in(request)


async def _answer(request: Request, route: Callable[[Request], Awaitable[Response]]) -> Response:
    try:
        response = await route(request)
    except Refused as error:
        response = _problem(request, error.status, str(error))
    except ProtestwireError as error:
        response = _problem(request, 503 if isinstance(error, TransientError) else 400, str(error))
    except Exception:
        log.exception("The page %r failed", request.url.path)
        advice = "Nothing was saved. Try again, and see the API server's log for the cause."
        response = _problem(request, 500, f"This page failed. {advice}")
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _problem(request: Request, status: int, message: str) -> Response:
    return PageRequest(request).page("problem.html", status, message=message)
