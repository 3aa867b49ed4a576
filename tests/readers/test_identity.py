from datetime import date

import pytest

from protestwire.readers.identity import article_id


def identify(own_id=None, url=None, source=None, day=None, text="Text."):
    return article_id(own_id, url, source, day, None, text)


def test_an_own_id_comes_first_and_belongs_to_its_outlet():
    first = identify("7", "https://a.example/1", "Paper")
    assert first == identify("7.0", "https://a.example/moved", "PAPER", text="Edited.")
    assert first != identify("7", "https://a.example/1", "Other paper")
    assert first != identify("8", "https://a.example/1", "Paper")


@pytest.mark.parametrize(
    "url",
    [
        "http://WWW.A.example/news/caf%C3%A9/?p=2&id=1",
        "https://a.example:443//news/café?id=1&utm_source=x&p=2&fbclid=y#comments",
        "a.example/news/café?id=1&p=2",
    ],
)
def test_spellings_of_one_url(url):
    assert identify(url=url, text="Edited.") == identify(url="https://a.example/news/café?id=1&p=2")


def test_different_urls_stay_apart():
    urls = ["/a?id=1", "/a?id=2", "/A?id=1", "/#!/1", "/#!/2"]
    assert len({identify(url=f"https://a.example{url}") for url in urls}) == len(urls)


@pytest.mark.parametrize("url", [None, "https://a.example/", "unknown", "http://[broken"])
def test_without_an_articles_url_the_content_decides(url):
    assert identify(url=url, text="One  day.") == identify(url=url, text="One day.")
    assert identify(url=url) != identify(url=url, text="Other.")
    assert identify(url=url) != identify(url=url, day=date(2021, 4, 7))


def test_ids_stay_what_databases_hold():
    assert [identify("7", source="Paper"), identify(url="https://a.example/1"), identify()] == [
        "4bd569b42998d258b2d786c5",
        "19251e03369f07ff357f63b5",
        "62615768c95aa24eccc3ad99",
    ]
