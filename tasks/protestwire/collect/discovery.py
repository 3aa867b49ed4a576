"""Finding a site's feeds and sitemaps, by asking that site alone."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import httpx
from lxml import etree, html

from protestwire.collect.addresses import Failure, Site, web_url
from protestwire.collect.client import Client, Later
from protestwire.collect.listings import (
    FEED,
    INDEX,
    LARGEST_LISTING,
    NEWS_SITEMAP,
    Link,
    Listing,
    read_listing,
)
from protestwire.collect.transfer import Answer

MOST_OF_A_KIND = 10
USUAL_FEEDS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml")
USUAL_SITEMAPS = ("/sitemap.xml", "/news-sitemap.xml")

_DECLARED = (
    "//link[contains(translate(@type, 'RSATOMDF', 'rsatomdf'), $kind)]"
    "[contains(translate(@rel, 'ALTERN', 'altern'), 'alternate')]/@href"
)
_FEED_LIKE = re.compile(r"\b(?:rss|feeds?|atom)(?:\.xml|/)?$", re.IGNORECASE)
_COMMENTS = re.compile(r"/comments/(?:feed|default)|feed=comments", re.IGNORECASE)
_NEWS = re.compile(r"news|latest", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    """One that is not polled serves backfills. `kind` is None if the host made us wait."""

    url: str
    kind: str | None
    is_polled: bool
    links: Sequence[Link] = ()


def named_feed(client: Client, site: Site, url: httpx.URL) -> Found:
    try:
        listing = read_listing(client.get(url, site, limit=LARGEST_LISTING))
    except Later:
        return Found(str(url), None, True)
    return Found(str(url), listing.kind, True, listing.links)


def discover(client: Client, site: Site, url: httpx.URL, named: Sequence[Found]) -> list[Found]:
    """If `url` is itself a feed, or some are `named`, no other is polled."""
    search = _Search(client, site)
    chosen, trouble = list(named), Failure("it has no feed or sitemap that could be found")
    try:
        sitemaps = list(client.robots(url, site).sitemaps)
        try:
            chosen = chosen or search.start_at(url)
        except Failure as failure:
            trouble = failure
        search.read_sitemaps(sitemaps or USUAL_SITEMAPS)
    except Later as later:
        trouble = Failure(str(later))
    kinds = {listing.kind for listing in search.listings.values()}
    polled = set() if chosen else kinds & {FEED, NEWS_SITEMAP} or kinds
    found = {
        address: Found(address, listing.kind, listing.kind in polled, listing.links)
        for address, listing in search.listings.items()
    } | {one.url: one for one in chosen}
    if not found:
        raise trouble
    return list(found.values())


class _Search:
    def __init__(self, client: Client, site: Site) -> None:
        self.client, self.site = client, site
        self.listings: dict[str, Listing] = {}
        self.tried: set[httpx.URL] = set()

    def start_at(self, url: httpx.URL) -> list[Found]:
        """Returns it, if it is a feed or a sitemap."""
        self.tried.add(url)
        page = self.client.get(url, self.site, limit=LARGEST_LISTING)
        with suppress(Failure):
            listing = read_listing(page)
            return [Found(str(url), listing.kind, True, listing.links)]
        declared, linked = _feeds_in(page)
        self._read(declared, str(page.url))
        for address in (*linked[:MOST_OF_A_KIND], *USUAL_FEEDS):
            if not self.listings or address in linked:
                self._read([address], str(page.url))
        return []

    def read_sitemaps(self, addresses: Sequence[str]) -> None:
        self._read(sorted(addresses, key=lambda one: not _is_of_news(one)), self.site.origin)
        indexed = [one for one in self.listings.values() if one.kind == INDEX]
        news = [link.url for one in indexed for link in one.links if _is_of_news(link.url)]
        self._read(news[:3], self.site.origin, only=NEWS_SITEMAP)

    def _read(self, addresses: Iterable[str], base: str, only: str | None = None) -> None:
        for address in list(addresses)[:MOST_OF_A_KIND]:
            with suppress(Failure):
                if (url := web_url(address, base)) not in self.tried and not self.client.is_over:
                    self.tried.add(url)
                    listing = read_listing(self.client.get(url, self.site, limit=LARGEST_LISTING))
                    if only in (None, listing.kind):
                        self.listings[str(url)] = listing


def _is_of_news(address: str) -> bool:
    return _NEWS.search(address.split("/", 3)[-1]) is not None


def _feeds_in(page: Answer) -> tuple[list[str], list[str]]:
    """Those that its head declares, or else those that it links to."""
    try:
        tree = html.document_fromstring(page.body)
    except (etree.LxmlError, ValueError):
        return [], []
    kinds = ("rss", "atom", "rdf")
    declared = [str(href) for kind in kinds for href in tree.xpath(_DECLARED, kind=kind)]
    declared = [href for href in declared if not _COMMENTS.search(href)]
    linked = [str(href) for href in tree.xpath("//a/@href") if _FEED_LIKE.search(href)]
    return declared, [] if declared else linked
