"""What every run asks of the corrections. `event_checks` would load the coder's libraries."""

from collections.abc import Sequence

from protestwire.store.database import Cursor
from protestwire.store.events.fact_columns import FACT_COLUMNS, facts_in


def inherit_pins(cursor: Cursor, article_ids: Sequence[str]) -> None:
    """From other printings of their stories, so that a correction outlives any one of them."""
    cursor.execute(
        f"""INSERT INTO pinned_reports (check_id, article_id, is_inherited, positions,
                                        sentence_texts, dismissed_keys, words, spans, reported_on,
                                        tie_breaker, is_added, {FACT_COLUMNS})
            SELECT DISTINCT check_id, successor.article_id, true, positions, sentence_texts,
                   dismissed_keys, words, spans, successor.published_on, tie_breaker, is_added,
                   {facts_in("pin")}
            FROM pinned_reports AS pin JOIN event_checks USING (check_id)
            JOIN articles AS pinned USING (article_id)
            JOIN articles AS successor ON coalesce(successor.duplicate_of, successor.article_id)
                                   = coalesce(pinned.duplicate_of, pinned.article_id)
            WHERE replaced_by IS NULL AND successor.article_id = ANY(%s) AND NOT EXISTS
                (SELECT FROM pinned_reports
                 WHERE check_id = pin.check_id AND article_id = successor.article_id)""",
        [list(article_ids)],
    )


def any_stand(cursor: Cursor) -> bool:
    cursor.execute("SELECT FROM event_checks WHERE replaced_by IS NULL LIMIT 1")
    return bool(cursor.rowcount)
