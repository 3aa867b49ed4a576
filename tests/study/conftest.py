import pytest

import protestwire as pw
from tests.exports.conftest import filled  # noqa: F401


@pytest.fixture
def project(database, database_url):
    with pw.open(database_url) as opened:
        yield opened
