import csv
import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from protestwire.launcher.names import EVALUATE, RETRAIN
from protestwire.launcher.rest import Api
from protestwire.settings import Settings
from protestwire.store import airflow_schema
from protestwire.workflows.models.promotion import promote
from tests.dags.serving import finished_runs
from tests.event_samples import (
    NURSES,
    NURSES_AGAIN,
    STUDENTS,
    WIRE,
    article_id,
    cite,
    event_of,
    grouping,
    told,
)
from tests.pages.conftest import watch
from tests.pages.steps import click, load, press
from tests.retraining_samples import LEARNING, PROTESTS, add_labels, sentence, shuffled, trained
from tests.support import WEATHER, protestwire, query, write_lines

pytestmark = pytest.mark.slow

LISTS = ["", "runs", "rejects", "gaps", "corrections", "models", "review", "sources"]
QUEUES = [f"review/{name}" for name in ("uncertain", "random", "second", "disputes")]
HOSTILE = "<img src=x onerror=alert(1)></script>'\"{{7*7}}"


def asked(page):
    return page.locator("#asked").inner_text()


def form_of(client, path):
    return dict(re.findall(r'name="(token|seen)" value="([^"]*)"', client.get(path).text))


def test_airflow_links_to_the_pages_and_empty_ones_say_what_to_do(site):
    page = site.log_in_by_form("guest", "models?scores=2")
    page.goto(site.api.address)
    page.get_by_label("Plugins").click()
    with page.expect_popup() as opened:
        page.get_by_label("Protest events").click()
    expect(opened.value.locator("main")).to_contain_text("Put news files in the inbox")
    for path in LISTS + QUEUES:
        assert page.goto(path or "./").ok
        assert path == "runs" or page.locator(".empty").count()
    for path, status, advice in [
        ("events/pw-0", 404, "Find it in the overview"),
        ("nothing/here", 404, "Start again"),
        ("?from=yesterday", 400, "Write it as"),
        ("?country=Atlantis", 400, "not a country"),
        ("?page=-1", 400, "whole number"),
        ("download?format=exe", 400, "The formats are"),
        ("review/chosen?article=%00&position=1", 404, "no such sentence"),
    ]:
        assert page.goto(path).status == status
        expect(page.get_by_role("alert")).to_contain_text(advice)


def test_every_route_needs_a_login_and_a_write_needs_a_role_and_this_sites_form(site, tmp_path):
    load(site, tmp_path, told("a", NURSES))
    event = f"events/{cite(site.database)}"
    stranger, guest, coder, other = map(site.client, (None, "guest", "coder1", "coder2"))
    for path in [*LISTS, *QUEUES, event, "download", "static/style.css", "docs", "openapi.json"]:
        assert stranger.get(path).status_code == 401
        assert (
            "/auth/login" in stranger.get(path, headers={"Accept": "text/html"}).headers["location"]
        )

    good = form_of(coder, event) | {"action": "reject", "answer": "none", "text": NURSES}
    good |= {"article": article_id(site.database, "a"), "correction": "1"}
    assert 'value="reject"' not in guest.get(event).text
    writes = [event, "corrections/undo", "review/samples", "review/chosen", "review/chosen/undo"]
    for path in writes:
        own_form = good | form_of(guest, "review/uncertain")
        refusals = [
            stranger.post(path, data=good),
            guest.post(path, data=own_form),
            coder.post(path, data=good | {"token": ""}),
            other.post(path, data=good),
            coder.post(path, data=good, headers={"Sec-Fetch-Site": "same-site"}),
            coder.post(path, data=good | {"text": "x" * 300_000}),
        ]
        assert [answer.status_code for answer in refusals] == [401, 403, 403, 403, 403, 413]
    assert query(site.database, "SELECT count(*) FROM labels") == [(0,)]
    assert coder.post(event, data=good).status_code == 303 and grouping(site.database) == []


def test_the_overview_filters_in_its_address_pages_and_downloads_the_same_rows(site, tmp_path):
    marches = [
        told(f"m{day}", STUDENTS, f"2023-{day % 12 + 1:02}-{day // 12 * 9 + 5:02}")
        for day in range(30)
    ]
    for number, march in enumerate(marches):
        march["text"] = march["text"].replace("tuition", sentence(number, False).split()[3])
    news = told("a", NURSES) | {"source": "The Gazette"}, told("b", WIRE), "not JSON"
    load(site, tmp_path, *news, *marches)
    ((total,),) = query(site.database, "SELECT count(*) FROM events")
    page = site.log_in("guest")
    rows = page.locator("#events tbody tr")
    expect(page.locator("[data-chart=timeline] .barlayer .point").first).to_be_attached()
    expect(page.locator("[data-chart=map] .point")).to_have_count(2)
    expect(page.locator("#rejects")).to_contain_text("1 reject")
    expect(page.locator("#gaps")).to_contain_text("a.example")
    expect(rows).to_have_count(25)
    page.get_by_role("link", name="Next").click()
    expect(rows).to_have_count(total - 25)

    page.fill("[name=from]", "2024-01-01")
    page.fill("[name=country]", "kenya")
    page.select_option("[name=kind]", label="all but militancy")
    click(page, "Filter")
    page.reload()
    assert "from=2024-01-01" in page.url and "country=kenya" in page.url
    expect(rows).to_have_text([re.compile("500 nurses")])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    (row,) = csv.DictReader(download.value.path().read_text().splitlines())
    assert row["event_id"] == event_of(site.database, "a")

    for filters, found in [("source=the+gazette", "nurses"), ("text=farmer+-nurses", "farmers")]:
        page.goto(f"?{filters}")
        expect(rows).to_have_text([re.compile(found)])
    page.goto("?kind=Group+clash")
    expect(page.locator("main")).to_contain_text("No event passes")


def test_two_people_label_by_keyboard_disagree_and_one_settles(site, tmp_path):
    wrapped = NURSES_AGAIN.replace(" in ", "\nin ")
    load(site, tmp_path, told("a", f"{NURSES} {WEATHER}"), told("b", wrapped), told("c", WIRE))
    first = site.log_in("coder1", "review/random")
    click(first, "Draw a sample")
    mistaken = asked(first)
    press(first, "4")
    press(first, "u")
    assert asked(first) == mistaken and query(site.database, "TABLE labels") == []
    while first.locator("#asked").count():
        press(first, "1" if re.search("march|protesters", asked(first)) else "n")
    first.get_by_role("link", name="the estimate").click()
    expect(first.locator("#accuracy")).to_contain_text("7 of 7 labelled")
    expect(first.locator(".estimates tbody tr").last).to_contain_text("100% 100 to 100")

    second = site.log_in("coder2", "review/second")
    while second.locator("#asked").count():
        press(second, "1" if re.search("Lyon|angry|protesters", asked(second)) else "n")
    assert "a" not in "".join(grouping(site.database))
    first.goto("review")
    expect(first.locator("#agreement tbody tr")).to_have_text(
        re.compile(r"coder1 and coder2\s*7\s*86%\s*0.72\s*3 of 3")
    )
    first.get_by_role("link", name="Disputes").click()
    expect(first.locator(".answers")).to_contain_text("coder2: no event")
    assert asked(first) == NURSES
    press(first, "2")
    expect(first.locator(".empty")).to_contain_text("no open dispute")
    shown = query(site.database, "SELECT text, kind, checked_by FROM event_sentences")
    assert (NURSES, "industrial_action", "coder1") in shown


def test_hostile_news_stays_text_and_the_report_needs_nothing_else(site, tmp_path):
    # Cleaning removes the tags that scrapers leave, and not this one.
    text = NURSES.replace("allowances", "allowances <video onerror=alert(1)>")
    hostile = {"title": HOSTILE, "source": HOSTILE, "url": "javascript:alert(1)//a"}
    load(site, tmp_path, told("a", text) | hostile, told("b", WIRE), HOSTILE)
    ((cited, key),) = query(
        site.database, "SELECT event_id, article_id FROM event_evidence WHERE url LIKE 'java%'"
    )
    # Two that overlap, and cut a tag in two.
    tag, end = text.index("<video"), len(text)
    spans = json.dumps([[0, 0, tag + 4, "claim"], [0, tag, end, "target"]])
    query(site.database, f"UPDATE event_reports SET spans = '{spans}' WHERE article_id = '{key}'")
    page = site.log_in("coder1", f"events/{cited}")
    expect(page.locator("mark")).to_have_text([text])
    expect(page.locator(".role.claim.target")).to_have_text(["<vid"])
    page.fill("[name=place]", f"{HOSTILE}, Kenya")
    page.fill("[name=coordinates]", "-1.5, 37")
    click(page, "Save")
    expect(page.locator("h1")).to_contain_text(HOSTILE)

    def assert_only_text(shown):
        assert not shown.locator("main :is(img, script, video), [href^='javascript' i]").count()
        shown.set_viewport_size({"width": 375, "height": 700})
        shown.reload()
        assert shown.evaluate("document.documentElement.scrollWidth") <= 375

    special = [f"events/{cited}", f"review/chosen?article={key}", f"?text={quote(HOSTILE)}"]
    for path in LISTS + QUEUES + special:
        assert page.goto(path or "./").ok
        assert_only_text(page)

    file = tmp_path / "out" / "report.html"
    file.parent.mkdir()
    assert protestwire("report", file, "--country", "KE").stdout.strip() == str(file)
    colleague = site.browser.new_context(offline=True).new_page()
    watch(colleague, site.faults, file.as_uri())
    colleague.goto(file.as_uri())
    expect(colleague.locator("[data-chart=timeline] .barlayer .point").first).to_be_attached()
    colleague.locator("[data-chart=map] .point").hover(force=True)
    expect(colleague.locator(".hovertext")).to_contain_text("<img src=x")
    expect(colleague.locator("#events tbody tr")).to_have_text([re.compile("500 nurses")])
    assert_only_text(colleague)


def test_labels_from_the_browser_train_the_model_of_the_next_night(site, scheduler, tmp_path):
    database, nightly = site.database, site.api
    retraining, evaluation = (
        Api(nightly.address, Settings.from_environment(), name) for name in (RETRAIN, EVALUATE)
    )
    for dag in (retraining, evaluation):
        assert finished_runs(dag, 1) == [("scheduled", "success")]
    tasks = f"SELECT state FROM {airflow_schema.NAME}.task_instance WHERE dag_id = '{RETRAIN}'"
    assert query(database, tasks) == [("skipped",)] * 4
    promote(database, str(trained(tmp_path / "poor", shuffled(LEARNING))))
    load(site, tmp_path, *(told(n, sentence(f"news {n}", n % 2)) for n in range(400)))

    page = site.log_in("coder1", "review/random")
    click(page, "Draw a sample")
    for queue, sentences in (("random", 70), ("uncertain", 10)):
        page.goto(f"review/{queue}")
        for _ in range(sentences):
            press(page, "e" if set(asked(page).split()) & set(PROTESTS.split()) else "n")
    # As many more by keyboard would take minutes.
    add_labels(database, tmp_path, LEARNING)

    retraining.trigger("labels", {})
    assert finished_runs(retraining, 2)[1:] == [("manual", "success")]
    assert finished_runs(evaluation, 2)[1:] == [("asset_triggered", "success")]
    page = site.log_in("admin", "models")
    expect(page.locator("#job-coder")).to_contain_text("0 of the 5 texts")
    expect(page.locator("#current")).to_contain_text("Current: poor")
    click(page, "Promote retrained-1")
    expect(page.locator("#current")).to_contain_text("Current: retrained-1")
    expect(page.locator("#scores")).to_contain_text("70 sentences")
    expect(page.locator("#scores .scatterlayer .trace")).to_have_count(2)
    expect(page.locator("#drift tbody tr")).to_contain_text("2024-03-04")

    earlier, text = len(finished_runs(nightly, 1)), sentence("tonight", True)
    nightly.trigger("night", {"paths": [str(write_lines(tmp_path / "new.jsonl", told("n", text)))]})
    assert finished_runs(nightly, earlier + 1)[-1] == ("manual", "success")
    ((found, model),) = query(database, "SELECT text, model FROM event_sentences WHERE url ~ '/n$'")
    assert found == text and model.startswith("retrained-1")
    assert query(database, "SELECT DISTINCT classified_by FROM articles") == [(model,)]
