"""One request: its values, its transaction and its answer."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cache
from secrets import token_hex
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import PackageLoader
from psycopg2.errors import DeadlockDetected, LockNotAvailable
from starlette.datastructures import FormData

from protestwire.places import typed
from protestwire.reports import templating
from protestwire.schema.fields import FILTERS
from protestwire.settings import Settings
from protestwire.store import embedded
from protestwire.store.database import Cursor, Database, connected, limit_waiting
from protestwire.store.views.exports import snapshot
from protestwire.text.cleaning import storable

SECONDS_TO_WAIT = 15
LARGEST_NUMBER = 10**8

TEMPLATES = templating.environment(PackageLoader("protestwire_pages"))
TEMPLATES.filters["written"] = typed.written
TEMPLATES.globals["nonce"] = token_hex


class Refused(Exception):
    """Shown as a page. The message says what to do next."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Paging:
    """`name` is its parameter in the URL."""

    name: str
    number: int
    size: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def cut(self, rows: Sequence[Any]) -> Sequence[Any]:
        return rows[self.offset : self.offset + self.size]


@dataclass
class PageRequest:
    http: Request
    user: str = ""
    may_write: bool = False
    token: str = ""
    may_manage: bool = False
    form: FormData = field(default_factory=FormData)

    def text(self, name: str) -> str:
        """From the form, or else the URL."""
        return storable(str(self.form.get(name, self.http.query_params.get(name, ""))))

    def number(self, name: str, default: int = 0) -> int:
        text = self.text(name).strip() or str(default)
        if not text.isdecimal() or len(text) >= len(str(LARGEST_NUMBER)):
            raise Refused(400, f"`{name}` must be a whole number. Check the address.")
        return int(text)

    @property
    def filters(self) -> dict[str, list[str]]:
        """Those in the address, for links that keep them."""
        query = self.http.query_params
        return {name: list(filter(None, query.getlist(name))) for name in FILTERS}

    def paging(self, size: int, name: str = "page") -> Paging:
        return Paging(name, max(self.number(name, 1), 1), size)

    def url(self, path: str, **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value}, doseq=True)
        return f"{self.http.scope['root_path']}{path}{'?' if given else ''}{given}"

    def query(self, **changes: object) -> str:
        """This page's, with those parameters replaced."""
        pairs = self.http.query_params.multi_items()
        kept = [pair for pair in pairs if pair[0] not in (*changes, "done")]
        return "?" + urlencode([pair for pair in (*kept, *changes.items()) if pair[1]])

    def page(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        return HTMLResponse(templating.render(TEMPLATES, template, request=self, **values), status)

    def go_to(self, path: str, **query: object) -> RedirectResponse:
        return RedirectResponse(self.url(path, **query), 303)


def page_database() -> AbstractContextManager[Database]:
    return connected(_database_url(), page_settings())


@contextmanager
def reading() -> Iterator[Cursor]:
    with page_database() as database, snapshot(database) as cursor:
        yield cursor


@contextmanager
def writing() -> Iterator[Cursor]:
    with page_database() as database, database.transaction() as cursor:
        limit_waiting(cursor, SECONDS_TO_WAIT)
        try:
            yield cursor
        except (LockNotAvailable, DeadlockDetected) as error:
            raise Refused(
                503, "A run or an import holds these rows. Nothing is saved: try again shortly."
            ) from error


@cache
def page_settings() -> Settings:
    return Settings.from_environment()


@cache
def _database_url() -> str:
    return page_settings().database_url or embedded.url(page_settings())
