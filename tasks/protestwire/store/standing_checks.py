"""What every run asks of the corrections. `event_checks` would load the slow event rules."""

from collections.abc import Sequence

from protestwire.store.database import Cursor
from protestwire.store.fact_columns import FACT_COLUMNS, facts_in


def inherit_pins(cursor: Cursor, article_ids: Sequence[str]) -> None:
    """From other printings of their stories, so that a correction outlives any one of them."""
    cursor.execute(
        f"""INSERT INTO pinned_reports (check_id, article_id, is_inherited, positions,
                                        sentence_texts, dismissed_keys, words, {FACT_COLUMNS})
            SELECT DISTINCT check_id, heir.article_id, true, positions, sentence_texts,
                   dismissed_keys, words, {facts_in("pin")}
            FROM pinned_reports AS pin JOIN event_checks USING (check_id)
            JOIN articles AS pinned USING (article_id)
            JOIN articles AS heir ON coalesce(heir.duplicate_of, heir.article_id)
                                   = coalesce(pinned.duplicate_of, pinned.article_id)
            WHERE replaced_by IS NULL AND heir.article_id = ANY(%s) AND NOT EXISTS
                (SELECT FROM pinned_reports
                 WHERE check_id = pin.check_id AND article_id = heir.article_id)""",
        [list(article_ids)],
    )


def any_stand(cursor: Cursor) -> bool:
    cursor.execute("SELECT FROM event_checks WHERE replaced_by IS NULL LIMIT 1")
    return bool(cursor.rowcount)
