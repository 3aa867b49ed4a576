"""The overview, its download, and the full lists behind its excerpts."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import BinaryIO

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from protestwire.errors import ProtestwireError
from protestwire.exports import formats, typed_filters
from protestwire.exports.table import Filters
from protestwire.models.labels import KINDS
from protestwire.reports.overview import contents
from protestwire.store import exports, overview, reports
from protestwire.store.export_layouts import LAYOUTS
from protestwire_pages.access import Reader
from protestwire_pages.visit import Visit, reading

router = APIRouter()

EVENTS_PER_PAGE = 25
ROWS_PER_PAGE = 50
SOURCES_SUGGESTED = 1_000
_PROTEST = ",".join(sorted(set(KINDS) - {"armed_militancy"}))
KIND_CHOICES = {"": "any", **{kind: kind for kind in KINDS}, _PROTEST: "all but militancy"}


@router.get("/")
def show(visit: Reader) -> Response:
    paging = visit.paging(EVENTS_PER_PAGE)
    with reading() as cursor:
        form = {
            "kinds": KIND_CHOICES,
            "countries": overview.country_choices(cursor),
            "sources": overview.source_choices(cursor, SOURCES_SUGGESTED),
        }
        try:
            filters = _filters(visit)
        except ProtestwireError as error:
            return visit.page("overview.html", 400, problem=error, filters=Filters(), **form)
        shown = contents(cursor, filters, paging.size, paging.offset)
    return visit.page(
        "overview.html", problem=None, filters=filters, paging=paging, **form, **shown
    )


@router.get("/download")
def download(visit: Reader) -> Response:
    name = formats.format_named(visit.text("format") or "csv")
    layout = LAYOUTS.get(visit.text("layout") or "events")
    if not name or not layout:
        raise ProtestwireError(
            f"The formats are {', '.join(formats.FORMATS)}, and the layouts {', '.join(LAYOUTS)}."
        )
    # Whole before it is sent, so that a failure is never taken for a shorter file.
    file = TemporaryFile()  # noqa: SIM115
    with reading() as cursor:
        formats.write_table(exports.table(cursor, layout, _filters(visit)), file, name)
    headers = {"Content-Disposition": f'attachment; filename="{layout.name}.{name}"'}
    media_type = "text/csv" if name == "csv" else "application/octet-stream"
    return StreamingResponse(_pieces(file), 200, headers, media_type)


@router.get("/runs")
def runs(visit: Reader) -> Response:
    paging = visit.paging(ROWS_PER_PAGE)
    with reading() as cursor:
        # One more shows whether there is another page.
        rows = reports.recent_runs(cursor, paging.size + 1, paging.offset)
    return visit.page("list.html", what="runs", rows=rows, paging=paging)


@router.get("/rejects")
def rejects(visit: Reader) -> Response:
    paging = visit.paging(ROWS_PER_PAGE)
    with reading() as cursor:
        rows = overview.rejects(cursor, paging.size, paging.offset)
    return visit.page("list.html", what="rejects", rows=rows, paging=paging)


@router.get("/gaps")
def gaps(visit: Reader) -> Response:
    paging = visit.paging(ROWS_PER_PAGE)
    with reading() as cursor:
        rows = overview.gaps(cursor, _filters(visit), paging.size, paging.offset)
    return visit.page("list.html", what="gaps", rows=rows, paging=paging)


def _filters(visit: Visit) -> Filters:
    def listed(name: str) -> list[str]:
        given = map(typed_filters.words, visit.request.query_params.getlist(name))
        return list(filter(None, given))

    first, last = (typed_filters.day(visit.text(name)) for name in ("from", "to"))
    if first and last and first > last:
        raise ProtestwireError(f"The first day, {first}, is after the last, {last}.")
    checked = visit.text("checked").lower()
    if checked not in ("", "yes", "no"):
        raise ProtestwireError("`checked` is yes or no.")
    return Filters(
        first,
        last,
        typed_filters.country_codes(listed("country")),
        typed_filters.kind_names(listed("kind")),
        source=typed_filters.words(visit.text("source")),
        text=typed_filters.words(visit.text("text")),
        is_checked=checked == "yes" if checked else None,
    )


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")
