"""Coding a study's own variables by keyboard, within its scope."""

import pytest
from playwright.sync_api import expect

from tests.event_samples import NURSES, STUDENTS, WIRE, event_of, told
from tests.exports.samples import invoke
from tests.pages.steps import click, load, press
from tests.support import query

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror=alert(1)> "left"'


def test_variables_are_coded_by_keyboard_and_the_scope_is_always_shown(site, tmp_path):
    load(site, tmp_path, told("a", NURSES), told("b", STUDENTS, "2024-03-20"), told("c", WIRE))
    invoke("variables", "add", "paid", "yes-no", "--meaning", f"Is it about {MARKUP}?")
    invoke("variables", "add", "side", "choice", MARKUP, "right")
    invoke("variables", "add", "days", "number")
    invoke("scopes", "save", "kenya", "--country", "KE")
    invoke("scopes", "use", "kenya")

    def answers():
        return query(
            site.database, "SELECT value, answered_by FROM event_answers ORDER BY variable"
        )

    page = site.log_in("coder1", "check?to=2024-03-10")
    expect(page.locator("main")).to_contain_text("Only the scope kenya (country KE).")
    for key in ("v", "y", "Tab", "<", "Tab", "x"):
        page.keyboard.press(key)
    press(page, "Enter")
    expect(page.get_by_role("alert").first).to_contain_text("days is a number")
    page.fill("[name='answer:days']", "2")
    press(page, "Enter")
    first = [(2, "coder1"), (True, "coder1"), (MARKUP, "coder1")]
    assert answers() == first
    expect(page.locator(".own")).to_contain_text(f"side {MARKUP}")
    # Corrections and answers are undone in the order in which they were made.
    press(page, "c")
    page.keyboard.type("vn")
    press(page, "Enter")
    assert answers()[1] == (False, "coder1")
    press(page, "u")
    press(page, "u")
    assert answers() == first
    expect(page.locator(".told .tag.good")).to_have_count(0)

    other = site.log_in("coder2", f"events/{event_of(site.database, 'a')}")
    other.keyboard.type("vn")
    press(other, "Enter")
    expect(other.locator("#variables dd").first).to_have_text("no by coder2")
    with other.expect_navigation():
        other.locator("#answers").get_by_role("button").first.click()
    assert answers() == first

    page.goto("check?where=days>1")
    page.click(".filters summary")
    page.locator(".filters select[name=where]").nth(1).select_option(label=MARKUP)
    click(page, "Filter")
    expect(page.locator("#left")).to_have_text("1 left")
    page.click(".filters summary")
    expect(page.locator(".filters select[name=where]").nth(1)).to_have_value(f"side={MARKUP}")
    expect(page.locator(".filters input[name=where]").first).to_have_value("days>1")
    client = site.client("guest")
    scoped, whole = (client.get(f"download?scope={name}") for name in ("", "all"))
    assert "events-kenya.csv" in scoped.headers["content-disposition"]
    assert [len(one.text.splitlines()) - 1 for one in (scoped, whole)] == [2, 3]
    assert "No scope applies" in client.get("?scope=all").text
    assert client.get("?scope=keyna").status_code == 400
