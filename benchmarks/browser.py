"""Times every page on a generated archive and on a tenth of it: browser.py [ARTICLES]

Each archive has a home and an API server of its own, which are thrown away. The two are asked in
turn. Pages are those of PATHS, and whatever they link to.
"""

import re
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from html import unescape
from pathlib import Path
from time import perf_counter
from unittest.mock import patch

import httpx
from generated_archive import check_a_sample, generate

from protestwire.cli.output import print_table
from protestwire.launcher import environment, services
from protestwire.launcher.logins import ADMIN, passwords
from protestwire.launcher.names import PAGES
from protestwire.launcher.rest import Api
from protestwire.settings import Settings
from protestwire.store.database import open_database

REPEATS = 5
# A page that is slower than this in all is asked no more.
SECONDS_PER_PAGE = 3
# Downloads, which are no pages.
FILES = ("download", "report", "estimates")
CHECKED = 60
PATHS = (
    "",
    "?page=100",
    "?country=China",
    "?kind=demonstration",
    "?country=India&kind=demonstration&from=2015-01-01",
    "?from=2024-10-01",
    "?from=2010-01-01",
    "?from=2010-07-01&to=2020-06-30",
    "?checked=no",
    "?form=riot",
    "?text=police",
    "?source=Outlet+9&checked=no",
    "check",
    "check?sample=1",
    "check?from=2024-01-01",
    "samples",
    "samples?count=yes",
    "review",
    "review/uncertain",
    "review/random",
    "review/second",
    "review/disputes",
)


@contextmanager
def served(home: Path, articles: int) -> Iterator[httpx.Client]:
    variables = {"PROTESTWIRE_HOME": str(home), "PROTESTWIRE_DATABASE_URL": ""}
    with ExitStack() as stack:
        with patch.dict("os.environ", variables):
            settings = Settings.from_environment()
            database = stack.enter_context(open_database(settings))
            started = perf_counter()
            generate(database, articles)
            check_a_sample(database, CHECKED)
            print(f"Made {articles:,} articles in {perf_counter() - started:.0f} s", flush=True)
            environment.prepare(database)
            port = services.free_port(0)
            airflows = environment.variables(database, port)
        address = f"http://{environment.HOST}:{port}"
        client = httpx.Client(
            base_url=f"{address}{PAGES}/", trust_env=False, timeout=600, follow_redirects=True
        )
        login = {"username": ADMIN, "password": passwords(settings)[ADMIN]}

        def logs_in() -> bool:
            with suppress(httpx.TransportError):
                answer = client.post(f"{address}/auth/token", json=login)
                client.cookies["_token"] = answer.json()["access_token"]
            return bool(client.cookies)

        running = services.running(["api-server"], Api(address, settings), airflows)
        stack.enter_context(running).wait_until(logs_in)
        yield client


def form_of(client: httpx.Client, path: str) -> dict[str, str]:
    fields = re.findall(r'name="(\w+)" value="([^"]*)"', client.get(path).text)
    return {name: unescape(value) for name, value in reversed(fields)}


def pages(client: httpx.Client) -> dict[str, str]:
    """The path of each by its name. Of those that differ only in an id, the first."""
    found = {f"/{path}": path for path in PATHS}
    unread = ["", "check", "samples", "review"]
    for path in unread:
        answer = client.get(path)
        for link, query in re.findall(rf'href="{PAGES}/([^"?#]*)([^"#]*)', answer.text):
            name = "/" + re.sub(r"[\w-]*\d[\w-]*", "ID", link)
            if name not in found and not link.startswith(("static/", *FILES)):
                found[name] = link + unescape(query)
                unread.append(found[name])
    return found


def seconds(request: Callable[[], httpx.Response]) -> float:
    started = perf_counter()
    request().raise_for_status()
    return perf_counter() - started


def view(client: httpx.Client, path: str) -> float:
    return seconds(partial(client.get, path))


def draw_sentences(client: httpx.Client) -> float:
    return seconds(partial(client.post, "review/samples", data=form_of(client, "review")))


def label(client: httpx.Client) -> float:
    form = form_of(client, "review/uncertain") | {"answer": "demonstration"}
    return seconds(partial(client.post, "review/uncertain", data=form))


def compared(name: str, *timers: Callable[[], float], repeats: int = REPEATS) -> list[str]:
    rounds: list[list[float]] = []
    while len(rounds) < repeats and sum(map(sum, rounds)) < SECONDS_PER_PAGE:
        try:
            rounds.append([timer() for timer in timers])
        except httpx.HTTPStatusError as error:
            return [name, "", "", f"status {error.response.status_code}"]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    return [name, f"{small:.3f}", f"{large:.3f}", f"{large / small:.1f}"]


def main(articles: int = 1_000_000) -> None:
    sizes = (articles // 10, articles)
    with tempfile.TemporaryDirectory() as homes, ExitStack() as stack:
        clients = [stack.enter_context(served(Path(homes, str(size)), size)) for size in sizes]
        # First, so that the queues have something to show.
        draw = compared("draw sentences", *(partial(draw_sentences, c) for c in clients), repeats=1)
        paths = list(map(pages, clients))
        rows = [
            compared(
                name, *(partial(view, c, own[name]) for c, own in zip(clients, paths, strict=True))
            )
            for name in paths[0]
            if name in paths[1]
        ]
        rows.append(compared("label, and get the next", *(partial(label, c) for c in clients)))
    headers = ["median seconds", *(f"{size:,} articles" for size in sizes), "ratio"]
    print_table(headers, [*rows, draw])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
