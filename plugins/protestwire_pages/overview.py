"""The overview, its download, and the full lists behind its excerpts."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from tempfile import TemporaryFile
from typing import BinaryIO

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from starlette.background import BackgroundTask

from protestwire.errors import ProtestwireError
from protestwire.exports import formats, typed_filters
from protestwire.reports.overview import contents, self_contained
from protestwire.schema.filters import Filters
from protestwire.store.counts import tallies
from protestwire.store.database import Cursor
from protestwire.store.views import exports, overview, status
from protestwire.store.views.export_layouts import LAYOUTS
from protestwire.workflows.study.scopes import scoped
from protestwire_pages import estimates
from protestwire_pages.access import Reader
from protestwire_pages.filters import filter_form, filters_of
from protestwire_pages.requests import PageRequest, page_database, reading

router = APIRouter()

EVENTS_PER_PAGE = 25
ROWS_PER_PAGE = 50


@router.get("/")
def show(request: Reader) -> Response:
    paging = request.paging(EVENTS_PER_PAGE)
    with reading() as cursor:
        form = filter_form(cursor)
        try:
            filters = filters_of(cursor, request)
        except ProtestwireError as error:
            filters = _scope_alone(cursor, request)
            return request.page("overview.html", 400, problem=error, filters=filters, **form)
        shown = contents(cursor, filters, paging.size, paging.offset)
        shown["validated"] = estimates.card(cursor, request, filters)
        is_due = tallies.is_due(cursor)
    page = request.page(
        "overview.html", problem=None, filters=filters, paging=paging, **form, **shown
    )
    # A run folds only at its end, which for a backfill may be days away.
    page.background = BackgroundTask(_fold) if is_due else None
    return page


@router.get("/download")
def download(request: Reader) -> Response:
    name = formats.format_named(request.text("format") or "csv")
    layout = LAYOUTS.get(request.text("layout") or "events")
    if not name or not layout:
        raise ProtestwireError(
            f"The formats are {', '.join(formats.FORMATS)}, and the layouts {', '.join(LAYOUTS)}."
        )
    # Whole before it is sent, so that a failure is never taken for a shorter file.
    file = TemporaryFile()  # noqa: SIM115
    with reading() as cursor:
        filters = filters_of(cursor, request)
        formats.write_table(exports.table(cursor, layout, filters), file, name)
    stem = f"{layout.name}-{filters.scope.name}" if filters.scope else layout.name
    headers = {"Content-Disposition": f'attachment; filename="{stem}.{name}"'}
    media_type = "text/csv" if name == "csv" else "application/octet-stream"
    return StreamingResponse(_pieces(file), 200, headers, media_type)


@router.get("/report")
def report(request: Reader) -> Response:
    with reading() as cursor:
        page = self_contained(cursor, filters_of(cursor, request))
    headers = {"Content-Disposition": 'attachment; filename="report.html"'}
    return Response(page, 200, headers, "text/html")


@router.get("/estimates")
def download_estimates(request: Reader) -> Response:
    file = TemporaryFile()  # noqa: SIM115
    with reading() as cursor:
        table = estimates.table(cursor, request, filters_of(cursor, request))
        formats.write_table(table, file, "csv")
    headers = {"Content-Disposition": f'attachment; filename="{table.name}.csv"'}
    return StreamingResponse(_pieces(file), 200, headers, "text/csv")


@router.get("/runs")
def runs(request: Reader) -> Response:
    paging = request.paging(ROWS_PER_PAGE)
    with reading() as cursor:
        # One more shows whether there is another page.
        rows = status.recent_runs(cursor, paging.size + 1, paging.offset)
    return request.page("list.html", what="runs", rows=rows, paging=paging)


@router.get("/rejects")
def rejects(request: Reader) -> Response:
    paging = request.paging(ROWS_PER_PAGE)
    with reading() as cursor:
        rows = overview.rejects(cursor, paging.size, paging.offset)
    return request.page("list.html", what="rejects", rows=rows, paging=paging)


@router.get("/gaps")
def gaps(request: Reader) -> Response:
    paging = request.paging(ROWS_PER_PAGE)
    with reading() as cursor:
        filters = filters_of(cursor, request)
        rows = overview.gaps(cursor, filters, paging.size, paging.offset)
    return request.page("list.html", what="gaps", rows=rows, paging=paging, filters=filters)


def _fold() -> None:
    with suppress(ProtestwireError), page_database() as database:
        tallies.fold(database)


def _scope_alone(cursor: Cursor, request: PageRequest) -> Filters:
    """So that mending another filter does not change the scope."""
    with suppress(ProtestwireError):
        return scoped(cursor, typed_filters.parse_filters({"scope": request.text("scope")}))
    return scoped(cursor, typed_filters.parse_filters({}))


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")
