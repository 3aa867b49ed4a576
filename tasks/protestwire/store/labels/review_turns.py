"""The sentence on each labeller's screen, and those that each has skipped."""

from protestwire.store.database import Cursor

# After this, the labeller has probably left.
MINUTES_HELD = 15

_KEY = "md5(concat({}, ' ', {}))"
_OF_ROW = _KEY.format("article_id", "text")
# For a query with those two columns and these parameters.
IS_FREE = f"""{_OF_ROW} NOT IN (
    SELECT sentence_key FROM review_turns
    WHERE CASE WHEN labeller = %(by)s THEN is_skipped AND queue = %(queue)s
               ELSE NOT %(may_share)s AND NOT is_skipped
                    AND shown_at > now() - interval '{MINUTES_HELD} minutes' END)"""


def lock(cursor: Cursor) -> None:
    """So that two who ask at the same moment are served one after the other."""
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire review'))")


def release(cursor: Cursor, queue: str, labeller: str) -> None:
    cursor.execute(
        "DELETE FROM review_turns WHERE labeller = %s AND queue = %s AND NOT is_skipped",
        [labeller, queue],
    )


def note(
    cursor: Cursor,
    queue: str,
    labeller: str,
    article_id: str | None,
    text: str,
    *,
    is_skipped: bool = False,
) -> None:
    cursor.execute(
        f"""INSERT INTO review_turns VALUES (%s, %s, {_KEY.format("%s::text", "%s::text")}, %s)
            ON CONFLICT (labeller, queue, sentence_key) DO UPDATE
            SET (is_skipped, shown_at) = (excluded.is_skipped, excluded.shown_at)""",
        [labeller, queue, article_id, text, is_skipped],
    )


def forget_skips(cursor: Cursor, queue: str, labeller: str) -> None:
    cursor.execute("DELETE FROM review_turns WHERE labeller = %s AND queue = %s", [labeller, queue])
