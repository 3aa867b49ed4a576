"""Collecting from all sources at once. Each has a thread, so that none waits for a slow one."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from protestwire.collect.addresses import key_of, web_url
from protestwire.collect.client import Client, Pace, user_agent
from protestwire.collect.listings import FEED, Link
from protestwire.errors import ProtestwireError
from protestwire.schema.progress import OnProgress
from protestwire.store.collecting import links, sources
from protestwire.store.collecting.sources import Source
from protestwire.store.database import Cursor, Database
from protestwire.workflows.collecting.source_work import Outcome, SourceWork, deliver
from protestwire.workflows.collecting.sources import called

# Less than the hour between two runs. What is left waits for the next.
MINUTES = 50
MOST_THREADS = 100
NOTES_LISTED = 10


@dataclass(frozen=True)
class Collected:
    """`is_left_to_another` if a run was already at work, and this one asked for nothing."""

    outcomes: list[Outcome] = field(default_factory=list)
    is_left_to_another: bool = False

    def lines(self) -> list[str]:
        lines = []
        for one in self.outcomes:
            left = f", {one.waiting:,} left for a later run" if one.waiting else ""
            lines.append(f"{one.source}: {one.fetched:,} fetched, {one.failed:,} failed{left}")
            lines += [f"  {note}" for note in one.notes[:NOTES_LISTED]]
        return lines

    def require_any_answer(self) -> None:
        if self.outcomes and not any(one.polled or one.fetched for one in self.outcomes):
            first = next((note for one in self.outcomes for note in one.notes), "time ran out")
            raise ProtestwireError(f"No source could be polled ({first}).")


def collect(
    database: Database,
    report: OnProgress = lambda stage, done, total: None,
    names: Sequence[str] = (),
    since: date | None = None,
    retry: bool = False,
    minutes: float | None = None,
) -> Collected:
    """A backfill is noted first, so that later runs go on with it."""
    if since and since > date.today():
        raise ProtestwireError(
            f"{since} is in the future. A backfill starts on a day that is past."
        )
    minutes = MINUTES if minutes is None else minutes
    if not isinstance(minutes, int | float) or not minutes > 0:
        raise ProtestwireError("The minutes must be a number above 0.")
    with database.transaction() as cursor:
        chosen = _chosen(cursor, names)
        if chosen:
            user_agent(database.settings.contact)
        outcomes = [Outcome(source.name) for source in chosen]
        for outcome in outcomes:
            if retry:
                links.retry_failed(cursor, outcome.source)
            if since and not _begin_backfill(cursor, outcome.source, since):
                outcome.note("it has no sitemap, and so no backfill")
    with sources.sole_collector(database) as started_at:
        if started_at is None:
            return Collected(is_left_to_another=True)
        left = _deliver_left(database)
        for outcome in outcomes:
            outcome.files += left.get(outcome.source, [])
        if chosen:
            _work(database, chosen, outcomes, started_at, minutes, report)
    return Collected(sorted(outcomes, key=lambda one: one.source))


def _chosen(cursor: Cursor, names: Sequence[str]) -> list[Source]:
    named = {source.name: source for source in (called(cursor, name) for name in names)}
    if paused := [name for name, source in named.items() if source.is_paused]:
        raise ProtestwireError(f"{paused[0]} is paused. Resume it first.")
    return list(named.values()) or [one for one in sources.listed(cursor) if not one.is_paused]


def _begin_backfill(cursor: Cursor, name: str, since: date) -> bool:
    urls = [feed["url"] for feed in sources.feeds(cursor, name) if feed["kind"] != FEED]
    sitemaps = [Link(key_of(web_url(url)) or url, url) for url in urls]
    since = links.restart_backfill(cursor, name, since)
    links.add(cursor, name, list({one.key: one for one in sitemaps}.values()), since=since, depth=0)
    return bool(urls)


def _deliver_left(database: Database) -> dict[str, list[Path]]:
    """What a killed run had fetched."""
    with database.transaction() as cursor:
        names = links.with_records(cursor)
    inbox = database.settings.inbox_folder()
    return {name: deliver(database.transaction, inbox, name) for name in names}


def _work(
    database: Database,
    chosen: Sequence[Source],
    outcomes: Sequence[Outcome],
    started_at: datetime,
    minutes: float,
    report: OnProgress,
) -> None:
    turn = threading.Lock()

    # All on the connection that holds the run's lock: if that is lost, all stop.
    @contextmanager
    def transaction() -> Iterator[Cursor]:
        with turn, database.transaction() as cursor:
            yield cursor

    def remember(pace: Pace) -> None:
        with transaction() as cursor:
            sources.save_pace(cursor, pace)

    with transaction() as cursor:
        client = Client(database.settings.contact, 60 * minutes, sources.paces(cursor), remember)
    inbox = database.settings.inbox_folder()
    with ThreadPoolExecutor(MOST_THREADS) as pool:
        try:
            running = {
                pool.submit(SourceWork(source, client, transaction, started_at, inbox, outcome).run)
                for source, outcome in zip(chosen, outcomes, strict=True)
            }
            while running:
                ended, running = wait(running, 2, FIRST_EXCEPTION)
                for one in ended:
                    one.result()
                tried = sum(one.fetched + one.failed for one in outcomes)
                with transaction() as cursor:
                    untried = links.untried(cursor, [one.name for one in chosen]) if running else 0
                report("collect", tried, tried + untried)
        finally:
            client.stop()
