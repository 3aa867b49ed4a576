from protestwire.collect.addresses import Site
from protestwire.collect.discovery import Found
from protestwire.store.collecting import sources
from tests.support import query

NAME = "<b>Post</b>"


def test_a_failing_source_is_seen_and_only_a_manager_pauses_it(site):
    with site.database.transaction() as cursor:
        sources.save(cursor, NAME, Site("https://a.example"))
        sources.add_feeds(cursor, NAME, [Found("https://a.example/feed?key=secret", "feed", True)])
        cursor.execute("UPDATE source_feeds SET error = 'the server answered 503'")
    shown = site.client("guest").get("sources", params={"name": NAME}).text
    assert "a feed fails" in shown and "answered 503" in shown
    assert NAME not in shown and "secret" not in shown and "Pause" not in shown
    assert "a feed fails" in site.client("guest").get("gaps").text

    page = site.log_in("admin", "sources")
    assert site.client("coder1").post("sources", data={"name": NAME}).status_code == 403
    page.get_by_role("link", name=NAME).click()
    page.get_by_role("button", name=f"Pause {NAME}").press("Enter")
    page.get_by_role("button", name=f"Resume {NAME}").wait_for()
    assert query(site.database, "SELECT is_paused FROM sources") == [(True,)]
