import json
from datetime import date

import pytest

from protestwire.readers.articles import read_articles
from protestwire.readers.base import ReadOptions
from tests.support import write_lines

PARAGRAPHS = [
    f"On day {day} of the strike, the dockers of Port Ellery gathered at the café by the gates, "
    "and their union said that nobody would go back before the pay offer was improved."
    for day in range(1, 5)
]


def page(head=""):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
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
    assert texts == ["\n\n".join(PARAGRAPHS)] * 6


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
    assert (article.title, article.text) == ("Dock strike", "\n\n".join(PARAGRAPHS))


def test_dates_of_real_pages(outside_data):
    folder = outside_data / "formats/pages-dates"
    right = 0
    for gold in map(json.loads, (folder / "gold.jsonl").read_text("utf-8").splitlines()):
        (article,) = read_articles(folder / gold["file"], ReadOptions())
        right += str(article.published_on) == gold["publishing_date"][:10]
    assert right >= 75
