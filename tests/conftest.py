import gc
import os
import runpy
import uuid
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest
from hypothesis import HealthCheck, settings

from protestwire.readers.base import ReadOptions
from protestwire.readers.files import growing
from protestwire.settings import Settings, keras_variables
from protestwire.store import embedded
from protestwire.store.database import open_database
from protestwire.store.migrations import migrate
from protestwire.workflows.pipeline import run_pipeline

os.environ.update(keras_variables())
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

THRIFT = Path(__file__).parent / "thrifty/sitecustomize.py"
GUARD = Path(__file__).parent / "quick/sitecustomize.py"
SLOW_FIXTURES = {"server_url", "outside_data"}
LONGEST = (
    ("tests/cluster/test_topology", "tests/dags/"),
    ("tests/pages/", "tests/workflows/test_coder_learning"),
)


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="Leave out the tests that use a database or outside data or are marked `slow`, and "
        "fail any other that imports TensorFlow or starts a server.",
    )


def pytest_configure(config):
    runpy.run_path(THRIFT)
    if config.option.quick:
        runpy.run_path(GUARD)
    paths = [str((GUARD if config.option.quick else THRIFT).parent), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def pytest_ignore_collect(collection_path, config):
    """A module that is slow as a whole is not even imported, which may take TensorFlow."""
    if config.option.quick and collection_path.match("test_*.py"):
        return b"\npytestmark = pytest.mark.slow\n" in collection_path.read_bytes() or None


def pytest_collection_modifyitems(config, items):
    def is_slow(item):
        return item.get_closest_marker("slow") or not SLOW_FIXTURES.isdisjoint(item.fixturenames)

    if config.option.quick:
        config.hook.pytest_deselected(items=[item for item in items if is_slow(item)])
        items[:] = [item for item in items if not is_slow(item)]
    items[:] = longest_first(items)


def pytest_collection_finish():
    """What was imported stays, so no collection of garbage need walk it."""
    gc.freeze()


def longest_first(items):
    """Each of two workers starts on a half, and the one that ends first takes the other's last."""
    one, other = ([item for item in items if item.nodeid.startswith(paths)] for paths in LONGEST)
    rest = [item for item in items if not item.nodeid.startswith(sum(LONGEST, ()))]
    cut = max(len(items) // 2 - len(one), 0)
    return one + rest[:cut] + other + rest[cut:]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own installation."""
    for name in ("DATABASE_URL", "INBOX", "MODEL", "CODER", "SCHEDULE", "CONTACT"):
        monkeypatch.delenv(f"PROTESTWIRE_{name}", raising=False)
    monkeypatch.setenv("PROTESTWIRE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_wait_for_fresh_files(monkeypatch):
    monkeypatch.setattr(growing, "SECONDS_OF_QUIET", 0)


@pytest.fixture(scope="session")
def server_url(tmp_path_factory):
    with embedded.running(Settings(home=tmp_path_factory.mktemp("server"))) as url:
        # Nothing on this server outlives the tests. Those that crash one start their own.
        administer(url, "ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
        yield url


def administer(server_url, *statements):
    with closing(psycopg2.connect(server_url)) as connection:
        connection.autocommit = True
        for statement in statements:
            connection.cursor().execute(statement)


def create_database(server_url, name, template="template1"):
    administer(server_url, f"CREATE DATABASE {name} TEMPLATE {template}")
    return server_url.replace(f"/{embedded.DATABASE}?", f"/{name}?")


@pytest.fixture(scope="session")
def migrated_template(server_url):
    with closing(psycopg2.connect(create_database(server_url, "migrated"))) as connection:
        migrate(connection)
    return "migrated"


@pytest.fixture
def database_url(server_url, migrated_template, monkeypatch, request):
    """A database on a real server, selected as a user would select it.

    It is empty, unless the test uses `database`, which would only migrate it.
    """
    name = f"test_{uuid.uuid4().hex}"
    template = migrated_template if "database" in request.fixturenames else "template1"
    url = create_database(server_url, name, template)
    monkeypatch.setenv("PROTESTWIRE_DATABASE_URL", url)
    yield url
    administer(server_url, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database(database_url):
    with open_database(Settings.from_environment()) as opened:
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
