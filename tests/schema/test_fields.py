"""The declarations of an event's fields agree with the database and the manual."""

import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs import write_codebook
from protestwire.errors import ProtestwireError
from protestwire.exports.typed_filters import parse_filters
from protestwire.schema import fields as declarations
from protestwire.schema.categories import FORMS
from protestwire.schema.dates import EventDate, When
from protestwire.schema.fields import COLUMNS, Facts
from protestwire.schema.labels import KINDS
from protestwire.schema.places import Place
from protestwire.schema.sizes import Size
from protestwire.store.views.exports import columns_of
from tests.support import query

DECLARATION = """
    response: Annotated[
        str | None,
        OneOf(
            "What the police did.",
            ("watched", "dispersed", "opened_fire"),
            merge=lambda responses: next(filter(None, responses), None),
            is_published=True,
            is_correctable=True,
        ),
    ] = None
"""
MIGRATION = """
ALTER TABLE all_events ADD response text;
ALTER TABLE event_reports ADD response text;
ALTER TABLE event_checks ADD response text;
ALTER TABLE pinned_reports ADD response text;
ALTER TABLE article_check_events ADD response text;
ALTER VIEW event_details RENAME TO former_details;
CREATE VIEW event_details AS
SELECT former_details.*, response FROM former_details JOIN events USING (event_id);
COMMENT ON VIEW event_details IS 'One row for each event.';
COMMENT ON COLUMN event_details.response IS 'What the police did.';
"""


def stored(database, relation):
    with database.transaction() as cursor:
        return {column.name: column for column in columns_of(cursor, relation)}


@pytest.mark.parametrize("relation", ["events", "event_details"])
def test_analysts_read_the_declared_names_types_and_meanings(database, relation):
    columns = stored(database, relation)
    assert [columns.get(column.name) for column in COLUMNS] == list(COLUMNS)


def test_events_has_no_undeclared_column(database):
    assert stored(database, "events").keys() == {"event_id", *(column.name for column in COLUMNS)}


@pytest.mark.parametrize(
    "table",
    ["all_events", "event_reports", "event_checks", "pinned_reports", "article_check_events"],
)
def test_the_copies_of_events_have_its_columns_and_types(database, table):
    """Their comments may differ: one article's size is not the highest of several."""
    names = tuple(column.name for column in COLUMNS)
    types = f"""SELECT attname, format_type(atttypid, atttypmod), attnotnull FROM pg_attribute
                WHERE attrelid = '{{}}'::regclass AND attname IN {names} ORDER BY 1"""
    assert query(database, types.format(table)) == query(database, types.format("events"))


def test_the_codebook_is_current(database):
    written = write_codebook.PAGE.read_text(encoding="utf-8")
    assert written == write_codebook.current_page(database), "Run `make codebook`."
    assert all(column.meaning in written for column in COLUMNS)


names = st.text(min_size=1)
dates = st.builds(EventDate, st.builds(When), st.just(False)) | st.builds(
    EventDate, st.builds(When, precision=st.just("day")), st.just(True)
)
VALUES = {
    "kind": st.none() | st.sampled_from(KINDS),
    "date": st.none() | dates,
    "place": st.none() | st.builds(Place, country_code=names, district=st.none() | names),
    "size": st.none() | st.builds(Size, text=names),
    "organisations": st.lists(names).map(tuple),
    "participants": st.lists(names).map(tuple),
    "confidence": st.floats(0, 1),
    "forms": st.lists(st.sampled_from(FORMS), unique=True).map(tuple),
    "is_violent": st.none() | st.booleans(),
    "killed": st.none() | st.integers(0, 9),
    "last_date": st.none() | st.dates(),
}


@given(st.builds(Facts, **VALUES))
def test_facts_come_back_from_their_row_in_any_order_of_columns(facts):
    row = facts.to_row()
    assert list(row) == [column.name for column in COLUMNS]
    assert Facts.from_row(dict(reversed(row.items()))) == facts


def test_filters_are_given_as_text_or_as_values():
    as_text = {"from": "2021-03-01", "country": "india, NA", "min_confidence": "0", "checked": "no"}
    as_values = {
        "from": date(2021, 3, 1),
        "country": ("IN", "NA"),
        "min_confidence": 0.0,
        "checked": False,
    }
    assert parse_filters(as_text).given == parse_filters(as_values).given == as_values
    assert parse_filters({"to": None, "kind": [], "source": " "}).given == {}


@pytest.mark.parametrize(
    "typed",
    [
        {"colour": "red"},
        {"from": 2021},
        {"from": "2021-02-01", "to": "2021-01-01"},
        {"country": 7},
        {"kind": ["riot"]},
        {"min_confidence": "high"},
        {"min_confidence": 1.5},
        {"checked": "perhaps"},
        {"text": "x" * 301},
    ],
)
def test_a_bad_filter_is_refused_without_naming_a_flag(typed):
    with pytest.raises(ProtestwireError) as refusal:
        parse_filters(typed)
    assert "--" not in str(refusal.value)


def test_a_new_field_is_one_declaration_and_one_migration(database, tmp_path):
    """In a process whose schema/fields.py has the declaration, and that is otherwise the same."""
    source, heading = (
        Path(declarations.__file__).read_text(),
        '    """What is known of an event."""',
    )
    (tmp_path / "fields.py").write_text(source.replace(heading, heading + DECLARATION))
    query(database, MIGRATION)
    program = f"""import protestwire.schema
protestwire.schema.__path__.insert(0, {str(tmp_path)!r})
from tests.schema.new_field import use
use({str(tmp_path / "release")!r})"""
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True)
    changes = query(database, "SELECT description FROM event_corrections")
    assert changes == [("Changed the response from dispersed to opened_fire",)]
