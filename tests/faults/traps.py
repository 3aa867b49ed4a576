"""Stopping a stage at a known moment: after it has written rows, and before it commits."""

from contextlib import contextmanager

from tests.support import query, wait_until

WAITING = """SELECT pid FROM pg_stat_activity
             WHERE datname = current_database() AND wait_event = 'advisory'"""


def on_insert(database, table, action, condition="true"):
    query(
        database,
        f"""CREATE OR REPLACE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN {action}; RETURN NULL; END $$;
            CREATE TRIGGER fault AFTER INSERT ON {table}
            FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION fault()""",
    )


def mend(database):
    query(database, "DROP FUNCTION fault CASCADE")


@contextmanager
def trap(database, table, condition="true"):
    """Yields a function that waits until a writer of `table` is held. Leaving lets it go on."""
    on_insert(database, table, "PERFORM pg_advisory_xact_lock_shared(1)", condition)
    query(database, "SELECT pg_advisory_lock(1)")
    try:
        yield lambda writers=1: wait_until(lambda: len(query(database, WAITING)) >= writers)
    finally:
        query(database, "SELECT pg_advisory_unlock(1)")
    mend(database)
