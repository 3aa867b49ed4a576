import base64
import hashlib
import hmac
import re
from contextlib import closing

import psycopg2
import pytest
from psycopg2.extensions import parse_dsn

from protestwire.errors import ProtestwireError
from protestwire.settings import Settings
from protestwire.store import airflow_schema
from protestwire.store.database import Database
from tests.exports.samples import invoke
from tests.support import query

FORBIDDEN = [
    "DELETE FROM events",
    "UPDATE article_threshold SET threshold = 0",
    "INSERT INTO later VALUES (1)",
    "TRUNCATE articles CASCADE",
    "DROP VIEW acled_events",
    "CREATE TABLE mine ()",
    "CREATE TEMPORARY TABLE mine ()",
    "CREATE SCHEMA mine",
    "SELECT * FROM runs",
    f"SELECT * FROM {airflow_schema.NAME}.connection",
]


def ask(url, statement):
    with closing(psycopg2.connect(url)) as connection:
        connection.readonly = False  # the role's default is a courtesy, and not what stops it
        return query(Database({}, connection, Settings.from_environment()), statement)


def admit(name):
    return invoke("analyst", name).stdout.strip()


def is_password(database, name, password):
    """The test server goes by the account, so the stored SCRAM secret is checked instead."""
    secret = dict(query(database, "SELECT rolname, rolpassword FROM pg_authid"))[name]
    _, rounds, salt, _, server_key = re.split("[$:]", secret)
    salted = hashlib.pbkdf2_hmac("sha256", password.encode(), base64.b64decode(salt), int(rounds))
    return hmac.digest(salted, b"Server Key", "sha256") == base64.b64decode(server_key)


def test_an_analyst_reads_and_does_nothing_else(filled, role, monkeypatch):
    query(filled, "GRANT CREATE ON SCHEMA public TO PUBLIC")  # as before PostgreSQL 15
    url = admit(role)
    with filled.transaction() as cursor:
        airflow_schema.ensure(cursor)
        cursor.execute(f"CREATE TABLE {airflow_schema.NAME}.connection ()")
        cursor.execute("CREATE TABLE later (number int)")
    assert ask(url, "SELECT current_user, count(*) FROM later") == [(role, 0)]
    for statement in FORBIDDEN:
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            ask(url, statement)
    monkeypatch.setenv("PROTESTWIRE_DATABASE_URL", url)
    assert "Wrote 7 events" in invoke("export", "--release", "v1").stderr


def test_a_role_is_renewed_and_removed_but_never_taken_over(database, role):
    first, second = (parse_dsn(admit(role))["password"] for _ in range(2))
    assert (is_password(database, role, first), is_password(database, role, second)) == (
        False,
        True,
    )
    assert "Removed" in invoke("analyst", role, "--remove").stderr
    for arguments, message in [
        ([role, "--remove"], "no role"),
        (["protestwire"], "left as it is"),
        (["protestwire", "--remove"], "left as it is"),
        (["é" * 32], "63 bytes"),
        (["public"], "reserved"),
    ]:
        with pytest.raises(ProtestwireError, match=message):
            invoke("analyst", *arguments)


def test_a_plain_owner_can_migrate_and_needs_createrole(database, database_url, role, monkeypatch):
    owner = f"{role[:8]}_owner"
    query(database, f'CREATE ROLE "{owner}" LOGIN; CREATE SCHEMA AUTHORIZATION "{owner}"')
    query(database, f'ALTER ROLE "{owner}" SET search_path = "{owner}"')
    owners_url = database_url.replace("//protestwire@", f"//{owner}@")
    monkeypatch.setenv("PROTESTWIRE_DATABASE_URL", owners_url)
    with pytest.raises(ProtestwireError, match="CREATEROLE"):
        admit(role)

    query(database, f'ALTER ROLE "{owner}" CREATEROLE')
    result = invoke("analyst", role)
    assert "may still create temporary tables" in result.stderr
    assert ask(result.stdout.strip(), "SELECT count(*) FROM weekly_counts") == [(0,)]
    assert "Removed" in invoke("analyst", role, "--remove").stderr


def test_on_the_embedded_server_the_role_needs_no_password(
    database, role, server_url, tmp_path_factory, monkeypatch
):
    elsewhere = admit(role)
    (home,) = tmp_path_factory.getbasetemp().glob("server[0-9]")
    monkeypatch.setenv("PROTESTWIRE_HOME", str(home))
    monkeypatch.delenv("PROTESTWIRE_DATABASE_URL")
    url = admit(role)
    assert parse_dsn(url) == parse_dsn(server_url) | {"user": role}
    assert ask(url, "SELECT count(*) FROM event_details") == [(0,)]

    assert "used elsewhere" in invoke("analyst", role, "--remove").stderr
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        ask(url, "SELECT * FROM event_details")
    assert ask(elsewhere, "SELECT count(*) FROM event_details") == [(0,)]
