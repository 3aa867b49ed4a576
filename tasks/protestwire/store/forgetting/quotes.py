"""Articles' words in reports, events and corrections. Needs `choosing.choose`."""

from collections.abc import Mapping
from typing import Literal

from protestwire.schema.field_types import Text, WordList
from protestwire.schema.fields import FIELDS
from protestwire.store.database import Cursor, NamedRow, records
from protestwire.store.events.fact_columns import REPORT_COLUMNS

# The fields that hold what an article wrote, and not a code, a number or the gazetteer's name.
LISTS = [field for field in FIELDS if type(field) is WordList]
PHRASES = [field.name for field in FIELDS if type(field) is Text and field.name != "place_basis"]
SIZE = ("size_text", "size_low", "size_high")

Table = Literal[
    "pinned_reports", "event_reports", "event_checks", "event_corrections", "article_check_events"
]

_OWN_TEXT = """concat_ws(E'\\n', title, text) AS own_text,
    ARRAY(SELECT text FROM sentences WHERE article_id = articles.article_id ORDER BY position)
        AS own_sentences"""

# A second coding merges the reports anew, so any report of that country and year may be in it.
_TOUCHED_COPIES = """
CREATE TEMPORARY TABLE touched_copies ON COMMIT DROP AS
SELECT article_check_id, number
FROM article_check_events JOIN article_checks USING (article_check_id)
WHERE article_id IN (TABLE losing UNION SELECT article_id FROM printings)
   OR event_id IN (SELECT event_id FROM event_checks JOIN touched_checks USING (check_id))
   OR (article_check_id, number) IN
       (SELECT article_check_id, number FROM article_check_reports JOIN losing USING (article_id))
   OR is_second AND article_count > 1 AND article_id IN (
       SELECT own.article_id FROM event_reports AS own
       JOIN (SELECT DISTINCT coalesce(country_code, '') AS code, event_date AS day
             FROM event_reports JOIN losing USING (article_id)) AS lost
         ON coalesce(own.country_code, '') = code AND abs(own.event_date - day) <= 366
       WHERE own.article_id IN (SELECT article_id FROM article_checks WHERE is_second))"""


def note_touched(cursor: Cursor) -> None:
    """The checks of every event that the chosen articles had a part in, before they are erased.

    One event's facts pass to another by a merge or a split, so all of a correction's count.
    """
    cursor.execute(
        """CREATE TEMPORARY TABLE losing ON COMMIT DROP AS
           SELECT article_id FROM going UNION SELECT article_id FROM trimmed;

           CREATE TEMPORARY TABLE touched_checks ON COMMIT DROP AS
           WITH RECURSIVE touched AS (
               SELECT check_id, correction_id, event_id FROM event_checks
               WHERE check_id IN
                         (SELECT check_id FROM pinned_reports JOIN losing USING (article_id))
                  OR event_id IN (SELECT event_id FROM event_reports JOIN losing USING (article_id))
               UNION
               SELECT other.check_id, other.correction_id, other.event_id
               FROM touched, LATERAL (
                   SELECT * FROM event_checks WHERE event_id = touched.event_id
                   UNION ALL
                   SELECT * FROM event_checks WHERE correction_id = touched.correction_id) AS other)
           SELECT check_id FROM touched"""
    )
    cursor.execute(_TOUCHED_COPIES)


def texts_behind_checks(cursor: Cursor) -> dict[int, str]:
    """For each touched check, all that its event's articles and pins say now."""
    cursor.execute(
        """SELECT check_id, concat_ws(E'\\n',
                   (SELECT string_agg(concat_ws(E'\\n', title, text), E'\\n') FROM articles
                    WHERE article_id IN (
                        SELECT article_id FROM event_reports WHERE event_id = checked.event_id
                        UNION
                        SELECT article_id FROM pinned_reports JOIN event_checks USING (check_id)
                        WHERE event_id = checked.event_id)),
                   (SELECT string_agg(array_to_string(sentence_texts, E'\\n'), E'\\n')
                    FROM pinned_reports WHERE check_id = checked.check_id))
           FROM event_checks AS checked JOIN touched_checks USING (check_id)"""
    )
    return dict(cursor.fetchall())


def blank_the_gone(cursor: Cursor) -> None:
    """A report that has lost its article keeps what `event_ids` shows, for those who cited it."""
    emptied = [f"{name} = '{{}}'" for name in ("words", *(field.name for field in LISTS))]
    emptied += [f"{name} = NULL" for name in (*PHRASES, *SIZE)]
    is_gone = "NOT EXISTS (SELECT FROM articles WHERE article_id = event_reports.article_id)"
    cursor.execute(
        f"""DELETE FROM pinned_reports WHERE article_id IN (SELECT article_id FROM going);
            UPDATE event_reports SET {", ".join(emptied)}, spans = '[]'
            WHERE {is_gone};
            DELETE FROM report_vectors WHERE report_id IN (
                SELECT report_id FROM event_reports
                WHERE {is_gone}
                   OR article_id IN (SELECT article_id FROM trimmed WHERE is_reverted))"""
    )


def pins(cursor: Cursor) -> list[NamedRow]:
    """Those that may quote another article, or another version of their own."""
    cursor.execute(
        f"""SELECT pin.ctid::text AS address, pin.*, {_OWN_TEXT},
                   is_inherited OR article_id IN (TABLE losing) AS is_borrowed
            FROM pinned_reports AS pin JOIN touched_checks USING (check_id)
            LEFT JOIN articles USING (article_id)"""
    )
    return records(cursor)


def reports(cursor: Cursor) -> list[NamedRow]:
    """Likewise. A pinned report is filled in from its pin."""
    cursor.execute(
        f"""SELECT report.ctid::text AS address, report.*, {_OWN_TEXT}
            FROM event_reports AS report JOIN articles USING (article_id)
            WHERE article_id IN (SELECT article_id FROM trimmed) OR pinned_to IN
                (SELECT event_id FROM event_checks JOIN touched_checks USING (check_id))"""
    )
    return records(cursor)


def checks(cursor: Cursor) -> list[NamedRow]:
    cursor.execute(
        "SELECT ctid::text AS address, * FROM event_checks WHERE check_id IN (TABLE touched_checks)"
    )
    return records(cursor)


def corrections(cursor: Cursor) -> list[NamedRow]:
    cursor.execute(
        """SELECT ctid::text AS address, description FROM event_corrections WHERE correction_id IN
               (SELECT correction_id FROM event_checks JOIN touched_checks USING (check_id))"""
    )
    return records(cursor)


def told_events(cursor: Cursor) -> list[NamedRow]:
    """The checking queue's touched copies of events, each with all that it may still `quote`."""
    checked = ", ".join([*PHRASES, SIZE[0], *(f"{field.name}::text" for field in LISTS)])
    cursor.execute(
        f"""SELECT told.ctid::text AS address, told.*, concat_ws(E'\\n',
                   (SELECT string_agg(concat_ws(E'\\n', title, text), E'\\n') FROM articles
                    WHERE article_id IN (
                        SELECT checks.article_id UNION SELECT article_id FROM article_check_reports
                        WHERE (article_check_id, number) = (told.article_check_id, told.number))),
                   (SELECT string_agg(concat_ws(E'\\n', {checked}), E'\\n') FROM event_checks
                    WHERE event_id = told.event_id AND check_id IN (TABLE touched_checks))) AS quote
            FROM article_check_events AS told JOIN touched_copies USING (article_check_id, number)
            JOIN article_checks AS checks USING (article_check_id)"""
    )
    return records(cursor)


def update(cursor: Cursor, table: Table, row: NamedRow, values: Mapping[str, object]) -> None:
    if changes := {name: value for name, value in values.items() if value != row[name]}:
        settings = ", ".join(f"{name} = %({name})s" for name in changes)
        cursor.execute(
            f"UPDATE {table} SET {settings} WHERE ctid = %(address)s::tid",
            changes | {"address": row["address"]},
        )


def pin_what_remains(cursor: Cursor) -> None:
    """A check that has lost all that its person saw holds for the other reports, or else ends."""
    cursor.execute(
        f"""DELETE FROM pinned_reports
            WHERE check_id IN (TABLE touched_checks) AND sentence_texts = '{{}}';

            INSERT INTO pinned_reports
                (check_id, is_inherited, dismissed_keys, sentence_texts, {REPORT_COLUMNS})
            SELECT check_id, true, '{{}}', sentence_texts, {REPORT_COLUMNS}
            FROM (SELECT check_id, event_id AS checked_id FROM event_checks JOIN touched_checks
                  USING (check_id) WHERE replaced_by IS NULL) AS standing
            JOIN event_reports AS report
                ON checked_id IN (event_id, pinned_to) AND NOT is_withdrawn,
            LATERAL (SELECT array_agg(text ORDER BY position) AS sentence_texts FROM sentences
                     WHERE article_id = report.article_id AND position = ANY(positions)) AS told
            WHERE cardinality(sentence_texts) = cardinality(positions)
              AND NOT EXISTS (SELECT FROM pinned_reports WHERE check_id = standing.check_id);

            UPDATE event_checks AS checked SET replaced_by = correction_id
            WHERE check_id IN (TABLE touched_checks) AND replaced_by IS NULL
              AND NOT EXISTS (SELECT FROM pinned_reports WHERE check_id = checked.check_id)"""
    )


def trim_events(cursor: Cursor) -> None:
    """To what their reports and checks still say, so that no word waits for the merge."""

    def said(value: str) -> str:
        return f"""(SELECT {value} FROM event_reports WHERE event_id = event.event_id
                    UNION SELECT {value} FROM event_checks
                    WHERE event_id = event.event_id AND replaced_by IS NULL)"""

    kept = [
        f"""{field.name} = ARRAY(
                SELECT phrase FROM unnest({field.name}) WITH ORDINALITY AS _ (phrase, turn)
                WHERE phrase IN {said(f"unnest({field.name})")} ORDER BY turn)"""
        for field in LISTS
    ]
    kept += [
        f"{name} = CASE WHEN {quoted} IN {said(quoted)} THEN {name} END"
        for name, quoted in [*zip(PHRASES, PHRASES, strict=True), *((n, SIZE[0]) for n in SIZE)]
    ]
    cursor.execute(
        f"""UPDATE all_events AS event SET {", ".join(kept)} WHERE event_id IN (
                SELECT event_id FROM event_reports JOIN losing USING (article_id)
                UNION SELECT event_id FROM event_checks JOIN touched_checks USING (check_id))"""
    )
