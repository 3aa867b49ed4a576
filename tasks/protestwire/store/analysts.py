"""Login roles that can only read. No migration makes them: that would need CREATEROLE."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

import psycopg2
from psycopg2 import sql
from psycopg2.extensions import encrypt_password

from protestwire.errors import ProtestwireError, first_line
from protestwire.store.database import Cursor, Database, one_row

LONGEST_NAME = 63
# The role's comment. No role without it is ever changed.
MARK = "protestwire analyst"
# The ledger, which holds paths and raw records, the models' weights, and feeds' addresses.
PRIVATE = """runs run_files files records seen_files unreadable_files rejected_records
    shared_blocks model_files model_chunks source_feeds source_links"""

_GRANT = """
    COMMENT ON ROLE {role} IS {mark};
    ALTER ROLE {role} LOGIN PASSWORD {password};
    ALTER ROLE {role} IN DATABASE {database} SET default_transaction_read_only = on;
    ALTER ROLE {role} IN DATABASE {database} SET search_path = {schema};
    GRANT CONNECT ON DATABASE {database} TO {role};
    GRANT USAGE ON SCHEMA {schema} TO {role};
    REVOKE ALL ON {tables} FROM {role};
    GRANT SELECT ON {readable} TO {role};
    ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA {schema} GRANT SELECT ON TABLES TO {role}"""
_REVOKE = """
    ALTER ROLE {role} IN DATABASE {database} RESET ALL;
    ALTER DEFAULT PRIVILEGES FOR ROLE {owner} IN SCHEMA {schema} REVOKE ALL ON TABLES FROM {role};
    REVOKE ALL ON {tables} FROM {role};
    REVOKE ALL ON SCHEMA {schema} FROM {role};
    REVOKE ALL ON DATABASE {database} FROM {role}"""
# What every role has through PUBLIC cannot be taken from one alone. The pipeline keeps it.
_SHARED_RIGHTS = {
    "create temporary tables": (
        "has_database_privilege(%s, current_database(), 'TEMP')",
        """GRANT TEMP ON DATABASE {database} TO {owner}, CURRENT_USER;
           REVOKE TEMP ON DATABASE {database} FROM PUBLIC""",
    ),
    "create tables": (
        "has_schema_privilege(%s, current_schema(), 'CREATE')",
        """GRANT CREATE ON SCHEMA {schema} TO {owner}, CURRENT_USER;
           REVOKE CREATE ON SCHEMA {schema} FROM PUBLIC""",
    ),
}


@dataclass(frozen=True)
class Admission:
    is_new: bool
    # Of the rights that all roles of the database shared.
    taken_from_all: list[str]
    still_held: list[str]


def admit(database: Database, name: str, password: str | None) -> Admission:
    # Hashed here, so that it reaches no server log.
    secret = password and encrypt_password(password, name, database.connection, "scram-sha-256")
    with database.transaction() as cursor:
        is_new = not _exists(cursor, name)
        names = {**_names(cursor, name), "mark": sql.Literal(MARK), "password": sql.Literal(secret)}
        _manage(cursor, f"CREATE ROLE {{role}}; {_GRANT}" if is_new else _GRANT, names)
        admission = Admission(is_new, [], [])
        for right, (test, withdrawal) in _SHARED_RIGHTS.items():
            if _holds(cursor, test, name):
                # For all but the owner of the database or schema, this does nothing.
                _manage(cursor, withdrawal, names)
                is_held = _holds(cursor, test, name)
                (admission.still_held if is_held else admission.taken_from_all).append(right)
    return admission


def remove(database: Database, name: str) -> bool:
    """Takes its rights here. Returns whether it is gone, which another database may prevent."""
    with database.transaction() as cursor:
        if not _exists(cursor, name):
            raise ProtestwireError(f"There is no role {name}.")
        names = _names(cursor, name)
        _manage(cursor, f"{_REVOKE}; SAVEPOINT revoked", names)
        try:
            _manage(cursor, "DROP ROLE {role}", names)
        except psycopg2.errors.DependentObjectsStillExist:
            cursor.execute("ROLLBACK TO revoked")
            return False
    return True


def check_name(name: str) -> None:
    if not name.isprintable() or not name.strip() or len(name.encode()) > LONGEST_NAME:
        raise ProtestwireError(f"A role's name is printable text of 1 to {LONGEST_NAME} bytes.")


def url(database: Database, name: str, password: str | None) -> str:
    server = database.connection.info
    host, options = server.host, {}
    if host.startswith("/"):
        address, options = "", {"host": host, "port": str(server.port)}
    else:
        address = f"[{host}]:{server.port}" if ":" in host else f"{host}:{server.port}"
    if "sslmode" in database.parameters:
        options["sslmode"] = database.parameters["sslmode"]
    login = ":".join(quote(part, safe="") for part in (name, password) if part)
    query = urlencode(options, safe="/", quote_via=quote)
    return f"postgresql://{login}@{address}/{quote(server.dbname, safe='')}?{query}".rstrip("?")


def _exists(cursor: Cursor, name: str) -> bool:
    cursor.execute(
        "SELECT shobj_description(oid, 'pg_authid') FROM pg_roles WHERE rolname = %s", [name]
    )
    found = cursor.fetchone()
    if found and found[0] != MARK:
        raise ProtestwireError(
            f"The role {name} was not made by `protestwire analyst`, and is left as it is."
        )
    return found is not None


def _names(cursor: Cursor, role: str) -> dict[str, sql.Composable]:
    cursor.execute(
        """SELECT current_database(), nspname, pg_get_userbyid(relowner),
                  ARRAY(SELECT relname::text FROM pg_class
                        WHERE relnamespace = events.relnamespace AND relowner = events.relowner
                          AND relkind IN ('r', 'p', 'v', 'm') ORDER BY 1)
           FROM pg_class AS events JOIN pg_namespace ON pg_namespace.oid = relnamespace
           WHERE events.oid = 'events'::regclass"""
    )
    database, schema, owner, tables = one_row(cursor)
    readable = [table for table in tables if table not in PRIVATE.split()]
    return {
        "role": sql.Identifier(role),
        "database": sql.Identifier(database),
        "schema": sql.Identifier(schema),
        "owner": sql.Identifier(owner),
        "tables": sql.SQL(", ").join(sql.Identifier(schema, table) for table in tables),
        "readable": sql.SQL(", ").join(sql.Identifier(schema, table) for table in readable),
    }


def _manage(cursor: Cursor, statements: str, names: dict[str, sql.Composable]) -> None:
    try:
        cursor.execute(sql.SQL(statements).format(**names))
    except psycopg2.errors.InsufficientPrivilege as error:
        raise ProtestwireError(
            f"The role {cursor.connection.info.user} may not manage analysts "
            f"({first_line(error)}). Ask the server's administrator to give it CREATEROLE, or to "
            "run this command."
        ) from error


def _holds(cursor: Cursor, test: str, name: str) -> bool:
    cursor.execute(f"SELECT {test}", [name])
    return bool(one_row(cursor)[0])
