"""Serves and links the pages in Airflow's API server, and registers the nightly schedule."""

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from airflow.plugins_manager import AirflowPlugin
from airflow.sdk.configuration import conf

from protestwire.launcher.names import PAGES
from protestwire.launcher.timetable import WholeDaysTimetable

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send


class LatePages:
    """Imported at the first request, since every task loads this file too."""

    @cached_property
    def app(self) -> "ASGIApp":
        from protestwire_pages.app import make_app

        return make_app()

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        await self.app(scope, receive, send)


class FinalSlash:
    """Airflow answers the pages' bare prefix itself, with its own "not found"."""

    def __init__(self, app: "ASGIApp") -> None:
        self.app = app

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        answer = self.app
        if scope["type"] == "http" and scope["path"] in (PAGES, f"{_ROOT}{PAGES}"):
            from starlette.responses import RedirectResponse

            query = scope["query_string"].decode("latin-1")
            answer = RedirectResponse(f"{_ROOT}{PAGES}/{'?' if query else ''}{query}")
        await answer(scope, receive, send)


_ROOT = urlsplit(conf.get("api", "base_url", fallback="") or "").path.rstrip("/")
_APPS = [{"name": "protestwire", "app": LatePages(), "url_prefix": PAGES}]
# With no url_route they open in a tab of their own: Airflow's frame would block the links to
# articles. Keep two or more, since Airflow 3.3 draws a lone one as a button that does nothing.
_LINKS = [
    {"name": name, "href": f"{_ROOT}{PAGES}/{path}", "destination": "nav"}
    for name, path in (("Protest events", ""), ("Review", "review"), ("Models", "models"))
]
_MIDDLEWARES = [{"name": "protestwire final slash", "middleware": FinalSlash}]
_TIMETABLES = [WholeDaysTimetable]


class ProtestwirePlugin(AirflowPlugin):
    name = "protestwire"
    fastapi_apps = _APPS
    fastapi_root_middlewares = _MIDDLEWARES
    external_views = _LINKS
    timetables = _TIMETABLES
