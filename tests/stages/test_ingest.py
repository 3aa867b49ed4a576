import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers.files import growing
from protestwire.settings import Settings
from protestwire.store.database import open_database
from protestwire.store.runs import runs
from tests.support import ingest, query, story, texts, write_lines


def test_every_record_is_accounted_for(database, tmp_path):
    records = story(1, "Strikers\x00 marched"), "{broken", story(2, ""), story(3), story(3)
    summary = ingest(database, write_lines(tmp_path / "a.jsonl", *records))
    assert summary.counts == runs.Counts(records=5, added=2, repeated=1, rejected=2, undated=2)
    assert texts(database) == ["Strikers marched", "Text."]
    rejected = query(database, "SELECT file, record, raw FROM rejected_records ORDER BY record")
    assert [record for _, record, _ in rejected] == [2, 3]
    assert rejected[0] == (str(tmp_path / "a.jsonl"), 2, "{broken\n")


def test_text_stays_text(database, tmp_path):
    text = "'); DROP TABLE articles; --\t\\N\n\\.\n%s 100% \\x00 😀"
    ingest(database, write_lines(tmp_path / "it's 100%.jsonl", story(1, text)))
    assert texts(database) == [text]


def test_a_file_name_need_not_be_utf8(database, tmp_path):
    write_lines(tmp_path / "in" / os.fsdecode(b"caf\xe9.jsonl"), story(1))
    assert ingest(database, tmp_path / "in").counts.added == 1


def test_the_day_ignores_the_databases_time_zone(database, tmp_path):
    query(database, "SET timezone = 'America/New_York'")
    record = {"date_publish": "2021-04-07 01:30:00", "maintext": "Students marched today."}
    ingest(database, write_lines(tmp_path / "a.jsonl", record, story(1, date="last week")))
    assert query(
        database, "SELECT published_on, published_as_written FROM articles ORDER BY 1"
    ) == [
        (date(2021, 4, 7), "2021-04-07 01:30:00"),
        (None, "last week"),
    ]


def test_two_outlets_may_use_one_id(database, tmp_path):
    records = [{"id": 1, "url": f"https://{site}.example/x", "text": site} for site in "ab"]
    assert ingest(database, write_lines(tmp_path / "a.jsonl", *records)).counts.added == 2


def test_the_ledger_goes_by_content(database, tmp_path):
    inbox = tmp_path / "in"
    first = write_lines(inbox / "a.jsonl", story(1))
    ingest(database, inbox)
    shutil.copy(first, inbox / "copy.jsonl")
    late = write_lines(inbox / "late.jsonl", story(2))
    os.utime(late, (0, 0))
    summary = ingest(database, inbox)
    assert (summary.files_read, summary.files_unchanged, summary.counts.added) == (1, 2, 1)
    assert ingest(database, inbox).files_unchanged == 3


def test_a_mended_file_updates_its_articles_and_clears_its_rejects(database, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", story(1, "A long first draft."), story(2), "{broken")
    ingest(database, path)
    write_lines(path, story(1, "Shorter."), story(2), story(3))
    assert astuple(ingest(database, path).counts)[:5] == (3, 1, 1, 1, 0)
    assert texts(database) == ["Shorter.", "Text.", "Text."]
    assert query(database, "SELECT * FROM rejected_records") == []


def test_a_reused_file_name_keeps_earlier_articles_and_rejects(database, tmp_path):
    ingest(database, write_lines(tmp_path / "today.jsonl", story(1), "{broken"))
    ingest(database, write_lines(tmp_path / "today.jsonl", story(2)))
    assert len(texts(database)) == 2
    assert query(database, "SELECT record FROM rejected_records") == [(2,)]


def test_other_options_replace_the_earlier_reading(database, tmp_path):
    path = write_lines(tmp_path / "a.csv", "date,text", "03/04/2021,Text.")
    ingest(database, path, date_order="mdy")
    ingest(database, path, date_order="dmy")
    assert ingest(database, path).files_unchanged == 1
    assert query(database, "SELECT published_on FROM articles") == [(date(2021, 4, 3),)]


@pytest.mark.parametrize("remedy", ["option", "removal"])
def test_an_unreadable_file_is_listed_until_it_is_dealt_with(database, tmp_path, remedy):
    inbox = tmp_path / "in"
    bad = write_lines(inbox / "a.csv", "date,text", "2021-01-01,Fine.", "03/04/2021,Unsure.")
    write_lines(inbox / "b.jsonl", story(1))
    os.mkfifo(inbox / "pipe")
    for _ in range(2):
        assert [file for file, _ in ingest(database, inbox).unreadable] == [
            str(bad),
            f"{inbox}/pipe",
        ]
    assert texts(database) == ["Text."]
    assert query(database, "SELECT record FROM rejected_records") == [(None,), (None,)]

    (inbox / "pipe").unlink()
    if remedy == "removal":
        bad.unlink()
    assert ingest(database, inbox, date_order="dmy").unreadable == []
    assert query(database, "SELECT * FROM rejected_records") == []


def test_options_that_mend_one_file_leave_the_folders_others_alone(database, tmp_path):
    inbox = tmp_path / "in"
    ingest(
        database, write_lines(inbox / "uk.csv", "date,text", "03/04/2021,Grève."), date_order="dmy"
    )
    (inbox / "us.csv").write_bytes("date,text\n03/04/2021,Café.\n".encode("cp1252"))
    ingest(database, inbox)
    ingest(database, inbox, encoding="cp1252")
    ingest(database, inbox / "us.csv", encoding="cp1252", date_order="mdy")
    assert ingest(database, inbox, encoding="cp1252", date_order="mdy").files_unchanged == 2
    assert query(database, "SELECT text, published_on FROM articles ORDER BY text") == [
        ("Café.", date(2021, 3, 4)),
        ("Grève.", date(2021, 4, 3)),
    ]


def test_options_stay_with_a_file_that_grows(database, tmp_path):
    ingest(database, write_lines(tmp_path / "a.csv", "id,text", "1,One."), source="Herald")
    ingest(database, write_lines(tmp_path / "a.csv", "id,text", "1,One.", "2,Two."))
    assert query(database, "SELECT source FROM articles") == [("Herald",)] * 2


def test_a_remembered_option_is_checked_against_new_content(database, tmp_path):
    path = tmp_path / "today.csv"

    def load(*lines, **options):
        assert not ingest(database, write_lines(path, *lines), **options).unreadable
        latest = """SELECT source, published_on::text, warning FROM articles
                    JOIN records USING (article_id, published_on) JOIN files USING (file_id)
                    ORDER BY file_id DESC LIMIT 1"""
        return query(database, latest)[0]

    options = {"text_column": "copy", "date_order": "mdy", "source": "Herald"}
    load("copy,date,url", "One.,25/03/2021,https://a.example/1", **options)
    assert load("text,date,url", "Two.,03/04/2021,https://a.example/2") == (
        "Herald",
        "2021-04-03",
        "read with its former content's --source Herald --date-order dmy; "
        "it no longer fits --text-column copy",
    )
    assert load("text,date,url", "Three.,2021-05-01,https://b.example/3")[0] == "b.example"


def test_a_file_of_unreadable_dates_fails_and_loads_nothing(database, tmp_path):
    rows = (f"Item {number}.,{number} h ago,2021-03" for number in range(3))
    path = write_lines(tmp_path / "a.csv", "text,date,month", *rows, "Dated.,2021-03-01,2021-03")
    ((_, reason),) = ingest(database, path).unreadable
    assert "3 of its 4 dates cannot be read" in reason and "--date-column" in reason
    assert texts(database) == []
    for column in ("month", "none"):
        assert ingest(database, path, date_column=column).unreadable == []
        assert len(texts(database)) == 4


def test_a_file_of_rejects_fails_and_a_wrong_option_costs_nothing(database, tmp_path):
    rows = (f",Item {number}." for number in range(3))
    path = write_lines(tmp_path / "a.csv", "text,copy", *rows, "Note.,Last item.")
    for _ in range(2):
        ((_, reason),) = ingest(database, path).unreadable
        assert "3 of its 4 records are rejected" in reason and "--text-column" in reason
        assert texts(database) == ["Note."]
    assert not ingest(database, path, text_column="copy").unreadable
    assert ingest(database, path, text_column="text").unreadable
    assert ingest(database, path).files_unchanged == 1
    assert (len(texts(database)), query(database, "TABLE rejected_records")) == (4, [])


def test_a_growing_file_waits_and_one_that_was_just_saved_loads(database, tmp_path, monkeypatch):
    path = write_lines(tmp_path / "in/a.jsonl", story(1))
    with path.open("a") as writer:
        summary = ingest(database, path.parent)
        assert (summary.growing, texts(database)) == ({str(path): False}, [])

        # The writer gets its turn just while the file is watched.
        monkeypatch.setattr(growing, "SECONDS_OF_QUIET", 3600)
        monkeypatch.setattr(growing, "sleep", lambda _: print(file=writer, flush=True))
        assert (ingest(database, path).growing, texts(database)) == ({str(path): True}, [])

        monkeypatch.setattr(growing, "sleep", lambda _: None)
        assert ingest(database, path).counts.added == 1


def test_corrected_and_completed_records_replace_their_articles(database, tmp_path):
    path = tmp_path / "a.csv"
    ingest(database, write_lines(path, "date,text", "2021-13-01,A.", "x,y,z", "2021-01-02,Cut sh"))
    ingest(
        database, write_lines(path, "date,text", "2021-01-13,A.", ",B.", "2021-01-02,Cut short.")
    )
    assert texts(database) == ["A.", "B.", "Cut short."]
    assert query(database, "SELECT * FROM rejected_records") == []


def test_a_restored_file_restores_its_articles(database, tmp_path):
    for records in ([story(1), story(2)], [story(1, "Oops.")], [story(1), story(2)]):
        ingest(database, write_lines(tmp_path / "a.jsonl", *records))
    assert texts(database) == ["Text.", "Text."]


@pytest.mark.parametrize("step", [1, -1])
def test_a_longer_version_without_a_date_keeps_the_day(database, tmp_path, step):
    for number, record in enumerate(
        [story(1, date="2021-04-07"), story(1, "Longer text.")][::step]
    ):
        ingest(database, write_lines(tmp_path / f"{number}.jsonl", record))
    assert query(database, "SELECT text, published_on FROM articles") == [
        ("Longer text.", date(2021, 4, 7))
    ]


def test_two_runs_at_once_read_a_file_once(database, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", *map(story, range(2000)))

    def ingest_apart(_):
        with open_database(Settings.from_environment()) as own:
            return ingest(own, path).counts.added

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(ingest_apart, range(2))) == [0, 2000]


VERSIONS = st.tuples(st.integers(1, 3), st.sampled_from(["Aa.", "Bb.", "Longer text."]))


@settings(max_examples=20)
@given(st.lists(VERSIONS, min_size=2, max_size=8), st.randoms(), st.integers(1, 3))
def test_the_version_kept_ignores_order_and_batching(database, tmp_path, versions, random, size):
    def load(batches):
        query(database, "TRUNCATE files, articles CASCADE")
        for number, batch in enumerate(batches):
            # The number keeps equal batches from being one file to the ledger.
            records = (story(key, text, batch=number) for key, text in batch)
            ingest(database, write_lines(tmp_path / f"{number}.jsonl", *records))
        kept = query(database, "SELECT url, text FROM articles ORDER BY url")
        return kept, query(database, "SELECT raw FROM rejected_records ORDER BY raw")

    kept, rejected = load([versions])
    shuffled = random.sample(versions, len(versions))
    assert load([shuffled[n : n + size] for n in range(0, len(shuffled), size)]) == (kept, rejected)
    stored = sum((story(key)["url"], text) in kept for key, text in versions)
    assert stored + len(rejected) == len(versions)
    for url, text in kept:
        assert len(text) == max(len(other) for key, other in versions if story(key)["url"] == url)
