import gzip
import json
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks.pages import mean_f1, right_dates, text_scores
from protestwire.readers.articles import read_articles
from protestwire.readers.base import ReadOptions
from tests.support import write_lines

PARAGRAPHS = [
    f"On day {day} of the strike, the dockers of Port Ellery gathered at the café by the gates, "
    "and their union said that nobody would go back before the pay offer was improved."
    for day in range(1, 5)
]
TEXT = "\n\n".join(PARAGRAPHS)
OPENING = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[:2])
ENDING = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[2:])


def page(head="", body=OPENING + ENDING):
    return (
        f'<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Dock strike</title>'
        f'{head}</head><body><nav><a href="/">Home</a></nav><article>{body}</article>'
        "<footer>Copyright 2020</footer></body></html>"
    )


def read(path, markup):
    path.write_text(markup, encoding="utf-8")
    (record,) = read_articles(path, ReadOptions())
    return record


def test_a_page_gives_text_and_metadata(tmp_path):
    head = (
        '<link rel="canonical" href="https://www.a.example/dock-strike">'
        '<meta property="article:published_time" content="2021-04-07T01:30:00+05:30">'
    )
    article = read(tmp_path / "saved", page(head))
    assert (article.title, article.url) == ("Dock strike", "https://www.a.example/dock-strike")
    assert (article.published_on, article.source) == (date(2021, 4, 7), "a.example")


def test_the_same_page_gives_the_same_text_each_time(tmp_path):
    texts = [read(tmp_path / "a.html", page()).text for _ in range(6)]
    assert texts == [TEXT] * 6


@pytest.mark.parametrize(
    "head",
    [
        '<script>var cookie = {expires:"2021-01-31"}</script>',
        '<script>var built = "2021-01-31T10:00:00"</script>',
        '<meta property="og:image" content="https://a.example/2019/03/04/photo.jpg">',
        '<meta property="article:modified_time" content="2023-09-09T10:00:00Z">',
        '</head><aside><time datetime="2023-09-09">Another story</time></aside>',
    ],
)
def test_a_stray_date_is_not_the_publication_day(tmp_path, head):
    assert read(tmp_path / "crawled-2020-01-15.html", page(head)).published_on is None


def test_a_page_without_text_is_rejected(tmp_path):
    assert "no article text" in read(tmp_path / "a.html", "<html><body></body></html>").reason


def test_a_page_inside_a_record(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", {"url": "https://a.example/1", "html": page()})
    (article,) = read_articles(path, ReadOptions())
    assert (article.title, article.text) == ("Dock strike", TEXT)


def test_microdata_outranks_a_trackers_date(tmp_path):
    head = '<meta name="DCSext.articleFirstPublished" content="2019-02-05 16:07">'
    time = '<time itemprop="datePublished" datetime="2021-04-07T01:30+0530"></time>'
    article = read(tmp_path / "a.html", page(head, time + OPENING + ENDING))
    assert article.published_on == date(2021, 4, 7)


def test_a_pictures_date_is_not_the_articles(tmp_path):
    described = {"image": {"datePublished": "2019-03-04"}, "datePublished": "2021-04-07"}
    head = f'<script type="application/ld+json">{json.dumps(described)}</script>'
    assert read(tmp_path / "a.html", page(head)).published_on == date(2021, 4, 7)


def test_the_headline_and_teasers_are_not_text(tmp_path):
    teasers = (
        '<p><a href="/1">Farmers riot in Old Tessel</a></p>'
        '<p><b>READ MORE:</b> <a href="/2">Nurses march on the town hall</a></p>'
        '<ul><li><a href="/3">Pilots picket the harbour office</a></li></ul>'
    )
    body = f"<h1>Dock strike</h1>{OPENING}{teasers}{ENDING}"
    assert read(tmp_path / "a.html", page(body=body)).text == TEXT


@pytest.mark.parametrize(
    "paragraph",
    [
        '<a href="/1">The harbour pilots joined the strike on Tuesday after a ballot.</a>',
        'Also out: <i>the</i> <a href="/">pilots</a>',
    ],
)
def test_a_paragraph_with_a_link_is_text(tmp_path, paragraph):
    body = f"{OPENING}<p>{paragraph}</p>{ENDING}"
    assert "pilots" in read(tmp_path / "a.html", page(body=body)).text.lower()


LEAD = "Hundreds of dockers marched through Port Ellery on Monday"


@pytest.mark.parametrize(
    "lead",
    [
        f'<p class="standfirst">{LEAD}.</p>',
        f'<div class="article__dek"><span>{LEAD}</span></div>',
        f"<h2>{LEAD}</h2>",
        f"<p>By Staff Reporter</p><div><strong>{LEAD}.</strong></div>",
        f'<ul class="summary"><li>{LEAD}.</li></ul>',
    ],
)
@pytest.mark.parametrize("layout", ["<article>{}{}</article>", "{}<article>{}</article>"])
def test_a_lead_that_is_set_apart_is_kept_once(tmp_path, lead, layout):
    other = (
        "<figure><figcaption>Pickets stand at the gates during the strike of 2019.</figcaption>"
        "</figure><p>You can save this article by registering for free on our site.</p>"
    )
    header = f"<header><h1>Dock strike</h1>{lead}{other}</header>"
    story = layout.format(header, f'<div class="article-body">{OPENING}{ENDING}</div>')
    text = read(tmp_path / "a.html", f"<html><body>{story}</body></html>").text
    assert text.replace("Monday.", "Monday") == f"{LEAD}\n\n{TEXT}"


def test_a_body_in_several_boxes_is_read_whole(tmp_path):
    box = '<div class="grid"><div class="article__body">{}</div></div>'
    body = f'<div>{box.format(OPENING)}<div class="ad"></div>{box.format(ENDING)}</div>'
    assert read(tmp_path / "a.html", page(body=body)).text == TEXT


@pytest.mark.parametrize(
    ("start", "repeated", "times", "end"),
    [
        ("", "<div>", 300, ""),
        ("</body></html>", "", 0, ""),
        ("<script>", "count++;\n", 2_100_000, "</script>"),
        ('<img src="data:image/png;base64,', "A", 11_000_000, '">'),
    ],
)
def test_text_after_an_obstacle_is_kept(tmp_path, start, repeated, times, end):
    body = OPENING + start + repeated * times + end + ENDING
    assert read(tmp_path / "a.html", page(body=body)).text == TEXT


@pytest.mark.parametrize(
    ("repeated", "times", "reason"),
    [
        ("<div>", 100_000, "nested too deeply"),
        ("<ul><li>Pay", 950, "nested too deeply"),
        (OPENING, 55_000, "over 50,000 elements"),
    ],
    ids=["deep", "deep lists", "long"],
)
def test_a_page_past_a_limit_is_rejected_whole(tmp_path, repeated, times, reason):
    markup = page(body=OPENING + repeated * times + ENDING)
    rejected = read(tmp_path / "a.html", markup)
    assert reason in rejected.reason
    assert rejected.raw == markup


def test_a_page_past_a_limit_costs_only_its_own_record(tmp_path):
    rows = {"html": page(body=OPENING + "<div>" * 3000 + ENDING)}, {"html": page()}
    rejected, article = read_articles(write_lines(tmp_path / "a.jsonl", *rows), ReadOptions())
    assert "nested too deeply" in rejected.reason
    assert article.text == TEXT


def test_nothing_that_a_page_names_is_fetched(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def handle(self):
            requests.append(self.client_address)

    secret = tmp_path / "secret.txt"
    secret.write_text("classified")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a"
        doctype = f'<!DOCTYPE html SYSTEM "{url}" [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
        head = (
            f'<link rel="canonical" href="{url}"><script src="{url}"></script>'
            f'<meta http-equiv="refresh" content="0; url={url}">'
        )
        body = f'{OPENING}<p>&x;</p><img src="{url}"><iframe src="{url}"></iframe>{ENDING}'
        article = read(tmp_path / "a.html", doctype + page(head, body))
        only_an_address = read(tmp_path / "b.html", url)
        server.shutdown()
    assert PARAGRAPHS[-1] in article.text and "classified" not in article.text
    assert "no article text" in only_an_address.reason
    assert requests == []


def test_text_of_real_pages(outside_data):
    assert mean_f1(text_scores(outside_data / "formats/pages-text")) >= 0.965


def test_dates_of_real_pages(outside_data):
    assert sum(right_dates(outside_data / "formats/pages-dates")) >= 77


def test_real_pages_are_recognised_without_a_suffix(outside_data, tmp_path):
    folder = outside_data / "formats/pages-text"
    for gold in map(json.loads, (folder / "gold.jsonl").read_bytes().splitlines()[::10]):
        original, renamed = folder / gold["file"], tmp_path / "saved"
        renamed.write_bytes(gzip.decompress(original.read_bytes()))
        assert [*read_articles(renamed, ReadOptions())] == [*read_articles(original, ReadOptions())]
