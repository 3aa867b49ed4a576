"""Every event of a database that holds one file, to be scored."""

from protestwire.events.pairing import FoundMention
from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor, records
from protestwire.store.events.fact_columns import facts_in


def by_record(cursor: Cursor) -> list[FoundMention]:
    """A mention's `text` is the position of its article in the file, from 0."""
    cursor.execute(
        f"""SELECT records.record, event_id, told.spans, title, {facts_in("all_events")},
                   ARRAY(SELECT text FROM sentences WHERE article_id = articles.article_id
                         ORDER BY position) AS sentences
            FROM all_events
            JOIN (SELECT event_id, article_id, jsonb_agg(spans) AS spans FROM event_reports
                  WHERE NOT is_withdrawn GROUP BY 1, 2) AS told USING (event_id)
            JOIN articles USING (article_id) JOIN records USING (article_id)
            ORDER BY 1, 2"""
    )
    found = []
    for row in records(cursor):
        # The title is sentence -1.
        texts = [*row["sentences"], row["title"] or ""]
        phrases = tuple(
            (role, texts[sentence][start:end])
            for spans in row["spans"]
            for sentence, start, end, role in spans
        )
        found.append(FoundMention(row["record"] - 1, row["event_id"], Facts.from_row(row), phrases))
    return found
