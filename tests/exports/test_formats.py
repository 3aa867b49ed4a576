import csv
import gc
import io
import json
import resource
from dataclasses import replace
from datetime import date, datetime

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError
from protestwire.exports import xlsx
from protestwire.exports.drafts import drafted
from protestwire.exports.formats import FORMATS, write_table
from protestwire.schema.tables import Column, Table
from tests.exports.samples import invoke
from tests.support import query

TYPES = {
    "text": "text",
    "names": "list",
    "size": "integer",
    "latitude": "number",
    "longitude": "number",
    "day": "date",
    "is_reprint": "boolean",
}
NOTHING = (None, [], None, None, None, None, None)
FULL = ("=1+1 北京", ["@a", "b"], 300, -22.5, 15.25, date(2021, 3, 1), True)

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=12)
ROWS = st.lists(
    st.tuples(
        st.none() | TEXTS | TEXTS.map(lambda text: text * 300),
        st.lists(TEXTS, max_size=2),
        st.none() | st.integers(0, 2**31 - 1) | st.just(2**31 - 1),
        st.none() | st.floats(-90, 90),
        st.none() | st.floats(-180, 180),
        st.none() | st.dates(),
        st.none() | st.booleans(),
    ),
    max_size=4,
)


def table_of(*rows):
    columns = tuple(Column(name, type, f"About {name}.") for name, type in TYPES.items())
    return Table("events", "Events.", columns, len(rows), iter(rows))


def written(format_name, *rows, **options):
    file = io.BytesIO()
    write_table(table_of(*rows), file, format_name, **options)
    file.seek(0)
    return file


@settings(max_examples=30)
@given(ROWS)
def test_any_rows_come_back(rows):
    parquet = pq.read_table(written("parquet", *rows)).to_pylist()
    assert [tuple(row.values()) for row in parquet] == rows

    features = json.load(written("geojson", *rows))["features"]
    assert [feature["properties"]["text"] for feature in features] == [row[0] for row in rows]

    text = io.TextIOWrapper(written("csv", *rows, verbatim=True), "utf-8", newline="")
    assert [row["text"] for row in csv.DictReader(text)] == [row[0] or "" for row in rows]

    stata = pd.read_stata(written("dta", *rows), convert_dates=False)
    assert [[None if pd.isna(cell) else cell for cell in row] for row in stata.to_numpy()] == [
        [text or "", "; ".join(names), *numbers, day and (day - date(1960, 1, 1)).days, is_reprint]
        for text, names, *numbers, day, is_reprint in rows
    ]


def test_csv_guards_text_but_not_numbers():
    assert written("csv", FULL, NOTHING).read().decode().splitlines()[1:] == [
        "'=1+1 北京,'@a; b,300,-22.5,15.25,2021-03-01,true",
        ",,,,,,",
    ]


def test_geojson_draws_no_point_for_a_country(filled):
    query(
        filled, "UPDATE events SET (region, place_precision) = (NULL, 'country') WHERE latitude < 0"
    )
    for layout in ("events", "mentions", "acled"):
        printed = invoke("export", "-", "--format", "geojson", "--layout", layout).stdout
        points = (one["geometry"] for one in json.loads(printed)["features"])
        assert {tuple(point["coordinates"]) for point in points if point} == {(73.9, 18.5)}


def test_geojson_has_longitude_first_and_keeps_the_unplaced():
    features = json.load(written("geojson", FULL, NOTHING))["features"]
    point = {"type": "Point", "coordinates": [15.25, -22.5]}
    assert [feature["geometry"] for feature in features] == [point, None]
    assert features[0]["properties"]["day"] == "2021-03-01"


def test_stata_has_dates_and_labels():
    with pd.read_stata(written("dta", FULL, NOTHING), iterator=True) as reader:
        assert reader.variable_labels()["size"] == "About size."
        assert reader.read().day.tolist() == [pd.Timestamp("2021-03-01"), pd.NaT]


def test_a_sheet_has_real_types_and_no_formula():
    sheet = openpyxl.load_workbook(written("xlsx", FULL, ("#N/A", *NOTHING[1:]))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [
        *(("=1+1 北京", "s"), ("@a; b", "s"), (300, "n"), (-22.5, "n"), (15.25, "n")),
        *((datetime(2021, 3, 1), "d"), (True, "b")),
    ]
    assert sheet["A3"].data_type == "s"


def test_what_a_sheet_cannot_hold_is_changed_with_a_warning(caplog):
    row = ("😀" * 20_000, ["a\x0bb\uffff"], None, None, None, date(1848, 2, 22), None)
    long, control, *_, day, _ = openpyxl.load_workbook(written("xlsx", row)).active[2]
    assert (long.value, control.value, day.value) == ("😀" * 16_383 + "…", "a�b�", "1848-02-22")
    assert len(caplog.messages) == 3


def test_too_many_rows_for_a_sheet_are_refused():
    with pytest.raises(ProtestwireError, match="1,048,576"):
        xlsx.write(replace(table_of(), size=xlsx.MOST_ROWS + 1), io.BytesIO())


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("rows", [1, 300])
@pytest.mark.parametrize("format_name", FORMATS)
def test_no_room_is_one_error_that_names_the_place(format_name, rows, tmp_path):
    """A workbook of one row fails in its archive, and a longer one in its sheet."""
    room = written(format_name, *[FULL] * rows).getbuffer().nbytes // 2
    limits, table = resource.getrlimit(resource.RLIMIT_FSIZE), table_of(*[FULL] * rows)
    with pytest.raises(ProtestwireError, match=r"Cannot write .*(events\.out|TMPDIR)"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with drafted(tmp_path / "events.out", id) as draft, draft.open("wb") as file:
                write_table(table, file, format_name)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    gc.collect()
    assert not list(tmp_path.iterdir())
