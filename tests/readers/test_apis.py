"""News APIs, search engines and data frames, imitated with fictional articles."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers.base import UnreadableFileError
from tests.readers.loading import fields, load

LEAD, REST = "Dockers blocked the port of Marenth on Monday.", "Police made no arrests."
ROWS = [
    {"title": f"Strike {n}", "source": "Herald", "date": f"2021-04-0{n}", "text": f"{LEAD} {n}."}
    for n in (1, 2)
]
NAMES, CELLS = list(ROWS[0]), [list(row.values()) for row in ROWS]
HITS = [{"_index": "news", "_id": f"k{n}", "_source": row} for n, row in enumerate(ROWS)]
LAYOUTS = {
    "elasticsearch": {"took": 3, "hits": {"total": {"value": 2}, "hits": HITS}},
    "dump": HITS,
    "graphql": {"data": {"search": {"edges": [{"node": row} for row in ROWS]}}},
    "json-api": {"data": [{"id": n, "attributes": row} for n, row in enumerate(ROWS)]},
    "pages": [{"status": "ok", "articles": [row]} for row in ROWS],
    "content": {"content": ROWS, "totalPages": 1},
    "query": {"text": "strike", "results": ROWS},
    "split": {"columns": NAMES, "index": [0, 1], "data": CELLS},
    "columns": {name: [row[name] for row in ROWS] for name in NAMES},
    "arrays": [NAMES, *CELLS],
    "flattened": [{f"_source.{name}": cell for name, cell in row.items()} for row in ROWS],
}


def read(tmp_path, value, **options):
    return load(tmp_path / "a.json", json.dumps(value), **options)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_records_are_found_in_any_layout(tmp_path, layout):
    loaded = read(tmp_path, LAYOUTS[layout])
    assert [list(fields(article)) for article in loaded.articles] == CELLS
    assert not loaded.rejected + loaded.notices


def test_an_envelope_without_texts_lists_its_records_columns(tmp_path):
    with pytest.raises(UnreadableFileError, match="it has: title, Inhalt"):
        read(tmp_path, {"status": "ok", "articles": [{"title": "A", "Inhalt": LEAD}]})


@pytest.mark.parametrize("inner", [{"bodyText": LEAD}, {"body": f"<p>{LEAD}</p>"}])
def test_the_guardians_names(tmp_path, inner):
    record = {"webTitle": "Strike", "webPublicationDate": "2021-04-01T10:00:00Z", "fields": inner}
    record["webUrl"] = "https://paper.example/strike"
    (article,) = read(tmp_path, {"response": {"results": [record]}}).articles
    assert fields(article) == ("Strike", "paper.example", "2021-04-01", LEAD)
    assert read(tmp_path, {"response": {"status": "ok", "content": record}}).articles == [article]


@pytest.mark.parametrize(
    ("record", "text", "is_partial"),
    [
        ({"an": "HRLD01", "snippet": LEAD, "body": REST}, f"{LEAD}\n\n{REST}", False),
        ({"an": "HRLD01", "snippet": LEAD, "body": f"{LEAD} {REST}"}, f"{LEAD} {REST}", False),
        ({"an": "HRLD01", "snippet": LEAD, "body": None, "word_count": 9}, LEAD, False),
        ({"an": "HRLD01", "snippet": LEAD, "body": "", "word_count": 400}, LEAD, True),
        ({"snippet": LEAD, "body": REST}, REST, False),
        ({"standfirst": f"<p>{LEAD}</p>", "body": REST}, f"{LEAD}\n\n{REST}", False),
        ({"lead": "Pat Example", "body": REST}, REST, False),
        ({"lead_paragraph": LEAD, "headline": {"main": "Strike"}}, LEAD, True),
        ({"content": f"{LEAD} Pol… [+812 chars]"}, f"{LEAD} Pol…", True),
        ({"content": f"{LEAD} Pol... [812 chars]"}, f"{LEAD} Pol...", True),
        ({"content": f"{LEAD} […]"}, f"{LEAD} […]", True),
        ({"content": "Dockers bl… [+9 chars]", "article": LEAD}, LEAD, False),
        ({"text": "A strike.", "full_text": LEAD}, LEAD, False),
        ({"text": "A strike.", "content": f"<p>{LEAD}</p>"}, LEAD, False),
        ({"text": REST, "content": f"<p>Home. {LEAD} {LEAD} {REST}</p>"}, REST, False),
        ({"content": f"{LEAD} Pol… (31 more words)"}, f"{LEAD} Pol…", True),
        ({"content": f"<p>{LEAD} [&hellip;]</p>"}, f"{LEAD} […]", True),
        ({"content": LEAD, "truncated": True}, LEAD, True),
        ({"text": "x" * 32_767}, "x" * 32_767, True),
        ({"text": str([LEAD, "It's over."])}, f"{LEAD}\n\nIt's over.", False),
        ({"text": f'c("{LEAD}", "A \\"riot\\"")'}, f'{LEAD}\n\nA "riot"', False),
        ({"text": str("Café.".encode())}, "Café.", False),
    ],
    ids=range(22),
)
def test_the_whole_text_is_taken_and_a_part_is_marked(tmp_path, record, text, is_partial):
    loaded = read(tmp_path, record)
    assert [(one.text, one.is_partial) for one in loaded.articles] == [(text, is_partial)]
    assert len(loaded.notices) == is_partial


def test_an_outlet_that_pandas_printed_into_a_cell(tmp_path):
    record = {"source": str({"id": None, "name": "Herald"}), "text": LEAD}
    assert read(tmp_path, record).articles[0].source == "Herald"


@pytest.mark.parametrize("empty", ["1970-01-01", "1899-12-30 00:00:00", "1/1/1900"])
def test_an_empty_date_is_no_day_unless_the_file_is_from_then(tmp_path, empty):
    def first_day(other):
        records = [{"date": day, "text": LEAD} for day in (empty, other)]
        return read(tmp_path, records).articles[0].published_on

    assert first_day("2021-04-01") is None
    assert first_day("1970-01-05" if "1970" in empty else "1900-01-05")


KEYS = st.sampled_from(["text", "date", "title", "hits", "_source", "data", "columns", "an", "x"])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from([LEAD, "text", "['a'", "{'a'", "3 mai 2021", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(VALUES, max_size=4))
def test_every_record_is_loaded_or_rejected_with_a_reason(tmp_path_factory, values):
    path = tmp_path_factory.getbasetemp() / "any.json"
    loaded = load(path, json.dumps([ROWS[0], *values]))
    assert len(loaded.articles) + len(loaded.rejected) >= 1 + len(values)
    assert all(reason and "failed with" not in reason for reason in loaded.reasons)
