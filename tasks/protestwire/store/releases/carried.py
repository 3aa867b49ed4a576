"""The tables that hold people's work, as rows that another database can take.

Numbers, dates and flags are carried as they are. A column that can hold text is carried only if it
is named here, so that no words of an article get out when a table gains one.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import psycopg2

from protestwire.errors import ProtestwireError, first_line
from protestwire.schema.field_types import Text, WordList
from protestwire.schema.fields import COLUMNS, FIELDS
from protestwire.store.database import Cursor, NamedRow, one_row
from protestwire.store.views.exports import streamed

# Those that hold articles' words. They are carried as places in the articles.
PHRASES = {field.name for field in FIELDS if type(field) in (WordList, Text)} - {"place_basis"}
PHRASES |= {"size_text"}
# Those of them that are names, and that the table of events has anyway.
NAMES = PHRASES & {column.name for field in FIELDS for column in field.published_columns}
PEOPLE = {
    *("corrected_by", "undone_by", "drawn_by", "checked_by", "labeller"),
    *("saved_by", "declared_by", "answered_by", "trained_by"),
}
_OF_ANY = {column.name for column in COLUMNS} | PEOPLE | {"article_id", "event_id"}

_IS_STORED = "article_id IN (SELECT article_id FROM articles)"
_TELLING = """ARRAY(SELECT DISTINCT article_id FROM event_reports WHERE NOT is_withdrawn
    AND event_id IN (SELECT event_id FROM event_ids WHERE cited_id = one.event_id) ORDER BY 1)"""
_LIVE_PIN = """(SELECT json_build_object('positions', positions, 'sentence_texts', ARRAY(
        SELECT text FROM sentences WHERE article_id = one.article_id AND position = ANY(positions)
        ORDER BY position))
    FROM event_reports WHERE article_id = one.article_id AND NOT is_withdrawn
      AND pinned_to = (SELECT event_id FROM event_checks WHERE check_id = one.check_id)
    ORDER BY positions && one.positions DESC, positions LIMIT 1)"""


@dataclass(frozen=True)
class Carried:
    name: str
    order: str
    # The columns that can hold text, beside ids, facts and people.
    texts: str = ""
    # SQL on the row `one`: in place of a column, or under a name with _ for whoever writes it out.
    computed: Mapping[str, str] = field(default_factory=dict)
    where: str = "true"
    # Events are found again after the `early` ones are loaded.
    turn: Literal["early", "late"] = "late"
    # On loading: the rows to keep, and a statement on those `given`.
    keeps: str = "true"
    afterwards: str = ""


CARRIED = (
    Carried(
        "event_corrections",
        "correction_id",
        "action description",
        # A description quotes the values that were changed.
        {"description": "initcap(action) || ', from a release'"},
        turn="early",
    ),
    Carried(
        "event_checks",
        "check_id",
        "corrected_fields rejection_reason",
        {
            "_articles": "ARRAY(SELECT DISTINCT article_id FROM pinned_reports "
            f"WHERE check_id = one.check_id ORDER BY 1) || {_TELLING}"
        },
        turn="early",
    ),
    Carried(
        "pinned_reports",
        "check_id, article_id, positions, tie_breaker, place",
        "sentence_texts words spans came_from",
        {"_articles": "ARRAY[article_id]", "_live": _LIVE_PIN},
        _IS_STORED,
        turn="early",
    ),
    Carried("article_samples", "sample_id"),
    Carried("sample_strata", "sample_id, stratum", "stratum"),
    Carried("sampled_articles", "sample_id, position", "stratum"),
    Carried("framed_articles", "article_id, sample_id", "stratum"),
    Carried("framed_events", "sample_id, event_id"),
    Carried("framed_reports", "sample_id, event_id, article_id, positions"),
    Carried("article_checks", "article_check_id", "state", where="state <> 'open'"),
    Carried(
        "article_check_events",
        "article_check_id, number",
        "former_ids",
        {
            "_articles": "ARRAY(SELECT article_id FROM article_checks "
            f"WHERE article_check_id = one.article_check_id) || {_TELLING}"
        },
        "article_check_id IN (SELECT article_check_id FROM article_checks WHERE state <> 'open')",
        # A trigger has noted the events as they are here and now.
        afterwards="""
            DELETE FROM article_check_reports;
            UPDATE article_check_events AS told SET former_ids = given.former_ids FROM {given}
            WHERE (told.article_check_id, told.number) = (given.article_check_id, given.number)""",
    ),
    Carried(
        "article_check_reports",
        "article_check_id, number, article_id, positions",
        where="article_check_id IN "
        "(SELECT article_check_id FROM article_checks WHERE state <> 'open')",
    ),
    Carried("variables", "declared_at", "variable type choices meaning"),
    Carried(
        "variable_answers",
        "answer_id",
        "cited_id answers",
        keeps="cited_id IN (SELECT cited_id FROM issued_event_ids)",
    ),
    Carried("variable_classifiers", "variable", "variable coder classes weights score"),
    Carried("variable_predictions", "event_id, variable", "variable value"),
    Carried("scopes", "scope", "scope filters"),
)
BY_NAME = {table.name: table for table in CARRIED}
# Their rows mean nothing without their article, word for word.
NEEDING_ARTICLES = ("pinned_reports", "sampled_articles", "article_checks")


def columns(cursor: Cursor, table: Carried) -> dict[str, bool]:
    """Whether each is carried."""
    cursor.execute(
        """SELECT attname, coalesce(element.typcategory, own.typcategory) IN ('B', 'D', 'N')
           FROM pg_attribute JOIN pg_type AS own ON own.oid = atttypid
           LEFT JOIN pg_type AS element ON element.oid = own.typelem
           WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum""",
        [table.name],
    )
    named = _OF_ANY.union(table.texts.split())
    return {name: is_wordless or name in named for name, is_wordless in cursor}


def rows(cursor: Cursor, table: Carried) -> Iterator[NamedRow]:
    selected = {name: f'"{name}"' for name in _names(cursor, table)} | dict(table.computed)
    listed = ", ".join(f'{sql} AS "{name}"' for name, sql in selected.items())
    query = f"""SELECT (SELECT to_json(_) FROM (SELECT {listed}) AS _)
                FROM {table.name} AS one WHERE {table.where} ORDER BY {table.order}"""
    return (row for (row,) in streamed(cursor, table.name, query, {}))


def in_use(cursor: Cursor) -> list[str]:
    """Those that have rows."""
    tests = (f"EXISTS (SELECT FROM {table.name} WHERE {table.where})" for table in CARRIED)
    cursor.execute(f"SELECT {', '.join(tests)}")
    return [name for name, has_rows in zip(BY_NAME, one_row(cursor), strict=True) if has_rows]


def clear_open_checks(cursor: Cursor) -> None:
    """They only say what is on somebody's screen, and their numbers are needed."""
    cursor.execute("DELETE FROM article_checks WHERE state = 'open'")


def load(cursor: Cursor, table: Carried, some: Sequence[NamedRow]) -> None:
    """They keep their numbers, so the table must have held no others."""
    names = ", ".join(f'"{name}"' for name in _names(cursor, table))
    given = f"json_populate_recordset(NULL::{table.name}, %(rows)s) AS given"
    try:
        cursor.execute(
            f"""INSERT INTO {table.name} ({names}) OVERRIDING SYSTEM VALUE
                SELECT {names} FROM {given} WHERE {table.keeps};
                {table.afterwards.format(given=given)}""",
            {"rows": json.dumps(some)},
        )
    except (psycopg2.DataError, psycopg2.IntegrityError) as error:
        raise ProtestwireError(
            f"The release's {table.name} do not fit this database: {first_line(error)}."
        ) from error
    cursor.execute(
        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attidentity <> ''",
        [table.name],
    )
    for (name,) in cursor.fetchall():
        cursor.execute(
            f"SELECT setval(pg_get_serial_sequence(%s, %s), max({name})) FROM {table.name}",
            [table.name, name],
        )


def _names(cursor: Cursor, table: Carried) -> list[str]:
    return [name for name, is_carried in columns(cursor, table).items() if is_carried]
