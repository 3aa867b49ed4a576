import csv
import gzip
import io
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.readers.articles import read_articles
from protestwire.readers.base import (
    LONGEST_RECORD,
    LONGEST_TEXT,
    Article,
    ReadOptions,
    Rejected,
    UnreadableFileError,
)

ROWS = [
    {"url": "https://a.example/1", "date": "2021-04-07", "text": 'Café; "quoted", text.\n\nMore.'},
    {"url": "https://a.example/2", "date": "2021-04-25", "text": "Second."},
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


def table(rows=ROWS, **dialect):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_content(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_articles(path, ReadOptions(**options)))

    return read_content


SAME_NEWS = {
    "lines.jsonl": LINES,
    "lines-called.json": LINES,
    "no-suffix": LINES,
    "gaps.jsonl": "\ufeff\n" + LINES.replace("\n", "\r\n\r\n"),
    "zipped.jsonl.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(ROWS, indent=2),
    "scrapy.json": "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]",
    "appended.json": json.dumps(ROWS[:1]) + json.dumps(ROWS[1:]),
    "envelope.json": json.dumps({"status": "ok", "response": {"docs": ROWS}}),
    "search.json": json.dumps({"id": "crawl", "query": {"text": "protest"}, "articles": ROWS}),
    "pandas.json": json.dumps({key: dict(enumerate(row[key] for row in ROWS)) for key in ROWS[0]}),
    "reordered.csv": table(ROWS[:1]) + table([dict(reversed(ROWS[1].items()))]),
    "keyed.json": json.dumps(dict(enumerate(ROWS)), indent=1),
    "plain.csv": table(),
    "zipped.csv.gz": gzip.compress(table().encode()),
    "tabs.tsv": table(delimiter="\t"),
    "table.txt": table(delimiter="|"),
    "EXCEL.CSV": "\ufeffsep=;\r\n" + table(delimiter=";"),
    "titled.csv": "Article,,\n,,\n" + table() + ",,\n\n",
    "capitals.csv": table().replace("url,date,text", " URL ,Date,Full Text"),
    "joined.csv": table(ROWS[:1]) + table(ROWS[1:]),
    "day-first.csv": table().replace("2021-04-07", "07/04/2021").replace("2021-04-25", "25/4/21"),
}


@pytest.mark.parametrize("name", SAME_NEWS)
def test_every_way_of_saving_gives_the_same_articles(read, name):
    found = [
        {"url": article.url, "date": str(article.published_on), "text": article.text}
        for article in read(name, SAME_NEWS[name])
    ]
    assert found == ROWS


@pytest.mark.parametrize(
    "record",
    [
        {"maintext": "Body.", "title": "Head", "date_publish": "2021-04-07 01:30:00",
         "date_download": "2022-01-01", "description": "Teaser.", "source_domain": "Paper"},
        {"text": "Body.", "title": "Head", "publish_date": "2021-04-07", "publisher": "Paper"},
        {"body": ["Body."], "headline": ["Head"], "pubDate": ["7 April 2021"], "site": ["Paper"]},
        {"content": "Body.", "title": "Head", "publishedAt": "2021-04-07T23:30:00Z",
         "source": {"id": None, "name": "Paper"}},
    ],
)  # fmt: skip
def test_the_columns_of_usual_scrapers(read, record):
    (article,) = read("one.json", json.dumps(record))
    assert (article.text, article.title, article.source) == ("Body.", "Head", "Paper")
    assert article.published_on == date(2021, 4, 7)


def test_pieces_of_a_body_are_joined(read):
    (article,) = read("a.json", json.dumps({"text": ["Staff at ", "Acme", " struck.", "Then."]}))
    assert article.text == "Staff at Acme struck.\n\nThen."


def test_other_columns_can_be_named(read):
    record = json.dumps({"inhalt": "Body.", "text": "Not this.", "meta": {"tag": "2021-04-07"}})
    (article,) = read("a.json", record, text_column="Inhalt", date_column="meta.tag", source="Z")
    assert (article.text, article.published_on, article.source) == ("Body.", date(2021, 4, 7), "Z")


def test_a_crawl_date_is_not_a_publication_date(read):
    record = {"text": "Body.", "date_publish": None, "date_download": "2020-01-15"}
    assert read("a.json", json.dumps(record))[0].published_on is None


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("17", "not a JSON object"),
        ('{"text": "  ", "title": "Only a title"}', "no text"),
        ('{"text": NaN}', "no text"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
        (json.dumps({"text": "x" * (LONGEST_TEXT + 1)}), "text is longer"),
        (json.dumps({"text": "x" * LONGEST_RECORD}), "record is longer"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_costs_only_itself(read, line, reason):
    bad, *good = read("a.jsonl", f"{line}\n{LINES}")
    assert (bad.record, reason in bad.reason) == (1, True)
    assert [article.record for article in good] == [2, 3]


def test_an_unclosed_quote_does_not_swallow_later_rows(read):
    found = read("a.csv", 'id,text\n1,"Open\nprose, more\n2,"Fine."\n3,Too,many\n4,Fine.\n')
    assert [(type(record), record.record) for record in found] == [
        (Rejected, 2), (Article, 4), (Rejected, 5), (Article, 6),
    ]  # fmt: skip


def test_a_table_cut_in_mid_text_gives_no_half_article(read):
    whole, cut = read("a.csv", 'id,text\n1,Whole.\n2,"First part.\n\nThen, later')
    assert (whole.text, cut.record) == ("Whole.", 3)
    assert "lines 3 to 5" in cut.reason


def test_prose_is_not_taken_for_the_header(read):
    texts = [
        "First.",
        "Second.\nArticle | Title | Share\nGive a title, date, text, and name.",
        "3rd.",
    ]
    found = read("a.csv", table([{"key": key, "text": text} for key, text in enumerate(texts)]))
    assert [article.text for article in found] == texts


def test_unpaired_quotes_do_not_merge_rows(read):
    texts = ['"We will stay', "Plain.", 'A gap of 12"']
    found = read("a.tsv", "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in enumerate(texts)))
    assert [article.text for article in found] == texts


def test_comments_are_not_articles(read):
    record = {"title": "Gallery", "text": "", "comments": [{"text": "Nice."}]}
    assert [found.reason for found in read("a.json", json.dumps(record))] == [
        "the record has no text"
    ]


def test_unquoted_tables_keep_quotations(read):
    text = '"We are staying," one said.'
    assert read("a.tsv", f"id\ttext\n1\t{text}\n")[0].text == text
    assert read("a.csv", f"text\n{text}\n")[0].text == text


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "url,title\nx,y\n", {}, "no text column.*--text-column.*url, title"),
        ("a.jsonl", '{"title": "x"}\n{"title": "y"}\n', {}, "no text column"),
        ("a.csv", table(), {"date_column": "typo"}, "no column typo"),
        ("a.csv", "text,text\na,b\n", {}, "two columns"),
        ("a.csv", "date,text\n03/04/2021,x\n", {}, "03/04/2021 in record 2.*--date-order"),
        ("a.csv", table().encode("cp1252"), {"encoding": "utf-16"}, "--encoding"),
        ("a.json", json.dumps(ROWS)[:-9], {}, "not valid JSON"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-12], {}, "cut short"),
        ("a.ps", b"%!PS\n\xff\xfe\x00", {}, "no format"),
        ("a.xml", "<?xml version='1.0'?><map><item><body>x</body></item></map>", {}, "no format"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_names_the_cause(read, name, content, options, message):
    with pytest.raises(UnreadableFileError, match=message):
        read(name, content, **options)


@pytest.mark.parametrize("content", ["", "\n\n", "[]", "url,text\n"])
def test_an_empty_crawl_has_no_records(read, content):
    assert read("a.csv" if "url" in content else "a.json", content) == []


@given(st.lists(st.text(max_size=30), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_tables_and_json_agree_and_lose_no_record(read, texts, separator):
    rows = [{"id": number, "text": text} for number, text in enumerate(texts)]
    from_json = read("a.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    from_table = read("a.csv", table(rows, delimiter=separator))
    assert len(from_json) == len(rows)
    assert [getattr(record, "text", None) for record in from_table] == [
        getattr(record, "text", None) for record in from_json
    ]


@pytest.mark.parametrize(
    ("name", "records"),
    [
        ("news/wikinews_2019.csv", 171),
        ("news/wikinews-undated.jsonl.gz", 3718),
        ("formats/other/news-please.json", 1),
    ],
)
def test_real_files(outside_data, name, records):
    assert len({a.article_id for a in read_articles(outside_data / name, ReadOptions())}) == records


def test_a_real_export_without_text(outside_data):
    with pytest.raises(UnreadableFileError, match="no text column"):
        list(read_articles(outside_data / "formats/other/mediacloud-no-text.csv", ReadOptions()))
