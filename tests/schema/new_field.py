"""What must work once test_fields.py has declared the field `response`."""

import csv
from dataclasses import replace
from datetime import date
from pathlib import Path

from starlette.datastructures import FormData
from starlette.requests import Request

from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import CORRECTABLE_FIELDS, Facts
from protestwire.settings import Settings
from protestwire.stages.merge import settle_events
from protestwire.store.database import open_database
from protestwire.store.events import event_checks, event_reports
from protestwire.workflows import correcting
from protestwire_pages import event_form
from protestwire_pages.requests import TEMPLATES, PageRequest
from tests.event_samples import NAIROBI, NURSES, cite
from tests.exports.samples import invoke
from tests.support import query

DAY = EventDate(When(date(2024, 3, 4), "day"))
ARTICLES = f"""
INSERT INTO articles (article_id, text, file, record, text_hash, version_rank)
SELECT id, '{NURSES}', '', 1, id, '' FROM unnest(ARRAY['a', 'b']) AS id;
INSERT INTO sentences SELECT article_id, 0, 0, length(text), text FROM articles;
INSERT INTO event_backlog (article_id, stage) SELECT article_id, 'merge' FROM articles;
TRUNCATE reprint_backlog;
"""


def report(article_id, response):
    facts = Facts(kind="demonstration", date=DAY, place=NAIROBI, response=response, confidence=0.9)
    return Report(article_id, (0,), frozenset(["nurs", "allowa"]), facts)


def exported(*options):
    rows = csv.DictReader(invoke("export", "-", *options).stdout.splitlines())
    return [row["response"] for row in rows]


def use(release):
    with open_database(Settings.from_environment()) as database:
        query(database, ARTICLES)
        with database.transaction() as cursor:
            event_reports.add(cursor, [report("a", None), report("b", "dispersed")])
        settle_events(database)
        assert query(database, "SELECT response FROM events") == [("dispersed",)]
        correct(database, cite(database))
        reported = query(database, "SELECT response FROM event_reports ORDER BY article_id")
        assert reported == [(None,), ("dispersed",)]

    assert exported() == exported("--response", "Opened fire,watched") == ["opened_fire"]
    assert exported("--response", "dispersed") == []
    invoke("export", "--release", release, "--response", "opened_fire")
    assert Path(release, "events.csv").read_text().endswith(",opened_fire\n")
    assert (
        "| `response` | text | What the police did. |" in Path(release, "codebook.md").read_text()
    )


def correct(database, event_id):
    sent = {"kind": "demonstration", "date": "2024-03-04", "response": "opened_fire"}
    request = PageRequest(Request({"type": "http", "query_string": b""}), form=FormData(sent))
    page = TEMPLATES.get_template("fields.html").make_module({"request": request, "namesakes": []})
    with database.transaction() as cursor:
        event = correcting.current(cursor, event_id)
        facts = event.check.facts
        form = "".join(page.inputs(field, facts[field]) for field in CORRECTABLE_FIELDS)
        assert 'name="response"' in form and '<option value="dispersed" selected>' in form
        shown = {one.label: page.shown(one, facts[one]) for one in CORRECTABLE_FIELDS}
        assert shown["Response"].strip() == "dispersed"
        corrected = event_form.corrected(request, facts)
        assert corrected == replace(facts, response="opened_fire")
        correcting.correct(cursor, event_id, event.version, "coder1", corrected)
        assert event_checks.standing(cursor, [event_id])[event_id].facts == corrected
