"""The links in a feed or a sitemap."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from lxml import etree

from protestwire.collect.addresses import Failure, key_of, web_url
from protestwire.collect.transfer import Answer
from protestwire.errors import first_line
from protestwire.readers.dates import may_be_empty, parse_day
from protestwire.readers.files.periods import period_in_path
from protestwire.readers.web.capture import decoded
from protestwire.text.cleaning import clean_line, clean_title

FEED, NEWS_SITEMAP, SITEMAP, INDEX = "feed", "news sitemap", "sitemap", "sitemap index"
# The limit of the sitemap protocol. feedparser is too slow for as much.
LARGEST_LISTING = 52_428_800
LONGEST_FEED = 10_000_000
LONGEST_TITLE = 500

_ROOT = re.compile(r"<((?:\w{1,20}:)?(rss|feed|RDF|urlset|sitemapindex|html|HTML))[\s>]")
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")


@dataclass(frozen=True)
class Link:
    """`written` is its date as listed. `day` is the last on which it can have appeared."""

    key: str
    url: str
    title: str | None = None
    written: str | None = None
    day: date | None = None


@dataclass(frozen=True)
class Listing:
    """The links of an index are sitemaps."""

    kind: str
    links: list[Link]

    def since(self, first: date) -> list[Link]:
        return [link for link in self.links if link.day is None or link.day >= first]

    def unpinned(self) -> list[Link]:
        """An old story that stays at the top would make any two polls overlap."""
        days = sorted(link.day for link in self.links if link.day)
        return self.since(days[len(days) // 2] - timedelta(2)) if days else self.links


def read_listing(answer: Answer) -> Listing:
    text = decoded(answer.body, answer.headers.get("content-type", ""))
    root = _ROOT.search(text, 0, 100_000)
    if not root or root[2].lower() == "html":
        raise Failure("it is no feed or sitemap")
    # Entities are declared before the root, so none is left to expand.
    text, base = text[root.start() :], str(answer.url)
    if f"</{root[1]}" not in text[-10_000:] and not text.rstrip().endswith("/>"):
        raise Failure("it is cut short")
    try:
        if root[2] in ("urlset", "sitemapindex"):
            return _sitemap(text, base, is_index=root[2] == "sitemapindex")
        if len(text) > LONGEST_FEED:
            raise Failure(f"the feed is longer than {LONGEST_FEED:,} characters")
        entries = list(_entries(text, base))
        if entries and not any(entries):
            raise Failure("none of its entries links to a page")
        return Listing(FEED, _each_once(entries))
    except Failure:
        raise
    except Exception as error:
        # feedparser's lenient parser fails in many ways.
        raise Failure(f"it is not valid markup: {clean_line(first_line(error))}") from error


def _entries(text: str, base: str) -> Iterator[Link | None]:
    import feedparser

    # A stream, because feedparser takes a string for an address or a path.
    headers = {"content-type": "application/xml; charset=utf-8"}
    parsed = feedparser.parse(
        io.BytesIO(text.encode(errors="replace")),
        response_headers=headers,
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    for entry in parsed.entries:
        address = entry.get("feedburner_origlink") or entry.get("link")
        written = entry.get("published") or entry.get("created") or dict(entry).get("updated")
        yield _link(address, base, entry.get("title"), written)


def _sitemap(text: str, base: str, is_index: bool) -> Listing:
    try:
        root = _tree(text, recover=False)
    except etree.XMLSyntaxError:
        root = _tree(_BARE_AMPERSAND.sub("&amp;", text), recover=True)
    items = list(root.iterchildren("{*}url", "{*}sitemap"))
    # Where all changed in the same minute, that is when the sitemap was made.
    stamps = {(item.findtext("{*}lastmod") or "").strip()[:16] for item in items}
    are_stamps_idle = len(items) > 4 and len(stamps) == 1 and "T" in min(stamps)
    links, is_news = [], False
    for item in items:
        published = item.findtext("{*}news/{*}publication_date")
        written = published or item.findtext("{*}lastmod")
        link = _link(item.findtext("{*}loc"), base, item.findtext("{*}news/{*}title"), written)
        is_news = is_news or bool(published)
        if link and not published:
            link = _dated_by_address(link, are_stamps_idle)
        links.append(link)
    kind = INDEX if is_index else NEWS_SITEMAP if is_news else SITEMAP
    return Listing(kind, _each_once(links))


def _tree(text: str, recover: bool) -> Any:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=recover)
    return etree.fromstring(text.encode(errors="replace"), parser)


def _dated_by_address(link: Link, is_stamp_idle: bool) -> Link:
    """A change may come years after the day or month that an address names."""
    named = period_in_path(link.url)
    if named and (link.day is None or named.last < link.day):
        return replace(link, written=None, day=named.last)
    return replace(link, written=None) if is_stamp_idle else link


def _link(address: str | None, base: str, title: str | None, written: str | None) -> Link | None:
    with suppress(Failure):
        if address and (key := key_of(url := web_url(address, base))):
            written = clean_line(written or "")[:100]
            day = parse_day(written, None)
            if day and (may_be_empty(written, day) or day > date.today() + timedelta(1)):
                day = None
            title = clean_title((title or "")[:LONGEST_TITLE]) or None
            return Link(key, str(url), title, written if day else None, day)
    return None


def _each_once(links: Iterable[Link | None]) -> list[Link]:
    return list({link.key: link for link in links if link}.values())
