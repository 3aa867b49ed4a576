"""A release's corrections, in another database. The articles are fictional."""

import json
import re
import uuid
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

import protestwire as pw
from protestwire.schema.dates import EventDate, When
from protestwire.schema.fields import Facts
from protestwire.store.events.checking_queue import Queue
from protestwire.workflows.checking import turns
from protestwire.workflows.estimates import sampling
from protestwire.workflows.study import answering, variables
from tests.conftest import administer, create_database
from tests.event_samples import NURSES, NURSES_AGAIN, STUDENTS, WIRE, event_of, label
from tests.exports.samples import invoke
from tests.support import story, write_lines
from tests.workflows.correcting.steps import MOMBASA, TWO_TOWNS, act, add

HEADLINE = "Wards stand empty as pay talks drag on"
MISSED = "The ferry crews did not turn up at Likoni for a second morning."
OLDER = "Hundreds of teachers marched in Kisumu on Monday to demand their overdue promotions."
NEWER = "Hundreds of teachers marched in Kisumu on Monday to demand promotions, witnesses said."
ASIDE = "Drivers staged a protest in Nakuru on Monday against new fuel taxes."
LOGIN, SECRET = "wanjiru.k", "s3cr3t"
TEXTS = {"a": NURSES, "b": NURSES_AGAIN, "c": STUDENTS, "d": WIRE, "e": TWO_TOWNS, "f": MISSED}
TEXTS |= {"g": NEWER, "h": ASIDE}


def news(path, texts):
    more = {"date": "2024-03-05", "title": HEADLINE, "source": "Harbour Post"}
    records = [story(name, text, **more) for name, text in texts.items()]
    signed = {
        "url": f"https://me:{SECRET}@a.example/z?token={SECRET}",
        "text": "Rain fell all day.",
    }
    return write_lines(Path(path), *records, more | signed)


@pytest.fixture
def second_url(server_url, migrated_template):
    name = f"test_{uuid.uuid4().hex}"
    yield create_database(server_url, name, migrated_template)
    administer(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def work_on(database, run):
    """The news comes in two runs, so the ids are not those of one run."""
    run(news("first.jsonl", {"b": NURSES_AGAIN, "c": STUDENTS, "g": OLDER}))
    act(database, "confirm", event_of(database, "g"), by=LOGIN)
    run(news("all.jsonl", TEXTS))
    invoke("outlets", "set", "Harbour Post", "--country", "KE")
    with database.transaction() as cursor:
        sample = sampling.draw(cursor, LOGIN, seed=1).samples[0].sample_id
    pasted = (f"{STUDENTS.upper()} Typed.", HEADLINE, "fair wages")
    changes = {"claims": pasted, "participants": (NURSES,), "killed": 2, "place": MOMBASA}
    act(database, "correct", event_of(database, "a"), by=LOGIN, **changes)
    act(database, "reject", event_of(database, "c"), "duplicate")
    warsaw, prague = (event_of(database, "e", f"country_code = '{one}'") for one in ("PL", "CZ"))
    act(database, "merge", warsaw, prague)
    day = EventDate(When(date(2024, 3, 4), "day"))
    missed = Facts(kind="industrial_action", date=day, place=MOMBASA, confidence=1)
    added = add(database, "f", [0], replace(missed, targets=("ferry crews",)))
    label(database, "h", ASIDE, None, by=LOGIN)
    with database.transaction() as cursor:
        variables.declare(cursor, "peaceful", "yes-no", (), None, LOGIN)
        answering.answer(cursor, {added: {"peaceful": "yes"}}, LOGIN)
        while coding := turns.take(cursor, Queue(sample_id=sample), LOGIN).coding:
            turns.finish(coding)
    invoke("scopes", "save", "civil", "--kind", "demonstration,industrial_action")


def test_the_corrections_reproduce_the_tables_and_hold_no_text(
    database, database_url, second_url, run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    work_on(database, run)
    with pw.open(database_url) as first, pw.open(second_url) as second:
        first.releases.make("v1", scope="civil", period="week")
        files = (path for path in Path("v1").iterdir() if path.name != "codebook.md")
        published = " ".join(path.read_text() for path in files).lower()
        for text in (*TEXTS.values(), OLDER, HEADLINE):
            words = text.lower().split()
            runs = (" ".join(words[at : at + 3]) for at in range(len(words) - 2))
            assert [one for one in runs if one in published] == []
        assert not re.search(f"{SECRET}|{LOGIN}|coder1|overdu|tractor", published)
        manifest = json.loads(Path("v1/manifest.json").read_text())
        assert manifest["scope"]["name"] == "civil" and "estimates_by_kind.csv" in manifest["files"]

        with pytest.raises(pw.ProtestwireError, match="that this database lacks"):
            second.releases.import_("v1", progress=False)
        second.run("all.jsonl", progress=False)
        assert not second.panel().equals(first.panel())
        imported = second.releases.import_("v1", progress=False)
        assert (imported.differences, imported.warnings) == ((), ())
        # No article has the words of this claim any longer, so they are not passed on.
        first.sql("UPDATE events SET claims = '{}' WHERE place = 'Kisumu'", write=True)
        second.sql("UPDATE events SET claims = '{}' WHERE place = 'Kisumu'", write=True)
        for table in ("all_events", "event_mentions", "event_variables", "panel"):
            listed = f"SELECT one::text FROM {table} AS one ORDER BY 1"
            assert second.sql(listed).one.tolist() == first.sql(listed).one.tolist()
        validated = (one.counts("kind", validated=True) for one in (first, second))
        assert next(validated).equals(next(validated))

        second.releases.make("v2", scope="civil", period="week", title="v1")
        assert [one for one in pw.verify_release("v1", "v2").differences if "csv" in one] == []
        with pytest.raises(pw.ProtestwireError, match="People have worked"):
            second.releases.import_("v1", progress=False)
