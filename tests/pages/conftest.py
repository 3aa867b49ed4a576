"""Headless Chromium, against one real Airflow API server that serves the pages to all tests.

`site` gives a test the database as it was when just migrated. `site.log_in(user, path)` is a page
in the browser, and `site.client(user)` an HTTP client, which is cheaper. The users are admin,
coder1, coder2 and guest, a viewer. A test that runs DAGs also asks for `scheduler`.
"""

import os
import shutil
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from protestwire.launcher import environment, logins, services
from protestwire.launcher.names import EVALUATE, NIGHTLY, RETRAIN
from protestwire.launcher.rest import Api
from protestwire.settings import Settings
from protestwire.store import airflow_schema
from protestwire.store.database import Database, open_database
from tests.conftest import create_database
from tests.dags.serving import finished_runs
from tests.support import query

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SECONDS_TO_WAIT = 90


@dataclass
class Site:
    api: Api
    database: Database
    passwords: dict
    variables: dict
    airflow_variables: dict
    tokens: dict = field(default_factory=dict)
    get_browser: Callable | None = None
    faults: list = field(default_factory=list)

    @property
    def address(self):
        return f"{self.api.address}/protestwire/"

    @property
    def browser(self):
        return self.get_browser()

    def log_in(self, user, path=""):
        page = self._new_page()
        cookie = {"name": "_token", "value": self._token(user), "url": self.api.address}
        page.context.add_cookies([cookie])
        watch(page, self.faults, self.api.address)
        page.goto(path or "./")
        return page

    def log_in_by_form(self, user, path=""):
        """Airflow's own, which must lead back to the page that was asked for."""
        page = self._new_page()
        page.goto(path or "./")
        page.fill("[name=username]", user)
        page.fill("[name=password]", self.passwords[user])
        page.click("button[type=submit]")
        page.wait_for_url(self.address + path)
        watch(page, self.faults, self.api.address)
        return page

    def client(self, user=None):
        cookies = {"_token": self._token(user)} if user else {}
        return httpx.Client(
            base_url=self.address,
            cookies=cookies,
            trust_env=False,
            verify=False,  # It is plain HTTP, and loading the certificates takes time.
            timeout=SECONDS_TO_WAIT,
        )

    def _new_page(self):
        page = self.browser.new_context(base_url=self.address).new_page()
        page.set_default_timeout(1000 * SECONDS_TO_WAIT)
        return page

    def _token(self, user):
        if user not in self.tokens:
            login = {"username": user, "password": self.passwords[user]}
            answer = self.client().post(f"{self.api.address}/auth/token", json=login)
            self.tokens[user] = answer.json()["access_token"]
        return self.tokens[user]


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
    """Not for the session: while Playwright is open, no other test can run an event loop."""
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not program:
        pytest.skip("chromium is not on PATH. Install it, or set CHROMIUM to Chrome's program")
    expect.set_options(timeout=1000 * SECONDS_TO_WAIT)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="session")
def served(server_url, migrated_template, tmp_path_factory):
    variables = {f"PROTESTWIRE_{name}": "" for name in ("INBOX", "MODEL", "CODER")} | {
        "PROTESTWIRE_DATABASE_URL": create_database(server_url, "pages", migrated_template),
        "PROTESTWIRE_HOME": str(tmp_path_factory.mktemp("pages")),
        "PROTESTWIRE_USERS": "coder1:coder, coder2:USER, guest:viewer",
    }
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, value)
            settings = Settings.from_environment()
            settings.inbox_folder().mkdir()
            database = stack.enter_context(open_database(settings))
            port = services.free_port(0)
            airflows = environment.variables(database, port)
        keep_first_rows(database)
        api = Api(f"http://{environment.HOST}:{port}", settings)
        site = Site(api, database, logins.passwords(settings), variables, airflows)

        def answers():
            with suppress(httpx.TransportError):
                return site.client().get("")

        with environment.preparing(database):
            airflow = stack.enter_context(
                services.running(["migrate", "api-server"], api, airflows)
            )
            airflow.wait_until(answers)
        yield site


def tables_of(database, schema):
    """But those that record the migrations."""
    listed = f"SELECT tablename FROM pg_tables WHERE schemaname = '{schema}' AND tablename !~ '^_'"
    return [name for (name,) in query(database, listed)]


def keep_first_rows(database):
    """The few that migrations insert, such as the threshold."""
    query(database, "CREATE SCHEMA first_rows")
    for table in tables_of(database, "public"):
        if query(database, f"SELECT 1 FROM ONLY {table} LIMIT 1"):
            query(database, f"CREATE TABLE first_rows.{table} AS TABLE ONLY {table}")


def reset(database):
    statements = [
        # Or a run that is given an earlier test's number would wait for that test's lock.
        "SELECT pg_advisory_unlock_all()",
        "SET LOCAL session_replication_role = replica",  # No trigger fires.
        f"TRUNCATE {', '.join(tables_of(database, 'public'))} RESTART IDENTITY",
        *(
            f"INSERT INTO {table} OVERRIDING SYSTEM VALUE TABLE first_rows.{table}"
            for table in tables_of(database, "first_rows")
        ),
    ]
    query(database, "; ".join(statements))


@pytest.fixture
def site(served, monkeypatch, request):
    for name, value in served.variables.items():
        monkeypatch.setenv(name, value)
    reset(served.database)
    browsers = set()

    def get_browser():
        browsers.add(browser := request.getfixturevalue("browser"))
        return browser

    site = replace(served, get_browser=get_browser, faults=[])
    yield site
    for browser in browsers:
        for context in browser.contexts:
            context.close()
    assert site.faults == []


@pytest.fixture
def scheduler(site):
    """The rest of Airflow, for this test alone. The first nightly run has ended."""
    query(site.database, f"TRUNCATE {airflow_schema.NAME}.dag_run CASCADE")
    started_at = datetime.now(UTC)
    site.api.make_pools()
    components = ["dag-processor", "scheduler"]
    with services.running(components, site.api, site.airflow_variables) as airflow:
        airflow.wait_until(
            lambda: site.api.has_parsed_since(started_at, [NIGHTLY, RETRAIN, EVALUATE])
        )
        finished_runs(site.api, 1)
        yield
