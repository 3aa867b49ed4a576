import uuid

import pytest
from psycopg2.extensions import quote_ident

from tests.exports.samples import ROWS
from tests.support import query


@pytest.fixture
def filled(database, tmp_path, monkeypatch):
    """The sample events, and an empty folder to work in."""
    query(database, ROWS)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return database


@pytest.fixture
def role(database):
    """An awkward name. Roles outlive a database, so those that begin with it are dropped."""
    start = uuid.uuid4().hex[:8]
    yield f'{start} Zoë"; %s {{x}}/@'
    for (name,) in query(database, f"SELECT rolname FROM pg_roles WHERE rolname ~ '^{start}'"):
        name = quote_ident(name, database.connection)
        query(database, f"REASSIGN OWNED BY {name} TO CURRENT_USER; DROP OWNED BY {name} CASCADE")
        query(database, f"DROP ROLE {name}")
