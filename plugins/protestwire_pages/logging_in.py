"""The way to Airflow's login form, and back to the very page that was asked for."""

from base64 import b64encode
from hashlib import sha256
from urllib.parse import urlencode, urlsplit

from fastapi import Request, Response

from protestwire.launcher.names import PAGES
from protestwire_pages.requests import PageRequest

# A browser keeps the #part of an address to itself, so only a script can hand it on. It stands in
# the page, since files need a login.
_STEP = "/auth/login"
_SCRIPT = """const link = new URL(document.querySelector("#log-in").href);
link.searchParams.set("next", link.searchParams.get("next") + location.hash);
location.replace(link);"""
SCRIPT_HASH = f"'sha256-{b64encode(sha256(_SCRIPT.encode()).digest()).decode()}'"


def ask_to_log_in(http: Request) -> Response:
    request = PageRequest(http)
    if http.method != "GET" or "text/html" not in http.headers.get("accept", ""):
        # To the page that had the form, since a form's own address may not open.
        came_from = urlsplit(http.headers.get("referer", ""))
        link = _login_form(request, _address(came_from.path, came_from.query))
        return request.page("log_in.html", 401, link=link, script=None)
    if http.url.path == request.url(_STEP):
        link = _login_form(request, request.text("next"))
        return request.page("log_in.html", link=link, script=_SCRIPT)
    return request.go_to(_STEP, next=_address(http.url.path, http.url.query))


def _address(path: str, query: str) -> str:
    return f"{path}?{query}" if query else path


def _login_form(request: PageRequest, back: str) -> str:
    overview = request.url("/")
    query = urlencode({"next": back if back.startswith(overview) else overview})
    return f"{request.url('').removesuffix(PAGES)}/api/v2/auth/login?{query}"
