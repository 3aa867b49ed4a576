"""Forms that have been dealt with, so that one that is sent twice does nothing twice."""

from protestwire.store.database import Cursor, one_row


def earlier_answer(cursor: Cursor, form_key: str) -> str | None:
    """None if the form is new. It waits for a transaction that is dealing with the same one."""
    cursor.execute(
        "INSERT INTO submitted_forms (form_key) VALUES (%s) ON CONFLICT DO NOTHING", [form_key]
    )
    if cursor.rowcount:
        return None
    cursor.execute("SELECT led_to FROM submitted_forms WHERE form_key = %s", [form_key])
    return str(one_row(cursor)[0])


def answer(cursor: Cursor, form_key: str, address: str) -> None:
    cursor.execute(
        """UPDATE submitted_forms SET led_to = %s WHERE form_key = %s;
           DELETE FROM submitted_forms WHERE form_key IN (
               SELECT form_key FROM submitted_forms WHERE submitted_at < now() - interval '1 hour'
               FOR UPDATE SKIP LOCKED)""",
        [address, form_key],
    )
