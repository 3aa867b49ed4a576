"""One source's share of a run: its feeds, then its waiting links, then its files."""

import logging
import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import httpx

from protestwire.collect import warcs
from protestwire.collect.addresses import Failure, key_of
from protestwire.collect.client import Client, Later
from protestwire.collect.listings import INDEX, LARGEST_LISTING, SITEMAP, Listing, read_listing
from protestwire.errors import cause_of
from protestwire.store.collecting import links, sources
from protestwire.store.collecting.links import Waiting
from protestwire.store.collecting.sources import Feed, Source
from protestwire.store.database import Cursor
from protestwire.text.cleaning import clean_line

log = logging.getLogger(__name__)

PAGES_PER_FILE = 200
BYTES_PER_FILE = 20_000_000
MOST_NESTED_INDEXES = 3
# Of the sitemaps that a polled index lists, the newest.
MOST_POLLED_CHILDREN = 10
# A polled sitemap with more undated links is an archive, and needs a backfill.
MOST_UNDATED_LINKS = 1_000
# A page to which more links lead is the site's way of turning them away.
MOST_REPEATS = 3
MARGIN = timedelta(days=2)

Transaction = Callable[[], AbstractContextManager[Cursor]]


@dataclass
class Outcome:
    """`polled` counts the feeds that answered. `notes` say what failed or must wait."""

    source: str
    polled: int = 0
    fetched: int = 0
    failed: int = 0
    waiting: int = 0
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


class _Repeat(Exception):
    """A redirect leads to a page that has been fetched."""


@dataclass
class SourceWork:
    source: Source
    client: Client
    transaction: Transaction
    started_at: datetime
    inbox: Path
    outcome: Outcome
    _unwritten: list[int] = field(default_factory=list)

    def run(self) -> None:
        name, shut = self.source.name, list[str]()
        while not self.client.is_over:
            with self.transaction() as cursor:
                feed = sources.next_feed(cursor, name, self.started_at)
                waiting = None if feed else links.next_waiting(cursor, name, self.started_at, shut)
            if feed:
                self._poll(feed)
            elif waiting:
                shut += self._follow(waiting)
            else:
                break
            if len(self._unwritten) >= PAGES_PER_FILE or sum(self._unwritten) > BYTES_PER_FILE:
                self._deliver()
        self._deliver()
        with self.transaction() as cursor:
            self.outcome.waiting = links.untried(cursor, [name])

    def _deliver(self) -> None:
        self.outcome.files += deliver(self.transaction, self.inbox, self.source.name)
        self._unwritten.clear()

    def _poll(self, feed: Feed) -> None:
        conditions = {"If-None-Match": feed.etag, "If-Modified-Since": feed.modified}
        headers = {name: value for name, value in conditions.items() if value}
        try:
            answer = self.client.get(
                httpx.URL(feed.url), self.source.site, headers, LARGEST_LISTING
            )
            listing = None if answer.status == 304 else read_listing(answer)
        except Exception as error:
            if not (isinstance(error, Later) and self.client.is_over):
                with self.transaction() as cursor:
                    sources.note_failed_poll(cursor, feed, reason := _reason(error))
                self.outcome.note(f"{feed.url}: {reason}")
            return
        with self.transaction() as cursor:
            if listing:
                etag, modified = (answer.headers.get(name) for name in ("etag", "last-modified"))
                feed = replace(feed, etag=_sendable(etag), modified=_sendable(modified))
                feed = self._take(cursor, feed, listing)
            sources.note_poll(cursor, feed, listing.kind if listing else None)
        self.outcome.polled += 1

    def _take(self, cursor: Cursor, feed: Feed, listing: Listing) -> Feed:
        taken = listing.links
        if listing.kind == INDEX:
            sources.set_children(cursor, feed, self._children(feed, listing))
            return feed
        if listing.kind == SITEMAP:
            taken = listing.since(self.source.added_at.date() - MARGIN)
            dated = [link for link in taken if link.day]
            if len(taken) - len(dated) > MOST_UNDATED_LINKS:
                self.outcome.note(f"{feed.url}: its undated links are left for a backfill")
                taken = dated
        elif taken:
            if feed.last_keys and {link.key for link in taken}.isdisjoint(feed.last_keys):
                sources.note_missed_polls(cursor, feed)
                self.outcome.note(f"{feed.url}: no link of the last poll is left: some may be lost")
            feed = replace(feed, last_keys=[link.key for link in listing.unpinned()])
        links.add(cursor, feed.source, taken, are_new=feed.succeeded_at is not None)
        return feed

    def _children(self, index: Feed, listing: Listing) -> list[str]:
        recent = listing.since((index.succeeded_at or self.source.added_at).date() - MARGIN)
        recent.sort(key=lambda link: link.day or date.min, reverse=True)
        most = MOST_POLLED_CHILDREN if index.depth < MOST_NESTED_INDEXES else 0
        if len(recent) > most:
            self.outcome.note(f"{index.url}: only {most} of its sitemaps are polled")
            if recent[0].day == recent[-1].day:
                # Nothing says at which end the newest are.
                recent = recent[: most // 2] + recent[::-1]
        return [link.url for link in recent[:most]]

    def _follow(self, waiting: Waiting) -> list[str]:
        """Returns the host, if it wants no more requests in this run."""
        key = waiting.link.key
        try:
            if waiting.since and waiting.depth is not None:
                self._read_sitemap(waiting, waiting.since, waiting.depth)
            else:
                self._fetch(waiting)
        except Later as later:
            with self.transaction() as cursor:
                links.postpone(cursor, key)
            self.outcome.note(f"{later.host}: {later}")
            return [later.host]
        except _Repeat:
            with self.transaction() as cursor:
                links.note_done(cursor, key, "repeat")
        except Exception as error:
            is_final = isinstance(error, Failure) and error.is_final
            with self.transaction() as cursor:
                links.note_failure(cursor, key, _reason(error), is_final)
            self.outcome.failed += 1
            self.outcome.note(f"a link failed: {_reason(error)}")
        return []

    def _read_sitemap(self, waiting: Waiting, since: date, depth: int) -> None:
        url = httpx.URL(waiting.link.url)
        listing = read_listing(self.client.get(url, self.source.site, limit=LARGEST_LISTING))
        if listing.kind == INDEX and depth >= MOST_NESTED_INDEXES:
            raise Failure("its indexes are nested too deeply", is_final=True)
        is_index = listing.kind == INDEX
        with self.transaction() as cursor:
            wanted, below = listing.since(since), depth + 1 if is_index else None
            links.add(cursor, self.source.name, wanted, are_new=is_index, since=since, depth=below)
            links.note_done(cursor, waiting.link.key)

    def _fetch(self, waiting: Waiting) -> None:
        link = waiting.link
        page = self.client.get(
            httpx.URL(link.url), self.source.site, on_redirect=self._check_target
        )
        if not (target := key_of(page.url)):
            raise Failure("it leads to the front page")
        is_teaser = warcs.is_teaser(page, link)
        record = warcs.record_of(page, link, self.source.name)
        with self.transaction() as cursor:
            links.keep_record(cursor, link.key, record)
            if is_teaser:
                links.note_failure(cursor, link.key, "a paywall: only the teaser is kept", True)
            else:
                links.note_done(cursor, link.key)
                if target != link.key:
                    links.note_redirect(cursor, link.key, target)
        self._unwritten.append(len(record))
        self.outcome.fetched += not is_teaser
        self.outcome.failed += is_teaser

    def _check_target(self, url: httpx.URL) -> None:
        with self.transaction() as cursor:
            repeats = links.count_repeat(cursor, key_of(url) or "")
        if repeats > MOST_REPEATS:
            raise Failure("it leads to the same page as many other links", is_final=True)
        if repeats:
            raise _Repeat


def deliver(transaction: Transaction, inbox: Path, source: str) -> list[Path]:
    """A file's name is committed first, so a second try writes the same bytes to the same name."""
    stem = re.sub(r"[^a-z]+", "-", source.lower())[:60].strip("-") or "source"
    now = datetime.now(UTC)
    name = f"collected/{now:%Y-%m-%d}/{stem}-{now:%Hh%M}-x{secrets.token_hex(3)}.warc.gz"
    with transaction() as cursor:
        links.count_days(cursor, source)
        files = links.assign_file(cursor, source, name)
    for file in files:
        with transaction() as cursor:
            warcs.write_whole(inbox / file, links.take_records(cursor, source, file))
    return [inbox / file for file in files]


def _reason(error: Exception) -> str:
    """Whatever one site does to a library, the others must be collected."""
    if isinstance(error, Failure | Later):
        return clean_line(str(error))
    log.debug("Collecting failed", exc_info=error)
    return clean_line(cause_of(error))


def _sendable(value: str | None) -> str | None:
    return value if value and value.isascii() and value.isprintable() else None
