import gzip
import re
import threading
from datetime import date
from itertools import pairwise

import pytest
from warcio.archiveiterator import ArchiveIterator

import protestwire as pw
from protestwire.collect import warcs
from protestwire.workflows.collecting import sources
from protestwire.workflows.collecting.collecting import collect
from tests.collect.sites import HTML, article, days_ago, redirect, rss, sitemap
from tests.exports.samples import invoke
from tests.forked import started
from tests.support import ingest, query, wait_until, with_settings

WALL = """<html><head><title>Just a moment...</title></head><body><p>Checking your browser before
    accessing the site. Please enable JavaScript and cookies to continue.</p></body></html>"""


def add(database, url, name=None):
    return sources.add(database, url, lambda *progress: None, name)[0]


def captured(home):
    """The last part of each record's address."""
    found = []
    for path in home.glob("inbox/**/*.warc.gz"):
        with path.open("rb") as file:
            records = ArchiveIterator(file, check_digests="raise")
            found += [record.rec_headers["WARC-Target-URI"] for record in records]
    return sorted(url.partition("?")[0].rpartition("/")[2] for url in found)


def gaps(database):
    return query(database, "SELECT source, reason, days FROM coverage_gaps ORDER BY 1, 2")


def test_a_site_becomes_articles_of_its_outlet_each_fetched_once(database, serve, home, contact):
    site = serve()
    future = '<title>Own</title><meta property="article:published_time" content="2099-01-01">'
    own = f'<title>Own</title><meta property="article:published_time" content="{days_ago(3)}">'
    late = f"{days_ago(2)}T22:30:00Z"
    links = ["bare?utm_source=rss", "own", "future", "short", "shorter"]
    feed = rss(*((f"/a/{link}", late) for link in links))
    site.pages = {
        "/": '<html><link rel="alternate" type="application/rss+xml" href="/feed"></html>',
        "/robots.txt": f"Sitemap: {site.url}/n.xml",
        "/n.xml": sitemap({"/a/bare?at_medium=x": late, "/a/own": late}, is_news=True),
        "/feed": lambda asked: (
            (304, {}, "") if asked.headers["If-None-Match"] == tag else (200, {"ETag": tag}, feed)
        ),
        "/a/bare": article("Bare", ""),
        "/a/own": article("Own", own),
        "/a/future": article("Future", future),
        "/a/short": redirect("/a/long"),
        "/a/shorter": redirect("/a/long"),
        "/a/long": article("Long"),
    }
    tag = '"1"'
    assert "no source" in invoke("collect").stdout
    with pytest.raises(pw.ProtestwireError, match="PROTESTWIRE_CONTACT"):
        add(with_settings(database, contact=None), site.url)
    assert site.requests == []

    options = "--name", "Daily Ñ", "--country", "Kenya", "--time-zone", "Africa/Nairobi"
    assert "news sitemap" in invoke("sources", "add", site.url, *options).stdout
    assert "Daily Ñ: 4 fetched, 0 failed" in invoke("collect").stdout
    assert "0 fetched" in invoke("collect").stdout
    assert site.requests[-2][1]["If-None-Match"] or site.requests[-1][1]["If-None-Match"]
    tag = '"2"'
    assert "0 fetched" in invoke("collect").stdout
    assert len(site.asked("/a/")) == len(set(site.asked("/a/"))) == 6
    assert all(contact in headers["User-Agent"] for _, headers, _ in site.requests)

    assert ingest(database, home / "inbox").counts.added == 4
    stored = """SELECT title, published_on::text FROM articles JOIN outlets ON name = source
                WHERE source = 'Daily Ñ' AND country_code = 'KE' ORDER BY url"""
    assert query(database, stored) == [
        ("Listed – 0", days_ago(1)),
        ("Own", days_ago(1)),
        ("Nurses march in Long", days_ago(1)),
        ("Own", days_ago(3)),
    ]
    assert gaps(database) == []
    assert re.search(r"Daily Ñ .* 4 +0 +0 +ok", invoke("sources", "list").stdout)

    site.publish("own", "gone")
    tag, site.pages["/a/gone"] = None, (500, {}, "")
    collect(database)
    assert "Paused:" in invoke("forget", "--source", "daily ñ", "--yes").stdout
    assert query(database, "SELECT count(url) + count(title) FROM source_links") == [(0,)]
    site.requests.clear()
    assert collect(database).outcomes == site.requests == []


def test_failures_are_counted_retried_and_seen_and_stop_no_other(database, serve, home):
    good, bad, dead, hidden = serve(), serve(), serve(), serve("127.0.0.2")
    names = "wall", "late", "never", "paid", "pdf", "home", "inside"
    for name, site in {"Good": good, "Bad": bad, "Dead": dead}.items():
        add(database, site.publish(*(names if site is bad else [name])), name)
    bad.pages |= {
        "/": article("Front"),
        "/a/wall": WALL,
        "/a/late": [(503, {}, ""), article("Late")],
        "/a/never": (500, {}, ""),
        "/a/paid": (402, {}, ""),
        "/a/pdf": (200, {"Content-Type": "application/pdf"}, "%PDF"),
        "/a/home": redirect("/"),
        "/a/inside": redirect(hidden.url),
    }
    dead.pages["/feed"] = 429, {"Retry-After": "7200"}, ""
    dead.requests.clear()
    assert [(one.fetched, one.failed) for one in collect(database).outcomes] == [
        (0, 7),
        (0, 0),
        (1, 0),
    ]
    good.publish("other")
    for _ in range(2):
        collect(database)
    assert len(bad.asked("/a/never")) == 2
    for _ in range(5):
        query(database, "UPDATE source_links SET tried_at = tried_at - interval '1 day'")
        collect(database, names=["bad"])
    assert [len(bad.asked(f"/a/{name}")) for name in ("never", "late", "wall")] == [6, 2, 1]
    assert captured(home) == ["Good", "late", "other"]
    assert (dead.asked(), hidden.asked()) == (["/robots.txt", "/feed"], [])
    assert [gap[:2] for gap in gaps(database)] == [
        ("Bad", "articles are missing"),
        ("Dead", "a feed fails"),
        ("Good", "polls did not overlap"),
    ]
    assert "Dead: a feed fails (last error: the host is left alone" in invoke("status").stdout
    assert "not an article" in invoke("sources", "show", "bad").stdout

    with pw.open() as project:
        with pytest.raises(pw.ProtestwireError, match="No source could be polled"):
            project.sources.collect(source="Dead")
        bad.pages["/a/wall"] = article("Wall")
        assert list(project.sources.collect(source="Bad", retry=True).fetched) == [1]
        assert len(project.sources.failures("Bad")) == 5
        moved = good.publish("other", at="/moved")
        project.sources.set("Good", add_feeds=moved, drop_feeds=f"{good.url}/feed", clear_gaps=True)
        assert list(project.sources.feeds("Good").url) == [moved]
        project.sources.remove("Dead")
        assert project.sources.table().problem.fillna("").tolist() == ["articles are missing", ""]


def test_silence_is_judged_by_a_sources_own_pauses(database, serve):
    site = serve()
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /a"
    for name, days in {"Daily": range(5, 12), "Weekly": range(5, 40, 7)}.items():
        site.pages[f"/{name}"] = rss(*((f"/a/{name}{day}", days_ago(day)) for day in days))
        add(database, f"{site.url}/{name}", name)
    collect(database)
    assert [gap for gap in gaps(database) if gap[1] == "silent"] == [("Daily", "silent", 6)]
    assert ("Daily", "articles are missing", 7) in gaps(database)
    query(database, "UPDATE source_feeds SET polled_at = now() - interval '2 days'")
    assert "Weekly" in {source for source, reason, _ in gaps(database) if reason == "not polled"}


def test_sitemaps_are_polled_and_give_a_backfill_that_later_runs_finish(database, serve, home):
    site = serve()
    days = {"new": 0, "month": 30, "year": 400}
    site.pages = {f"/a/{name}": article(name) for name in days} | {
        "/": "<html></html>",
        "/sitemap.xml": sitemap({"/in.xml": None, "/2001-02.xml": None}, "sitemapindex"),
        "/in.xml": sitemap({"/sitemap.xml": None, "/all.xml.gz": days_ago(0)}, "sitemapindex"),
        "/all.xml.gz": gzip.compress(
            sitemap({f"/a/{name}": days_ago(day) for name, day in days.items()}).encode()
        ),
    }
    assert add(database, site.url) == site.url.removeprefix("http://")
    collect(database)
    assert captured(home) == ["new"]
    collect(database, since=date.fromisoformat(days_ago(60)), minutes=1e-9)
    assert captured(home) == ["new"]
    collect(database)
    assert captured(home) == ["month", "new"]
    assert len(site.asked("/a/")) == 2 and not site.asked("/2001") and not gaps(database)


def test_sources_on_one_host_take_turns_and_a_second_collect_stands_back(database, serve, home):
    site, seconds = serve(), []

    def second_collect(handler):
        with database.for_another_thread() as own:
            seconds.append(collect(own))
        return article("One")

    add(database, site.publish("one", "both", at="/first"), "First")
    add(database, site.publish("two", "both", at="/second"), "Second")
    site.pages |= {"/robots.txt": "User-agent: *\nCrawl-delay: 0.05", "/a/one": second_collect}
    site.requests.clear()
    collect(database)
    assert seconds[0].is_left_to_another
    assert captured(home) == ["both", "one", "two"] and len(site.requests) == 6
    assert all(b[2] - a[2] >= 0.05 for a, b in pairwise(site.requests))


def test_a_kill_loses_nothing_and_repeats_only_the_open_request(database, serve, home, monkeypatch):
    site, is_killed = serve(), threading.Event()

    def third_hangs(handler):
        if len(site.asked("/a/")) == 3:
            is_killed.wait(600)
        return article(handler.path[3:])

    add(database, site.publish(*"abcd"))
    site.pages |= {f"/a/{name}": third_hangs for name in "abcd"}
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 0"
    with started("collect"):
        wait_until(lambda: len(site.asked("/a/")) == 3)
    is_killed.set()
    assert captured(home) == []
    wait_until(
        lambda: (
            not query(
                database,
                "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND "
                "database = (SELECT oid FROM pg_database WHERE datname = current_database())",
            )
        )
    )

    write_whole = warcs.write_whole

    def write_and_die(path, records):
        write_whole(path, records)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(warcs, "write_whole", write_and_die)
        collect(database)
    (first,) = home.glob("inbox/**/*.gz")
    written = first.read_bytes()
    collect(database)
    assert first.read_bytes() == written
    assert captured(home) == list("abcd") and len(site.asked("/a/")) == 5


def test_real_feeds_and_pages_load(database, serve, home, outside_data):
    site = serve()
    pages = iter(sorted(outside_data.glob("formats/pages-dates/pages/*.gz")))
    for path in sorted(outside_data.glob("formats/feeds/*.xml")):
        feed = re.sub(r"https?://[\w.-]+(?=/(?:201|~r|blog|adrian))", site.url, path.read_text())
        site.pages[f"/{path.name}"] = 200, {"Content-Type": "text/xml"}, feed
        (found,) = sources.add(database, f"{site.url}/{path.name}", print, path.stem)[1]
        assert all(link.url.startswith(site.url) and link.written for link in found.links)
        packed = HTML | {"Content-Encoding": "gzip"}
        site.pages[found.links[0].url.removeprefix(site.url)] = (
            200,
            packed,
            next(pages).read_bytes(),
        )
    assert [(one.fetched, one.failed) for one in collect(database).outcomes] == [
        (1, 1),
        (1, 19),
        (1, 9),
    ]
    assert ingest(database, home / "inbox").counts.added == 3
