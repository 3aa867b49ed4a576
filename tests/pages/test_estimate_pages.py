"""Drawing a sample in the browser, and its counts on the overview."""

from playwright.sync_api import expect

from tests.estimates.samples import archive, check, queue


def test_a_sample_is_drawn_once_and_gives_counts_for_any_grouping(site):
    archive(site.database)
    page = site.log_in("coder1")
    expect(page.locator("#validated")).to_contain_text("there is none")
    page.click("#validated >> text=Samples")
    page.fill("[name=size]", "60")
    token = page.input_value("[name=token]")
    page.press("[name=size]", "Enter")
    expect(page.get_by_role("link", name="Check sample 1")).to_be_visible()
    drawn, client = queue(site.database), site.client("coder1")
    client.post("samples", data={"token": token, "size": 60})
    assert queue(site.database) == drawn
    for _ in range(2):
        client.post("samples/more", data={"token": token, "more": 40, "seen": 60})
    assert len(queue(site.database)) == 100
    assert site.client("guest").post("samples", data={"token": token}).status_code == 403

    check(site.database, queue(site.database))
    page.goto("./?country=Kenya")
    page.select_option("#validated select >> nth=0", "form")
    page.click("#validated button")
    expect(page.locator("#validated tr").nth(1).locator("td")).to_contain_text(
        ["march", "21", "21", " to "]
    )
    assert client.get("estimates?by=country").text.count("\n") == 3
    assert client.get("estimates?dsl=1").text.count("\n") == 201
    assert client.get("?by=nonsense").status_code == 400
