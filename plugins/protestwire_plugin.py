"""Serves the pages from Airflow's API server, and links them from its navigation."""

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from airflow.plugins_manager import AirflowPlugin
from airflow.sdk.configuration import conf

from protestwire.launcher.names import PAGES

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


_ROOT = urlsplit(conf.get("api", "base_url", fallback="") or "").path.rstrip("/")


class ProtestwirePlugin(AirflowPlugin):
    name = "protestwire"
    fastapi_apps = [{"name": "protestwire", "app": LatePages(), "url_prefix": PAGES}]  # noqa: RUF012
    # With no url_route it opens in a tab of its own. Airflow's frame would block links to articles.
    external_views = [  # noqa: RUF012
        {"name": "Events", "href": f"{_ROOT}{PAGES}/", "destination": "nav", "nav_top_level": True}
    ]
