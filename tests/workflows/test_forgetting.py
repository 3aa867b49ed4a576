"""What is forgotten is nowhere in the database, and stays out. All texts are invented."""

import gzip
import json
import re
import subprocess
from dataclasses import replace
from datetime import date

import pytest
from click.testing import CliRunner

import protestwire as pw
from protestwire.cli import cli
from protestwire.errors import ProtestwireError
from protestwire.store import embedded
from protestwire.store.labels import samples
from protestwire.store.runs.runs import Job
from protestwire.workflows import correcting
from protestwire.workflows.coder.importing import import_texts
from protestwire.workflows.forgetting.forget import forget, preview, readmit
from protestwire.workflows.forgetting.selection import Selection
from tests.event_samples import NURSES, STUDENTS, WIRE, article_id, event_of, fate, label
from tests.exports.samples import invoke
from tests.support import WEATHER, ingest, query, texts, write_lines, zipped

GAZETTE = "Gullport Gazette"
# Only the Gazette has words that begin with "zq". Stems of six letters keep that.
OWN_WORDS = re.compile(r".{0,60}\bzq[a-z]{3}.{0,30}")
ORIGINAL = WIRE.replace("dumped manure", "dumped zqwet manure")
WARDS = NURSES.replace("unpaid", "unpaid zqnight")
FEES = STUDENTS.replace("Nairobi", "Warsaw").replace("tuition", "zqtuition")
HARBOUR = "The zqharbour board has put off its plan to deepen the northern channel until spring."
FERRY = "A new zqferry will link the two islands from June, the county council said on Friday."


def news(name, text, source=GAZETTE, day="2024-03-05", **more):
    site = source.split()[0].lower()
    address = f"https://{site}.example/{name}"
    return {"url": address, "source": source, "date": day, "text": text, **more}


def dump(database_url):
    command = [embedded.programs() / "pg_dump", "--statistics", database_url]
    dumped = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.sub(r"(?m)^\\(un)?restrict .*|[\w+/]{43}=", "", dumped)


def tables_with_own_words(dumped):
    copied = re.findall(r"^COPY public\.(\w+) .*?\n(.*?)^\\\.$", dumped, re.M | re.S)
    return {table for table, rows in copied if OWN_WORDS.search(rows)}


def forget_now(database, **chosen):
    return forget(database, Selection(**chosen), lambda stage, done, total: None)


def correct(database, event_id, **facts):
    with database.transaction() as cursor:
        event = correcting.current(cursor, event_id)
        facts = replace(event.check.facts, **facts)
        correcting.correct(cursor, event_id, event.version, "coder1", facts)


def test_an_outlets_words_are_nowhere_in_a_dump(database, database_url, run, tmp_path):
    inbox = tmp_path / "inbox"
    write_lines(
        inbox / "mixed.jsonl",
        news("lyon", ORIGINAL, title="Zqtractors take the zqbridges"),
        news("reprint", WIRE, "Coast Courier", "2024-03-06"),
        news("again", WIRE, "Delta Daily", "2024-03-07"),
        news("wards", WARDS),
        news("nurses", NURSES.replace("About 500", "Hundreds of"), "Coast Courier"),
        news("fees", f"{FEES} {HARBOUR}"),
        news("fees", f"{FEES} An earlier zqversion."),
        news("empty", "", title="A zqheadline alone"),
        json.dumps({"text": f"{HARBOUR}\n"})[:-1],
        news("blank", "", "Coast Courier"),
    )
    run(inbox)
    lyon, wards, fees = (event_of(database, name) for name in ("lyon", "wards", "fees"))
    assert (event_of(database, "reprint"), event_of(database, "nurses")) == (lyon, wards)
    assert query(database, "SELECT count(duplicate_of) FROM articles") == [(2,)]
    correct(database, lyon, claims=("zqwet manure",), killed=2)
    correct(database, lyon, claims=("zqwet manure", "cheaper fuel for all"))
    correct(database, fees, targets=("zqtuition fees",))
    ministry = WIRE.split(". ")[2] + "."
    label(database, "lyon", ministry, None)
    label(database, "fees", HARBOUR, None)
    with database.transaction() as cursor:
        samples.draw(cursor, dict.fromkeys(("found", "passing", "negative", "screened"), 50), "me")
    # Whatever the coder marked, each field that quotes an article has something to lose.
    query(
        database,
        f"""UPDATE event_reports
            SET (organisations, participants, place_as_written, size_text, size_low)
              = ('{{zqunion}}', '{{zqnurses}}', 'zqtown', 'zqmany', 5)
            WHERE article_id IN (SELECT article_id FROM articles WHERE url ~ 'wards|fees');
            UPDATE events SET participants = '{{zqnurses}}' WHERE event_id = '{wards}'""",
    )
    labels = write_lines(
        tmp_path / "labels.jsonl",
        {"sentence": WARDS, "label": 1},
        {"sentence": WARDS.replace("zqnight", "day"), "label": 1},
        {"sentence": FERRY, "label": 0, "source": GAZETTE},
        {"sentence": WEATHER, "label": 0},
    )
    invoke("labels", "import", labels)
    coded = [{"id": f"text-{n}", "text": text, "events": []} for n, text in enumerate([FEES, WIRE])]
    import_texts(database, [write_lines(tmp_path / "coded.jsonl", *coded)], split="train")
    query(database, "ANALYZE")
    before = dump(database_url)
    assert tables_with_own_words(before) == {
        *("articles", "sentences", "records", "labelled_sentences", "sampled_sentences"),
        *("coded_texts", "event_reports", "events", "pinned_reports", "event_checks"),
        "event_corrections",
    }

    asked = ["forget", "--source", GAZETTE.lower()]
    for answer in ("n\n", ""):
        refused = CliRunner().invoke(cli, asked, input=answer)
        assert refused.exit_code == 1 and f"3 of {GAZETTE}, 2024-03-05" in refused.output
    assert "1 withdrawn, 2 merged again" in refused.output and dump(database_url) == before
    assert "--readmit 1" in CliRunner().invoke(cli, asked, input="y\n").output
    assert not OWN_WORDS.findall(dump(database_url))

    assert [fate(database, one) for one in (lyon, wards, fees)] == [
        ("current", lyon),
        ("current", wards),
        ("withdrawn", None),
    ]
    assert "Warsaw" in invoke("events", "show", fees).output
    details = "SELECT killed, claims, is_checked, sources FROM event_details WHERE event_id = '{}'"
    assert query(database, details.format(lyon)) == [
        (2, ["cheaper fuel for all"], True, ["Coast Courier", "Delta Daily"])
    ]
    assert query(database, details.format(wards))[0][-1] == ["Coast Courier"]
    reprints = "SELECT source, duplicate_of FROM articles WHERE duplicate_of IS NOT NULL"
    assert query(database, reprints) == [("Delta Daily", article_id(database, "reprint"))]
    kept = {text for (text,) in query(database, "SELECT text FROM sentence_labels")}
    assert kept >= {ministry, WEATHER, WARDS.replace("zqnight", "day")}
    assert query(database, "SELECT record->>'id' FROM coded_texts") == [("text-1",)]
    assert query(database, "SELECT record FROM rejected_records") == [(10,)]
    assert query(database, "TABLE event_backlog") == query(database, "TABLE reprint_backlog") == []

    # Undoing a correction and reading the file again bring nothing back.
    with database.transaction() as cursor:
        correcting.undo(cursor, 2, "coder2")
    (inbox / "copy.jsonl.gz").write_bytes(gzip.compress((inbox / "mixed.jsonl").read_bytes()))
    assert run(inbox).counts.forgotten == 6
    assert not OWN_WORDS.findall(dump(database_url))

    invoke("forget", "--readmit", "1")
    assert run(inbox).counts.added == 3
    assert fate(database, fees) == ("current", fees)


def test_a_check_holds_for_the_reports_that_joined_its_event_later(database, run, tmp_path):
    run(write_lines(tmp_path / "a.jsonl", news("wards", WARDS)))
    cited = event_of(database, "wards")
    correct(database, cited, injured=3)
    later = news("nurses", NURSES.replace("About 500", "Hundreds of"), "Coast Courier")
    run(write_lines(tmp_path / "b.jsonl", later))
    forget_now(database, sources=[GAZETTE])
    events = "SELECT event_id, injured, is_checked FROM event_details"
    assert query(database, events) == [(cited, 3, True)]


def test_a_rejection_outlives_the_original_that_was_seen(database, run, tmp_path):
    reprint = news("reprint", WIRE, "Coast Courier", "2024-03-06")
    run(write_lines(tmp_path / "a.jsonl", news("lyon", ORIGINAL), reprint))
    cited = event_of(database, "lyon")
    with database.transaction() as cursor:
        correcting.reject(cursor, cited, correcting.current(cursor, cited).version, "coder1")
    forget_now(database, articles=["gullport.example/lyon"])
    assert query(database, "TABLE events") == []
    with database.transaction() as cursor:
        correcting.undo(cursor, 1, "coder2")
    assert event_of(database, "reprint") == cited


def test_no_copy_brings_them_back_and_other_news_still_loads(database, tmp_path):
    inbox = tmp_path / "inbox"
    records = [
        {"id": 1, "source": GAZETTE, "title": "Channel", "text": HARBOUR},
        {"source": GAZETTE, "title": "Ferry", "date": "2024-03-05", "text": FERRY},
        news("fees", FEES),
    ]
    file = write_lines(inbox / "a.jsonl", *records)
    ingest(database, inbox)
    forget_now(database, sources=[GAZETTE])

    (inbox / "same.jsonl").write_bytes(file.read_bytes())
    (inbox / "a.zip").write_bytes(zipped({"a.json": json.dumps(records[::-1])}))
    edits = [{**records[0], "text": f"Updated. {HARBOUR}"}, news("fees", f"Updated. {FEES}")]
    edits += [{**records[1], "text": FERRY.replace("Friday", "Saturday")}]
    write_lines(inbox / "edited.jsonl", *edits, json.dumps(records[2])[:-30])
    assert ingest(database, inbox, job=Job("inbox")).counts.forgotten == 7
    assert ingest(database, file, job=Job("retry"), source_column="text").counts.forgotten == 3
    assert texts(database) == [] and query(database, "TABLE rejected_records") == []

    same_number = {"id": 1, "source": GAZETTE, "title": "Weather", "text": WEATHER}
    write_lines(inbox / "b.jsonl", same_number, news("ferry", FERRY, "Coast Courier"))
    ingest(database, inbox)
    assert sorted(texts(database)) == [FERRY, WEATHER]


def test_a_file_loaded_by_mistake_leaves_what_other_files_gave(database, database_url, tmp_path):
    inbox = tmp_path / "inbox"
    right = [news("same", WEATHER), news("edited", NURSES, title="Nurses march")]
    ingest(database, write_lines(inbox / "right.jsonl", *right))
    longer = news("edited", f"{NURSES} {HARBOUR}", title="A zqheadline")
    wrong = write_lines(inbox / "wrong.jsonl", right[0], longer, news("new", FERRY), "{zqbroken")
    ingest(database, inbox)

    with pw.open(database_url) as project:
        shown = project.forget(file=wrong)
        assert (shown.articles, shown.held_elsewhere, shown.reverted, shown.rejects) == (1, 2, 1, 1)
        assert shown.number is None and "right.jsonl" in repr(shown) and len(texts(database)) == 3
        number = project.forget(file=wrong, yes=True).number
        assert texts(database) == [NURSES, WEATHER]
        ingest(database, inbox)
        ingest(database, wrong, source="Another name")
        assert not OWN_WORDS.findall(dump(database_url))
        titled = "SELECT title, file FROM articles WHERE title IS NOT NULL"
        assert query(database, titled) == [("Nurses march", str(inbox / "right.jsonl"))]

        assert str(wrong) in invoke("forget", "--list").output
        assert project.readmit(number) == [str(wrong)]
        ingest(database, inbox)
        assert texts(database) == [longer["text"], FERRY, WEATHER]
        for call in (project.forget, lambda: project.readmit(number)):
            with pytest.raises(ProtestwireError, match=r"^[^-]*$"):
                call()


def test_it_takes_no_more_than_it_showed(database, tmp_path):
    ingest(database, write_lines(tmp_path / "a.jsonl", news("a", HARBOUR)))
    shown = preview(database, chosen := Selection(sources=[GAZETTE]))
    ingest(database, write_lines(tmp_path / "b.jsonl", news("b", FERRY)))
    with pytest.raises(ProtestwireError, match="More matches now"):
        forget(database, chosen, lambda stage, done, total: None, shown)
    assert texts(database) == [HARBOUR, FERRY]


def test_every_condition_must_hold_and_a_wrong_name_is_refused(database, tmp_path):
    members = {
        "march.jsonl": json.dumps(news("a", HARBOUR)),
        "april.jsonl": json.dumps(news("b", FERRY, day="2024-04-01")),
    }
    (archive := tmp_path / "old.zip").write_bytes(zipped(members))
    other = [news("c", WEATHER, "Coast Courier"), news("d", NURSES, day=None)]
    ingest(database, archive, write_lines(tmp_path / "old.zip.jsonl", *other))
    archive.unlink()
    march = {"first": date(2024, 3, 5), "last": date(2024, 3, 31)}
    for articles, chosen in [
        (4, {"files": [str(tmp_path)]}),
        (2, {"files": [str(archive)]}),
        (1, {"files": [f"{archive}/april.jsonl"]}),
        (2, march),
        (1, {"sources": [GAZETTE], **march}),
        (2, {"articles": ["http://www.coast.example/c/?utm_source=x", article_id(database, "d")]}),
    ]:
        assert preview(database, Selection(**chosen)).articles == articles, chosen
    for message, chosen in [
        (f"Did you mean {GAZETTE}", {"sources": ["Coast Courier", "Gulport Gazette"]}),
        ("No file has been loaded", {"files": [str(tmp_path / "old")]}),
        ("No stored article", {"articles": ["%"]}),
        ("Nothing stored matches", {"sources": ["Coast Courier"], "first": date(2024, 4, 1)}),
        ("empty", {"sources": [" "]}),
        ("Say what to forget", {}),
    ]:
        with pytest.raises(ProtestwireError, match=message):
            forget_now(database, **chosen)
    with pytest.raises(ProtestwireError, match="no forgetting"):
        readmit(database, 10**30)
    assert len(texts(database)) == 4
