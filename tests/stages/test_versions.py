"""Which records are one article, and which text is kept. All the news here is fictional."""

import json
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers import articles as reader
from protestwire.readers import identity, soundness
from protestwire.store.runs.runs import Job
from tests.readers.loading import load
from tests.support import MARCH, STRIKE, WEATHER, ingest, query, story, texts, write_lines

LEAD = "Some 400 ferry crew walked out in Mombasa on Tuesday over unpaid overtime."
MIDDLE = "They picketed the Likoni ramp from dawn, and commuters queued for hours on both banks."
END = "The operator promised that its board would meet the crews' union before Friday."
WHOLE = f"{LEAD} {MIDDLE} {END}"
CORRECTED = f"{LEAD.replace('400', '40')} {MIDDLE}"
BAKERS = "Bakers in São Paulo shut their ovens on Monday against the price of flour."
NEWS = [STRIKE, MARCH, WEATHER, WHOLE, BAKERS]


def numbered(path, news, own_id=str):
    records = ({"id": own_id(n), "date": "2021-03-09", "text": text} for n, text in enumerate(news))
    return write_lines(path, *records)


def ids(database):
    return {article_id for (article_id,) in query(database, "SELECT article_id FROM articles")}


@settings(max_examples=8)
@given(
    st.lists(st.lists(st.sampled_from(NEWS), min_size=1, unique=True), min_size=2, max_size=3),
    st.sampled_from([str, lambda number: "1.23457E+17"]),
    st.booleans(),
)
def test_reused_ids_lose_no_text_and_repeat_none(database, tmp_path, files, own_id, is_one_path):
    query(database, "DELETE FROM files; DELETE FROM articles")
    for number, news in enumerate(files):
        ingest(database, numbered(tmp_path / f"{0 if is_one_path else number}.jsonl", news, own_id))
    assert sorted(texts(database)) == sorted({text for news in files for text in news})
    assert query(database, "TABLE rejected_records") == []


def test_an_article_that_was_set_apart_can_still_be_edited(database, tmp_path):
    ingest(database, numbered(tmp_path / "march.jsonl", [STRIKE]))
    ingest(database, numbered(tmp_path / "april.jsonl", [WHOLE]))
    before = ids(database)
    assert ingest(database, numbered(tmp_path / "april.jsonl", [CORRECTED])).counts.updated == 1
    assert (texts(database), ids(database)) == ([STRIKE, CORRECTED], before)


def test_stories_in_one_mould_or_at_one_address_stay_apart(database, tmp_path):
    mould = "Hundreds of {} marched through {} on Monday to protest against a pay freeze."
    records = [
        {"id": 1, "date": "2021-03-09", "text": mould.format("nurses", "Leeds")},
        {"id": 1, "date": "2021-04-13", "text": mould.format("teachers", "Lyon")},
        {"id": 2, "title": "In brief", "text": STRIKE},
        {"id": 2, "title": "In brief", "text": BAKERS},
        story("latest", STRIKE, title="Nurses strike", date="2021-03-09"),
        story("latest", BAKERS, title="Ovens go cold", date="2021-03-10"),
        story("bare", STRIKE),
        story("bare", BAKERS),
        story("feed", STRIKE, title="Nurses strike", date="2021-03-09", is_partial=True),
        story("feed", BAKERS, title="Ovens go cold", date="2021-03-10", is_partial=True),
    ]
    assert ingest(database, write_lines(tmp_path / "a.jsonl", *records)).counts.added == 10


EDITS = {
    "day": ({"date": "2021-03-09"}, {"date": "2021-03-10"}, CORRECTED, CORRECTED),
    "change": (
        {"date": "2021-03-09", "dateModified": "2021-03-09T11:00:00+03:00"},
        {"date": "2021-03-09", "dateModified": "Tue, 09 Mar 2021 09:30:00 GMT"},
        *(CORRECTED, CORRECTED),
    ),
    "crawl": ({"scraped_at": 1615280000}, {"scraped_at": 1615290000}, CORRECTED, CORRECTED),
    "number": ({"version": 9}, {"version": 10}, f"{LEAD} {MIDDLE}", f"{LEAD} {MIDDLE}"),
    "unsaid": ({"date": "2021-03-09"}, {"date": "2021-03-09T10:00"}, CORRECTED, WHOLE),
    "teaser": ({"version": 1}, {"version": 2}, f"{LEAD} Read more", WHOLE),
    "cut": ({"version": 1}, {"version": 2}, WHOLE[:-30] + "…", WHOLE),
    "notice": ({"version": 1}, {"version": 2}, "This item has moved.", WHOLE),
    "partial": ({"version": 1}, {"version": 2, "is_partial": True}, CORRECTED, WHOLE),
}


@pytest.mark.parametrize("order", ["together", "in turn", "backwards"])
def test_the_later_version_is_kept_unless_it_is_a_teaser(database, tmp_path, order):
    first = [story(name, WHOLE, **fields) for name, (fields, *_) in EDITS.items()]
    later = [story(name, text, **fields) for name, (_, fields, text, _) in EDITS.items()]
    files = {"together": [later + first], "in turn": [first, later], "backwards": [later, first]}
    for number, records in enumerate(files[order]):
        ingest(database, write_lines(tmp_path / f"{number}.jsonl", *records))
    kept = dict(query(database, "SELECT split_part(url, '/', 4), text FROM articles"))
    assert kept == {name: text for name, (*_, text) in EDITS.items()}
    assert len(query(database, "TABLE rejected_records")) == len(EDITS)


def test_a_partial_text_is_counted_until_the_whole_comes(database, tmp_path):
    partial = "SELECT articles, partial_articles FROM coverage"
    for text, expected in [(LEAD, 1), (WHOLE, 0), (LEAD, 0)]:
        record = story(1, text, is_partial=text == LEAD)
        ingest(database, write_lines(tmp_path / "feed.jsonl", record))
        assert query(database, partial) == [(1, expected)]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"content": f"{WHOLE[:100]}… [+140 chars]", "full_content": WHOLE}, WHOLE),
        ({"text": "Crews strike.", "full_text": WHOLE}, WHOLE),
        ({"text": LEAD, "body": WHOLE}, WHOLE),
        ({"content": WHOLE, "full_content": None}, WHOLE),
        ({"text": WHOLE, "content": f"Home News Sport {WHOLE} {WEATHER * 9}"}, WHOLE),
    ],
)
def test_a_whole_text_is_taken_before_its_teaser(tmp_path, record, expected):
    (article,) = load(tmp_path / "a.jsonl", json.dumps(record) + "\n").articles
    assert (article.text, article.is_partial) == (expected, False)


def test_a_fuller_column_does_not_change_a_records_id(tmp_path):
    teaser = {"text": "Crews strike.", "date": "2021-03-09"}
    lines = "".join(json.dumps(one) + "\n" for one in (teaser, teaser | {"full_text": WHOLE}))
    short, whole = load(tmp_path / "a.jsonl", lines).articles
    assert (whole.article_id, whole.text) == (short.article_id, WHOLE)


# Each record, and what earlier readers made of it.
MISREAD = [
    ({"text": BAKERS}, {"text": BAKERS.encode().decode("cp1252")}),
    ({"text": STRIKE, "date": "2021-03-09", "source": "Herald"}, {"published_on": None}),
    ({"text": MARCH, "id": "a7", "source": "Herald"}, {"source": None}),
    (
        {"text": WHOLE, "title": "Ferries stop"},
        {"text": f"{WHOLE[:100]}… [+140 chars]"},
    ),
    (
        story(1, WEATHER),
        {"url": "https://archive.example/web/2021/https://a.example/1", "source": "archive"},
    ),
    ({"text": END, "source": "Post"}, {"text": f"By A. Writer\n\n{END}"}),
]


@pytest.fixture
def upgraded(database, tmp_path, monkeypatch):
    """Loads records as earlier readers did, and leaves the database as its migration does."""

    def load_as_before(misread):
        def read(*arguments):
            for new, (_, changes) in zip(reader.read_articles(*arguments), misread, strict=True):
                old = replace(new, **changes)
                fields = old.source_article_id, old.url, old.source, old.published_on, old.title
                yield replace(old, article_id=identity.article_id(*fields, old.text))

        path = write_lines(tmp_path / "old.jsonl", *(record for record, _ in misread))
        with monkeypatch.context() as patch:
            patch.setattr(soundness, "read_articles", read)
            ingest(database, path)
        query(
            database,
            """UPDATE files SET has_earlier_readers = true; UPDATE records SET version_time = NULL;
               INSERT INTO unkeyed_articles SELECT article_id FROM articles""",
        )
        return path, ids(database)

    return load_as_before


@pytest.mark.parametrize("way", ["retry", "appended", "appended copy", "reordered copy"])
def test_what_earlier_readers_stored_keeps_its_id_and_is_not_repeated(database, upgraded, way):
    path, before = upgraded(MISREAD)
    records = [record for record, _ in MISREAD] + [{"text": "Rain fell."}] * (way != "retry")
    path = path.with_name("copy.jsonl") if "copy" in way else path
    write_lines(path, *(records[::-1] if "reordered" in way else records))
    counts = ingest(database, path, job=Job("retry" if way == "retry" else "run")).counts
    assert (counts.added, ids(database) >= before) == (len(records) - len(MISREAD), True)
    if "reordered" not in way:
        assert sorted(texts(database)) == sorted(record["text"] for record in records)

    again = write_lines(path.with_name("twice.jsonl"), *records * 2)
    assert ingest(database, again).counts.added == 0


def test_a_misnamed_outlet_is_mended_but_a_reprint_is_another_article(database, upgraded):
    record = {"text": WHOLE, "source": "Herald", "date": "2021-03-09"}
    bare = [({"text": STRIKE}, {}), ({"text": MARCH, "date": "9 Ventôse"}, {})]
    path, _ = upgraded([(record, {"source": "All rights reserved"}), *bare])
    path.with_name("b.jsonl").write_text(path.read_text() + "\n")
    assert ingest(database, path.with_name("b.jsonl")).counts.added == 0
    others = [
        record | {"source": "Post"},
        record | {"date": "2021-03-16"},
        record | {"text": WHOLE.replace("Mombasa", "Lamu")},
        story(1, STRIKE, date="2021-03-09"),
        {"text": MARCH, "date": "2022-06-08"},
    ]
    assert ingest(database, write_lines(path.with_name("c.jsonl"), *others)).counts.added == 5


def test_a_page_that_was_misdated_is_known_when_saved_again(database, upgraded):
    record = {"title": "Ferries stop", "text": WHOLE, "date": "2021-03-09"}
    path, _ = upgraded([(record, {"published_on": date(2024, 1, 5), "published_as_written": "x"})])
    query(database, "UPDATE articles SET file = '/saved.html'")
    ingest(database, write_lines(path.with_name("b.jsonl"), "", record))
    assert query(database, "SELECT published_on FROM articles") == [(date(2021, 3, 9),)]


def test_a_wall_that_earlier_readers_stored_gives_way_to_its_article(database, upgraded):
    wall = "We and our partners use cookies to personalise content. Accept cookies to continue. "
    path, before = upgraded([(story(1, STRIKE), {"text": wall * 4})])
    ingest(database, write_lines(path.with_name("b.jsonl"), story(1, WHOLE * 2)))
    assert (texts(database), ids(database)) == ([WHOLE * 2], before)


def test_a_wires_later_revision_is_kept(database, tmp_path):
    for version, text in [(2, CORRECTED), (1, WHOLE)]:
        item = f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" version="{version}"
                   guid="a"><contentSet><inlineData>{text}</inlineData></contentSet></newsItem>"""
        ingest(database, write_lines(tmp_path / f"{version}.xml", item))
    assert texts(database) == [CORRECTED]
