"""Headless Chromium, against an Airflow that `protestwire up` has started."""

import json
import os
import shutil
from contextlib import ExitStack
from dataclasses import dataclass, field

import httpx
import pytest
from playwright.sync_api import Browser, expect, sync_playwright

from protestwire.launcher.rest import Api
from protestwire.settings import Settings
from protestwire.store.database import Database, open_database
from tests.dags.serving import finished_runs, up

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SECONDS_TO_WAIT = 90


@dataclass
class Site:
    api: Api
    database: Database
    browser: Browser
    passwords: dict
    variables: dict
    faults: list = field(default_factory=list)

    @property
    def address(self):
        return f"{self.api.address}/protestwire/"

    def log_in(self, user, path=""):
        """Through Airflow's own form, which must lead back to the page that was asked for."""
        page = self.browser.new_context(base_url=self.address).new_page()
        page.set_default_timeout(1000 * SECONDS_TO_WAIT)
        page.goto(path or "./")
        page.fill("[name=username]", user)
        page.fill("[name=password]", self.passwords[user])
        page.click("button[type=submit]")
        page.wait_for_url(self.address + path)
        watch(page, self.faults, self.api.address)
        return page

    def client(self, user=None):
        client = httpx.Client(base_url=self.address, trust_env=False, timeout=SECONDS_TO_WAIT)
        if user:
            login = {"username": user, "password": self.passwords[user]}
            token = client.post(f"{self.api.address}/auth/token", json=login).json()
            client.cookies["_token"] = token["access_token"]
        return client


def watch(page, faults, own):
    """Notes a script's error, a dialog, a breach of the policy, and any request to elsewhere."""

    def is_own(url):
        return url.removeprefix("blob:").startswith((own, "data:"))

    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.on("request", lambda sent: is_own(sent.url) or faults.append(sent.url))


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not program:
        pytest.skip("chromium is not on PATH. Install it, or set CHROMIUM to Chrome's program")
    expect.set_options(timeout=1000 * SECONDS_TO_WAIT)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("pages")
    variables = {f"PROTESTWIRE_{name}": "" for name in ("DATABASE_URL", "INBOX", "MODEL")}
    variables |= {
        "PROTESTWIRE_HOME": str(home),
        "PROTESTWIRE_USERS": "coder1:user, coder2:USER, guest:viewer",
    }
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, value)
            _, api, banner = stack.enter_context(up("--no-watch"))
            database = stack.enter_context(open_database(Settings.from_environment()))
            passwords = json.loads((home / "airflow/passwords.json").read_text())
            assert not any(password in banner for password in passwords.values())
            finished_runs(api, 1)
        yield Site(api, database, browser, passwords, variables)


@pytest.fixture
def site(served, monkeypatch):
    """With no news, labels or corrections."""
    for name, value in served.variables.items():
        monkeypatch.setenv(name, value)
    with served.database.transaction() as cursor:
        cursor.execute(
            """TRUNCATE articles, files, seen_files, all_events, event_reports, event_corrections,
                        labelled_articles, samples, model_promotions RESTART IDENTITY CASCADE;
               TRUNCATE event_backlog"""
        )
    served.faults.clear()
    yield served
    for context in served.browser.contexts:
        context.close()
    assert served.faults == []
