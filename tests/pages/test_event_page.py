"""Correcting an event on its page does what the page says, and nothing more."""

import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tests.event_samples import NURSES, NURSES_AGAIN, STUDENTS, WIRE, event_of, grouping, told
from tests.pages.steps import click, load, press
from tests.support import WEATHER, query
from tests.workflows.correcting.steps import TWO_TOWNS

pytestmark = pytest.mark.slow

IN_MOMBASA = NURSES.replace("Nairobi", "Mombasa").replace("500", "60")


def stored(site, event_id, columns):
    return query(site.database, f"SELECT {columns} FROM all_events WHERE event_id = '{event_id}'")[
        0
    ]


def test_what_is_typed_is_saved_or_refused_and_changes_that_event_alone(site, tmp_path):
    load(site, tmp_path, told("a", f"{NURSES} {WEATHER}"), told("b", IN_MOMBASA))
    database, cited = site.database, event_of(site.database, "a")
    page = site.log_in("coder1", f"events/{cited}")
    expect(page.locator("mark")).to_have_text([NURSES])
    expect(page.locator("mark .role.when")).to_contain_text("Monday")

    page.select_option("[name=precision]", "year")
    page.fill("[name=size]", "200 to 300")
    for typed, advice in [
        ({"place": "Nairobi, Kenya", "coordinates": "36.82, -1.28"}, "Do you mean -1.28, 36.82"),
        ({"place": "Nowhereton", "coordinates": ""}, "No place is known"),
        ({"place": "London"}, "Several places"),
    ]:
        for name, value in typed.items():
            page.fill(f"[name={name}]", value)
        click(page, "Save")
        expect(page.get_by_role("alert")).to_contain_text(advice)
    page.select_option("[name=choice]", index=1)
    click(page, "Save")
    columns = "event_date::text, date_precision, country_code, size_low, size_high"
    assert stored(site, cited, columns) == ("2024-01-01", "year", "CA", 200, 300)

    page.fill("[name=date]", str(date.today() + timedelta(9)))
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("in the future")
    page.fill("[name=date]", "2024-03-04")
    page.fill("[name=place]", "Mombasa")
    page.get_by_role("button", name="Merge").last.evaluate(
        "button => button.form.other.value = 'x'"
    )
    page.get_by_role("button", name="Merge").last.click()
    expect(page.locator(".unsaved")).to_be_visible()
    click(page, "Confirm")
    assert stored(site, cited, columns) == ("2024-03-04", "day", "KE", 200, 300)
    assert query(database, "SELECT event_id FROM event_details WHERE is_checked") == [(cited,)]
    assert grouping(database) == ["a", "b"]
    expect(page.locator("#duplicates .neighbour")).to_contain_text("likely the same")


def test_merging_and_splitting_leave_a_correction_with_its_own_event(site, tmp_path):
    load(site, tmp_path, told("a", STUDENTS), told("b", NURSES), told("c", TWO_TOWNS))
    database, cited, other = site.database, *(event_of(site.database, name) for name in "ab")
    page = site.log_in("coder1", f"events/{cited}")
    page.fill("[name=place]", "Kenya")
    click(page, "Save")
    page.fill("#merge [name=other]", f"{site.address}events/{other}")
    click(page, "Merge")
    expect(page.get_by_role("status")).to_contain_text(f"From {other} came the size")
    assert stored(site, event_of(database, "b"), "place, size_high") == (None, 550)
    page.locator(".story", has_text="Students").get_by_role("checkbox").check()
    click(page, "Split off the ticked sentences")
    assert [stored(site, one, "place") for one in (cited, other)] == [(None,), ("Nairobi",)]

    warsaw, prague = (event_of(database, "c", f"place = '{it}'") for it in ("Warsaw", "Prague"))
    page.goto(f"events/{warsaw}")
    with page.expect_navigation():
        page.locator(".neighbour", has_text="Prague, Czechia").get_by_role("button").click()
    page.get_by_label("what it tells of Prague").check()
    click(page, "Split off the ticked sentences")
    assert [stored(site, one, "place") for one in (warsaw, prague)] == [("Warsaw",), ("Prague",)]


def test_events_are_checked_in_a_row_and_found_again_among_the_corrections(site, tmp_path):
    load(site, tmp_path, told("a", NURSES), told("b", NURSES_AGAIN), told("c", STUDENTS))
    load(site, tmp_path, told("d", WIRE))
    database = site.database
    page = site.log_in("coder1", "corrections")
    # The charts take most of an overview's time.
    page.route(re.compile("plotly|outlines|charts"), lambda route: route.abort())
    page.goto("?country=Kenya&checked=no&text=-police")
    expect(page.locator(".figures")).to_contain_text(re.compile(r"1 event left.*1 country\s", re.S))
    expect(page.locator("#events tbody tr")).to_have_text([re.compile("Students")])
    page.goto("?country=Kenya&checked=no&min_injured=")
    expect(page.locator("[name=form], [name=issue], [name=violent], [name^=min_]")).to_have_count(6)
    page.get_by_role("link", name="Students marched").click()

    # As a double click sends it, if the script is too late.
    form = page.locator("#correct").evaluate("form => [...new FormData(form)]")
    sent = {name: [value for key, value in form if key == name] for name, _ in form}
    answers = [
        site.client("coder1").post(page.url, data=sent | {"action": "confirm"}) for _ in "12"
    ]
    assert [answer.status_code for answer in answers] == [303, 303]
    page.goto(answers[1].headers["location"])
    expect(page.locator("#left")).to_have_text("1 event left to check")
    press(page, "n")
    stale = page.context.new_page()
    stale.goto(page.url)
    page.get_by_text("Reject", exact=True).click()
    with page.expect_navigation():
        page.get_by_role("button", name="Counted twice").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Rejected: counted twice")
    assert query(database, "SELECT count(*) FROM labels WHERE NOT is_event") == [(0,)]
    click(stale, "Confirm")
    expect(stale.get_by_role("alert")).to_contain_text("has changed")

    page.get_by_role("link", name="Overview").click()
    expect(page.locator("main")).to_contain_text(re.compile("1 checked by.*Nothing is left", re.S))
    page.goto("corrections")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.goto("corrections?what=reject&words=ALLOWANCES")
    expect(page.locator("tbody tr")).to_have_text([re.compile("03-04, Nairobi.*urses", re.S)])
    with page.expect_navigation():
        page.get_by_role("button", name="Undo").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert grouping(database) == ["ab", "c", "d"]


def test_the_overview_says_why_it_is_empty_and_offers_the_report(site, tmp_path):
    guest = site.client("guest")
    load(site, tmp_path, told("a", WEATHER))
    query(site.database, "INSERT INTO event_backlog (article_id) SELECT article_id FROM articles")
    query(
        site.database,
        "INSERT INTO unreadable_files (file, reason) VALUES ('a', 'no --text-column')",
    )
    first_run = guest.get("").text
    assert "still being read" in first_run and "The inbox takes no options" in first_run
    load(site, tmp_path, told("b", NURSES))
    assert "Do you mean a.example?" in guest.get("?source=Example").text
    assert "/report?country=KE" in guest.get("?country=KE").text
    assert "Filters: country Kenya; checked no." in guest.get("report?country=KE&checked=no").text
