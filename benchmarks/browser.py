"""Times the pages of the `protestwire up` that serves this home: browser.py [ADDRESS]

It draws a sample, which stays. Its labels and corrections are undone.
"""

import re
import statistics
import sys
from collections.abc import Callable
from functools import partial
from html import unescape
from time import perf_counter

import httpx

from protestwire.cli.output import print_table
from protestwire.launcher.logins import ADMIN, passwords
from protestwire.launcher.names import PAGES
from protestwire.settings import Settings

REPEATS = 20
PATHS = (
    "",
    "?page=500",
    "?country=India&kind=demonstration&from=2015-01-01",
    "?text=police",
    "?source=Wikipedia+Current+events&checked=no",
    "?text=-police",
    "review",
    "review/uncertain",
    "review/random",
    "review/second",
    "review/disputes",
    "corrections",
    "models",
    "gaps",
    "download",
)


def timed(request: Callable[[], httpx.Response]) -> float:
    started = perf_counter()
    request().raise_for_status()
    return perf_counter() - started


def form_of(client: httpx.Client, path: str) -> dict[str, str]:
    fields = re.findall(r'name="(\w+)" value="([^"]*)"', client.get(path).text)
    return {name: unescape(value) for name, value in reversed(fields)}


def main(address: str = "http://127.0.0.1:8080") -> None:
    client = httpx.Client(
        base_url=f"{address}{PAGES}/", trust_env=False, timeout=120, follow_redirects=True
    )
    login = {"username": ADMIN, "password": passwords(Settings.from_environment())[ADMIN]}
    token = client.post(f"{address}/auth/token", json=login).json()["access_token"]
    client.cookies["_token"] = token
    times = {"the first page": [timed(partial(client.get, ""))]}
    events = re.findall(r"events/pw-\w+", client.get("").text)[:REPEATS]

    def send(path: str, form: dict[str, str]) -> float:
        return timed(partial(client.post, path, data=form))

    times["draw a sample"] = [send("review/samples", form_of(client, "review"))]
    form = form_of(client, "review/uncertain") | {"answer": "demonstration"}
    times["the first label"] = [send("review/uncertain", form)]
    send("review/uncertain/undo", form)
    for path in PATHS:
        times[f"/{path}"] = [timed(partial(client.get, path)) for _ in range(REPEATS)]
    times["an event"] = [timed(partial(client.get, event)) for event in events]

    for event in events:
        rejection = form_of(client, event) | {"action": "reject"}
        times.setdefault("reject an event", []).append(send(event, rejection))
        send("corrections/undo", form_of(client, event))
        label = form_of(client, "review/uncertain") | {"answer": "demonstration"}
        times.setdefault("label, and get the next", []).append(send("review/uncertain", label))
    for _ in events:
        send("review/uncertain/undo", form)
    rows = [
        (name, f"{statistics.median(each):.2f}", f"{max(each):.2f}") for name, each in times.items()
    ]
    print_table(["", "median seconds", "slowest"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
