"""The queues, the Models page and logins, as two coders and an engineer meet them."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from protestwire.errors import ProtestwireError
from protestwire.launcher.names import NIGHTLY
from protestwire.readers.base import ReadOptions
from protestwire.stages.registry import register
from protestwire.workflows.models.evaluation import evaluate_models
from protestwire.workflows.models.promotion import promote
from protestwire.workflows.models.retraining import retrain
from protestwire.workflows.pipeline import run_pipeline
from tests.event_samples import NURSES, STUDENTS, WIRE, label, told
from tests.retraining_samples import LEARNING, TEST, add_labels, shuffled, trained
from tests.support import WEATHER, query, write_lines

pytestmark = pytest.mark.slow


@pytest.fixture
def news(site, tmp_path):
    records = told("a", f"{NURSES} {WEATHER}"), told("b", STUDENTS), told("c", WIRE)
    run_pipeline(site.database, [write_lines(tmp_path / "n.jsonl", *records)], ReadOptions(), None)


def press(page, *keys):
    for key in keys:
        with page.expect_navigation():
            page.keyboard.press(key)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def asked(page):
    return page.locator("#asked").inner_text()


def test_two_coders_get_different_sentences_and_no_answer_is_lost_or_misreported(site, news):
    first, second = (site.log_in(name, "review/uncertain") for name in ("coder1", "coder2"))
    assert asked(first) != asked(second)
    stale = first.context.new_page()
    stale.goto("review/uncertain")
    press(first, "1")
    assert asked(first) != asked(second)
    expect(first.get_by_role("status")).to_have_text("Saved as demonstration.")
    press(first, "2")
    first.go_back()
    expect(first.get_by_role("status")).to_be_empty()
    press(stale, "n")
    expect(stale.get_by_role("status")).to_contain_text("replaces your earlier answer, demonstr")

    query(site.database, "TRUNCATE labelled_articles CASCADE")
    for name, text in (("a", NURSES), ("b", STUDENTS)):
        label(site.database, name, text, "demonstration", "coder1", "uncertain")
        label(site.database, name, text, None, "coder2", "second")
    query(site.database, "TRUNCATE review_turns")
    first.goto("review/disputes")
    press(first, "s", "1", "u")
    assert asked(first) == STUDENTS
    second.goto("review/disputes")
    assert asked(second) == NURSES
    # The last one goes to both.
    press(second, "1")
    assert asked(second) == STUDENTS
    press(first, "1")
    press(second, "n")
    expect(second.get_by_role("alert")).to_contain_text("coder1 had already settled")
    assert query(site.database, "SELECT is_event FROM labels WHERE is_final") == [(True,)] * 2


def test_a_sample_is_drawn_once_shows_its_skips_and_outlasts_the_next(site, news):
    page, other = site.log_in("coder1", "review"), site.log_in("coder2", "review")
    with page.expect_navigation():
        page.get_by_role("button", name="Draw a sample").dblclick()
    click(other, "Draw a sample")
    assert query(site.database, "SELECT sample_id FROM samples") == [(1,)]
    assert asked(page) != asked(other)
    press(page, "s", "e", "e")
    page.goto("review")
    earlier = page.locator("#accuracy table").inner_text()
    columns = [[int(cell) for cell in row.split("\t")[2:]] for row in earlier.split("\n")[1:]]
    # One was skipped, and the other coder has not answered.
    assert [sum(column) for column in zip(*columns, strict=True)] == [2, 2, 2]

    expect(page.get_by_role("button", name="Draw a new sample")).to_be_hidden()
    page.locator("#draw summary").click()
    click(page, "Draw a new sample")
    press(page, "n", "n", "n", "n")
    click(page, "Go back to them")
    press(page, "n")
    page.goto("review")
    expect(page.locator("#accuracy h3")).to_have_text(
        ["Sample 2: 7 of 7 labelled", "Sample 1: 2 of 7 labelled"]
    )
    assert page.locator("#accuracy table").last.inner_text() == earlier
    page.get_by_role("link", name="Label sample 1").click()
    expect(page.locator("h1")).to_have_text("Random sample 1")


def test_a_login_leads_back_to_the_very_place_and_can_be_ended(site, news):
    page = site.log_in_by_form("coder1", "review?page=1#agreement")
    page.goto(f"{site.address.rstrip('/')}?country=KE")
    assert page.url == f"{site.address}?country=KE"
    page.goto("review/uncertain")
    elsewhere = page.context.new_page()
    elsewhere.goto("models")
    elsewhere.get_by_role("link", name="Log out").click()
    expect(elsewhere.locator("[name=password]")).to_be_visible()
    press(page, "s")
    expect(page.get_by_role("alert")).to_contain_text("nothing was saved")
    link = page.get_by_role("link", name="Log in").get_attribute("href")
    assert urlsplit(link).query == "next=%2Fprotestwire%2Freview%2Funcertain"


def test_a_coder_cannot_run_or_pause_a_dag_or_choose_a_model(site):
    api = f"{site.api.address}/api/v2"
    for name, is_refused in (("coder1", True), ("coder2", True), ("admin", False)):
        client = site.client(name)
        token = re.search(r'name="token" value="([^"]*)"', client.get("review").text)[1]
        answers = [
            client.patch(f"{api}/dags/{NIGHTLY}", json={"is_paused": False}),
            client.post(f"{api}/dags/no_such_dag/dagRuns", json={"logical_date": None}),
            client.post(f"{api}/dags/no_such_dag/clearTaskInstances", json={}),
            client.post(f"{api}/assets/events", json={"asset_id": 10**6}),
            client.post("models/promote", data={"token": token, "model": "default"}),
            client.post("models/rollback", data={"token": token, "promotion": 1}),
        ]
        assert {answer.status_code == 403 for answer in answers} == {is_refused}
        assert client.get(f"{api}/dags").is_success


def test_models_says_why_nothing_happened_and_a_person_promotes_the_winner(site, news, tmp_path):
    database = site.database
    promote(database, str(trained(tmp_path / "poor", shuffled(LEARNING))))
    add_labels(database, tmp_path, LEARNING[:7] + [row for row in TEST if row.is_event])
    retrain(database)
    evaluate_models(database)
    page = site.log_in("admin", "models")
    expect(page.locator("#job-sentences")).to_contain_text(re.compile("skipped.*7 of the 50", re.S))
    expect(page.locator("#job-evaluation")).to_contain_text("one class only")
    expect(page.locator("#scores")).not_to_contain_text("make a test set")

    with pytest.raises(ProtestwireError):
        retrain(database, "tfidf-svm")
    query(database, "INSERT INTO model_jobs VALUES ('coder', 'running', '', -1)")
    add_labels(database, tmp_path, TEST)
    register(database, trained(tmp_path / "good", LEARNING), is_candidate=True)
    evaluate_models(database)
    page.reload()
    expect(page.locator("#job-sentences")).to_contain_text(re.compile("failed.*tfidf-svm", re.S))
    expect(page.locator("#job-coder")).to_contain_text("interrupted")
    expect(page.locator("#current h2")).to_have_text("Current: poor")
    assert "Promote<" not in site.client("coder1").get("models").text
    click(page, "Promote good")
    expect(page.locator("#current")).to_contain_text(
        re.compile("good.*3 articles to be read", re.S)
    )
    click(page, "Roll back good")
    expect(page.locator("#current h2")).to_have_text("Current: poor")
    decided = query(database, "SELECT name, decided_by FROM model_promotions ORDER BY promotion_id")
    assert decided[1:] == [("good", "admin"), ("poor", "admin")]
