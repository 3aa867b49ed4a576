import os
import uuid
from contextlib import ExitStack, closing
from pathlib import Path

import psycopg2
import pytest
from hypothesis import HealthCheck, settings

from protestwire.readers.base import ReadOptions
from protestwire.stages.pipeline import run_pipeline
from protestwire.store import embedded
from protestwire.store.database import open_database

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own installation."""
    for name in ("DATABASE_URL", "INBOX", "MODEL", "SCHEDULE"):
        monkeypatch.delenv(f"PROTESTWIRE_{name}", raising=False)
    monkeypatch.setenv("PROTESTWIRE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def server_url(tmp_path_factory):
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PROTESTWIRE_HOME", str(tmp_path_factory.mktemp("server")))
            url = stack.enter_context(embedded.running())
        yield url


@pytest.fixture
def database_url(server_url, monkeypatch):
    """An empty database on a real server, selected as a user would select it."""
    name = f"test_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(server_url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        url = server_url.replace(f"/{embedded.DATABASE}?", f"/{name}?")
        monkeypatch.setenv("PROTESTWIRE_DATABASE_URL", url)
        yield url
        connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database(database_url):
    with open_database() as opened:
        yield opened


@pytest.fixture
def run(database):
    """Runs the whole pipeline, with the shipped model, and returns its summary."""

    def run_on(*paths, **options):
        return run_pipeline(database, paths, ReadOptions(**options), "default")[1]

    return run_on


@pytest.fixture
def outside_data():
    if not os.environ.get("PROTESTWIRE_TEST_DATA"):
        pytest.skip("PROTESTWIRE_TEST_DATA is unset, and outside data is not in the repository")
    return Path(os.environ["PROTESTWIRE_TEST_DATA"])
