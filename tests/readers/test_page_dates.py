"""Fictional pages, all published on 7 April 2021 and fetched on 15 January 2024."""

import json

import pytest

from protestwire.readers.web.page import extract_page
from tests.readers.test_page import ENDING, OPENING, TEXT

DAY = "2021-04-07"
BODY = OPENING + ENDING
HEADLINE = "<h1>Dockers strike over pay</h1>"
TODAY = "Monday, 15 January 2024"


def read(top="", below="", head="", end="", story=f"<article>{HEADLINE}{{}}</article>"):
    title = "<title>Dockers strike over pay - Tessel News</title>"
    story = story.format(below + BODY)
    return extract_page(f"<html><head>{title}{head}</head><body>{top}{story}{end}</body></html>")


def canonical(path):
    return f'<link rel="canonical" href="https://a.example/{path}/dockers">'


def described(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'


CRAWL_DAYS = [
    {"top": f'<header><a href="/">Tessel News</a><p class="date">{TODAY}</p></header>'},
    {"top": f'<div><h1><a href="/">Tessel News</a></h1><time>{TODAY}</time></div>'},
    {"top": f"<h1>Tessel News</h1><p>{TODAY}</p>", "story": "<h2>Dockers strike over pay</h2>{}"},
    {"top": f"<table><tr><td>{TODAY}</td></tr></table>", "story": f"<div>{HEADLINE}{{}}</div>"},
    {"top": '<div class="topbar">Last updated: 2024-01-15 10:00:00</div>'},
    {"top": '<div id="wm-ipp"><p class="date">15 Jan 2024</p></div>'},
    {"end": f'<div class="sidebar"><p class="post-date">{TODAY}</p></div>'},
    {"end": f'<div id="comments"><p>Posted {TODAY}</p></div>'},
    {"end": f'<article><h2><a href="/b">Nurses march</a></h2><time>{TODAY}</time></article>'},
    {"end": "<p>Retrieved 2024-01-15</p><p>Page created 15 January 2024</p>"},
    {"head": '<meta http-equiv="date" content="Mon, 15 Jan 2024 10:00:00 GMT">'},
    {"head": '<meta name="timestamp" content="2024-01-15">'},
    {"head": '<meta itemprop="copyrightYear" content="2024">'},
    {"head": described({"@type": "WebSite", "datePublished": "2024-01-15"})},
    {
        "head": '<link rel="canonical" href="https://web.archive.org/web/20240115100000/http://a.example/b">'
    },
]


@pytest.mark.parametrize("parts", CRAWL_DAYS)
def test_the_day_of_the_crawl_is_never_taken(parts):
    assert read(**parts)["date"] is None
    assert read(**parts, below="<p>By Staff Reporter, 7 April 2021</p>")["date"] == DAY


@pytest.mark.parametrize(
    "stamp",
    [
        "<p><i>Wednesday, April 7, 2021</i></p>",
        "<div><span>Tessel</span><span>7<sup>th</sup> Apr. 2021</span><span>10:30</span></div>",
        "<div>April 7, 2021 | 4 min read</div>",
        "<p>Tessel Today, labour desk · 7 April 2021</p>",
        '<div class="has-sidebar">This article was published on 7 April 2021.</div>',
        "<p>Published: 07.04.2021 09:00 | Updated: 09.04.2021 11:00</p>",
        "<p>Updated 9 April 2021, first published 7 April 2021</p>",
        '<p class="updated">9 April 2021</p><p>7 April 2021</p>',
        f"<p>{TODAY}</p><p>Published 7 April 2021</p>",
        '<time datetime="2021-04-07T23:30:00-05:00">3 years ago</time>',
        '<p class="date">7. April 2021, 10:30 Uhr</p>',
    ],
)
def test_a_stamp_by_the_headline_is_the_date(stamp):
    assert read(below=stamp)["date"] == DAY


def test_a_stamp_above_the_headline_or_after_the_story():
    above = read(story=f"<article><p>7 April 2021</p>{HEADLINE}{{}}</article>")
    after = read(story=f"<article>{HEADLINE}{{}}<p>Posted on April 7, 2021</p></article>")
    assert (above["date"], above["text"]) == (after["date"], after["text"]) == (DAY, TEXT)


def test_a_standfirst_above_the_headline_is_kept():
    lead = "Hundreds of crane drivers marched on the harbour office on Monday."
    top = f'<header><p class="standfirst">{lead}</p>{HEADLINE}</header>'
    story = f'<article>{top}<div class="article-body">{{}}</div></article>'
    assert read(story=story)["text"] == f"{lead}\n\n{TEXT}"


@pytest.mark.parametrize(
    "line",
    [
        "<p>The dockers last struck on 3 May 2019, and won.</p>",
        "<h2>Ballot Set For 3 May 2021</h2>",
        "<figure><figcaption>Port Ellery, 3 May 2019</figcaption></figure>",
        '<p><a href="/b">Nurses March On The Town Hall</a> 3 May 2019</p>',
        '<p class="date">03/04/2021</p>',
    ],
)
def test_another_day_by_the_headline_is_not(line):
    assert read(below=line)["date"] is None


@pytest.mark.parametrize(
    "parts",
    [
        {"head": '<meta property="article:published_time" content="2021-04-07T08:00:00-04:00">'},
        {"head": '<meta name="DC.date.issued" content="2021-04-07">'},
        {"head": '<meta name="date" content="April 7, 2021">'},
        {"head": described({"@type": "NewsArticle", "datePublished": "2021-04-07"})},
        {"below": '<meta itemprop="datePublished" content="2021-04-07">'},
        {"below": "<p>7 April 2021</p>"},
    ],
)
def test_the_address_has_the_last_word(parts):
    assert read(**parts | {"head": canonical("2021/04/16") + parts.get("head", "")})["date"] == DAY
    assert read(head=canonical("2021/apr/07"))["date"] == DAY


def test_a_time_in_utc_leaves_the_day_to_the_address_or_the_outlets_zone():
    meta = '<meta property="article:published_time" content="2021-04-08T02:00:00Z">'
    assert read(head=canonical("2021/04/07") + meta)["date"] == DAY
    # Nowhere is it the 9th yet.
    assert read(head=canonical("2021/04/09") + meta)["date"] == "2021-04-08T02:00:00+00:00"
    assert read(head=meta)["date"] == "2021-04-08T02:00:00+00:00"
