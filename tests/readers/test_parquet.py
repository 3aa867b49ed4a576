from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from protestwire.readers.base import LONGEST_RECORD, UnreadableFileError
from protestwire.readers.labelled.sentences import read_labelled
from tests.readers.loading import load

TEXT = "Café staff struck.\n\nPolice left."
MOMENT = datetime(2021, 4, 6, 20, tzinfo=UTC)
LOCAL = pa.timestamp("ns", "Asia/Kolkata")


@pytest.fixture
def save(tmp_path):
    def save_columns(**columns):
        pq.write_table(pa.table(columns), tmp_path / "part-0", compression="zstd")
        return tmp_path / "part-0"

    return save_columns


@pytest.mark.parametrize(
    "column",
    [
        pa.array([MOMENT], LOCAL),
        pa.array([MOMENT], pa.timestamp("ms", "+05:30")),
        pa.array([int(MOMENT.timestamp()) * 10**9 + 1], LOCAL),
        pa.array([datetime(2021, 4, 7, 23, 59)]),
        pa.array([date(2021, 4, 7)]),
        pa.array([[MOMENT]], pa.list_(LOCAL)),
        pa.array(["7 April 2021"]).dictionary_encode(),
    ],
)
def test_a_day_is_the_one_in_its_own_zone(save, column):
    assert load(save(text=[TEXT], date=column)).articles[0].published_on == date(2021, 4, 7)


@pytest.mark.parametrize(
    "column",
    [
        pa.array([TEXT.encode()]),
        pa.array([TEXT], pa.large_string()),
        pa.array([TEXT]).dictionary_encode(),
        pa.array([TEXT.split("\n\n")]),
        pa.array([{"rendered": TEXT}]),
    ],
)
def test_text_in_any_type(save, column):
    assert load(save(content=column, picture=[b"\xff\xd8"], vector=[[0.5]])).texts == [TEXT]


@pytest.mark.parametrize(
    ("value", "written"),
    [(17.0, "17"), (Decimal(17), "17"), (b"\xff\x01", "ff01"), (UUID(int=1), str(UUID(int=1)))],
)
def test_ids_in_any_type(save, value, written):
    assert load(save(text=[TEXT], id=[value])).articles[0].source_article_id == written


def test_columns_inside_structs_and_maps(save):
    meta = pa.array([{"body": TEXT, "day": MOMENT}], pa.struct({"body": "string", "day": LOCAL}))
    extra = pa.array([[("outlet", "Tessel News")]], pa.map_(pa.string(), pa.string()))
    options = {"text_column": "meta.body", "date_column": "meta.day", "source_column": "x.outlet"}
    (article,) = load(save(meta=meta, x=extra), **options).articles
    assert (article.text, article.published_on.day, article.source) == (TEXT, 7, "Tessel News")


def test_bad_rows_cost_one_record_each(save):
    path = save(text=[None, TEXT.encode("cp1252"), b"a" * (LONGEST_RECORD + 1), TEXT.encode()])
    loaded = load(path)
    assert [article.record for article in loaded.articles] == [2, 4]
    for reason, part in zip(loaded.reasons, ["no text", "longer"], strict=True):
        assert part in reason
    assert loaded.texts == [TEXT, TEXT]


def test_one_value_repeated_past_the_limit_is_refused(save):
    repeated = pa.DictionaryArray.from_arrays([0] * 5000, ["a" * 2_000_000])
    with pytest.raises(UnreadableFileError, match="unpacks to over"):
        load(save(text=repeated))


def test_unreadable_files(save):
    with pytest.raises(UnreadableFileError, match=r"no text column.*blurb"):
        load(save(blurb=[TEXT]))
    path = save(text=[TEXT])
    with pytest.raises(UnreadableFileError, match="cut short or damaged"):
        load(path, path.read_bytes()[:-20])


def test_labelled_sentences(save):
    path = save(sentence=["They struck.", "It rained."], label=[True, False])
    assert [sentence.is_event for sentence in read_labelled(path)] == [True, False]
