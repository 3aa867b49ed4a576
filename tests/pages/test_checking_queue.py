"""Checking whole articles by keyboard, alone and in twos."""

import re

import pytest
from playwright.sync_api import expect

from protestwire.store.events import article_checks
from tests.event_samples import NURSES, NURSES_AGAIN, STUDENTS, WIRE, article_id, grouping, told
from tests.pages.steps import load, press
from tests.support import WEATHER, query
from tests.workflows.correcting.steps import TWO_TOWNS, state

pytestmark = pytest.mark.slow

MISSED = "The wards stayed empty <video onerror=alert(1)> all week."


def keys(page, typed, last="Enter"):
    """Only the last of them leaves the page."""
    page.keyboard.type(typed)
    press(page, last)


def finished(site, name, is_second=False):
    key = article_id(site.database, name)
    with site.database.transaction() as cursor:
        check = article_checks.finished(cursor, is_second=is_second).get(key)
    return check and [event.facts for event in check.events]


def test_an_article_is_checked_by_keyboard_within_the_filters(site, tmp_path):
    news = told("a", f"{NURSES} {WEATHER} {MISSED}"), told("b", NURSES_AGAIN, "2024-03-06")
    load(site, tmp_path, *news, told("c", STUDENTS, "2024-03-07"), told("d", WIRE))
    database = site.database
    page = site.log_in("coder1", "check?country=Kenya&checked=no")
    expect(page.locator("#left")).to_have_text("3 left")
    expect(page.locator(".chosen .role.where")).to_have_text("Nairobi")

    page.keyboard.type("ez2,000")
    page.keyboard.press("Escape")
    page.keyboard.type("r")
    page.keyboard.type("Nurses' union")
    page.get_by_role("button", name="skip").click()
    expect(page.locator(".told .unsaved")).to_be_visible()
    page.focus(".told [name=organisations]")
    press(page, "Control+Enter")
    keys(page, "a9")
    expect(page.get_by_role("alert").first).to_contain_text("from 1 to 3")
    page.fill("[name=sentences]", "3")
    page.keyboard.press("Escape")
    page.keyboard.type("ki")
    page.keyboard.press("Escape")
    keys(page, "pMombasa")
    expect(page.locator(".told")).to_have_text([re.compile("2,000"), re.compile("Mombasa")])
    expect(page.locator(".answers [role=status]")).to_have_text("Added.")
    press(page, "Enter")
    march, strike = finished(site, "a")
    assert (march.size.low, march.organisations) == (2000, ("Nurses' union",))
    assert (strike.kind, strike.place.name) == ("industrial_action", "Mombasa")
    assert query(database, "SELECT count(DISTINCT text) FROM sentence_labels") == [(2,)]

    # The nurses' march is checked, so their second article has left these filters.
    expect(page.locator("#left")).to_have_text("1 left")
    press(page, "Enter")
    expect(page.locator(".empty")).to_contain_text("No article is left")
    press(page, "u")
    assert finished(site, "c") is None
    expect(page.locator(".told")).not_to_contain_text("checked")
    keys(page, "m", "1")
    assert grouping(database) == ["a", "abc", "d"]
    press(page, "x")
    assert grouping(database) == ["a", "ab", "c", "d"] and "country=Kenya" in page.url
    press(page, "s")

    page.goto("check?country=Kenya")
    keys(page, "r", "1")
    assert grouping(database) == ["a", "a", "c", "d"]
    press(page, "Enter")
    assert finished(site, "b") == []
    page.get_by_role("link", name="1 skipped").click()
    expect(page.locator("mark")).to_have_text([STUDENTS])
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_two_people_share_a_sample_and_the_second_coding_is_blind(site, tmp_path):
    load(site, tmp_path, told("a", TWO_TOWNS), told("b", WEATHER), told("c", NURSES))
    query(
        site.database,
        """INSERT INTO article_samples (drawn_by) VALUES ('coder1');
           INSERT INTO sampled_articles SELECT 1, article_id, '', rank() OVER (ORDER BY url)
           FROM articles""",
    )
    address = "check?sample=1&twice=100&country=France"
    first, second = (site.log_in(name, address) for name in ("coder1", "coder2"))
    expect(first.locator(".told")).to_have_count(2)
    expect(second.locator(".story")).to_contain_text(WEATHER)

    def choose(page, town):
        page.keyboard.press(page.locator(".told h2", has_text=town).locator("kbd").inner_text())

    choose(first, "Prague")
    keys(first, "r", "4")
    keys(first, "ea7")
    press(first, "Enter")
    press(first, "s")
    press(second, "Enter")

    before = state(site.database)
    expect(second.locator("main")).to_contain_text("A second coding")
    expect(second.locator(".told .values")).to_have_text([re.compile("^(?!.*Arrested)", re.S)] * 2)
    choose(second, "Warsaw")
    keys(second, "ea9")
    press(second, "Enter")
    assert state(site.database) == before
    assert [facts.arrested for facts in finished(site, "a")] == [7]
    assert {facts.arrested for facts in finished(site, "a", is_second=True)} == {9, None}
    with site.database.transaction() as cursor:
        skipped = article_checks.skipped(cursor, 1)
    assert skipped == {article_id(site.database, "c")}

    second.get_by_role("link", name="Agreement").click()
    for name, agreed in [("Any", 100), ("Number", 0), ("Place", 100), ("Arrested", 0)]:
        expect(second.locator("tr", has_text=name)).to_contain_text(re.compile(rf"\s{agreed}%"))
    assert "may only view" in site.client("guest").get(address).text
