"""Adding, correcting and removing sources."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

import httpx

from protestwire.collect import discovery
from protestwire.collect.addresses import Failure, Site, site_at, web_url
from protestwire.collect.client import Client, Pace
from protestwire.collect.discovery import Found
from protestwire.errors import ProtestwireError
from protestwire.schema.progress import OnProgress
from protestwire.store.collecting import sources
from protestwire.store.collecting.sources import Source
from protestwire.store.database import Cursor, Database
from protestwire.store.ingest import outlets
from protestwire.text.cleaning import clean_title
from protestwire.workflows import placing

SECONDS_TO_SEARCH = 300


def add(
    database: Database,
    address: str,
    report: OnProgress,
    name: str | None = None,
    country: str | None = None,
    zone: str | None = None,
    feeds: Sequence[str] = (),
) -> tuple[str, list[Found]]:
    """Returns its name and what was found. Adding a site again adds the feeds that are new."""
    placing.check_home(country, zone)
    client = _client(database)
    with _asking(address):
        url = web_url(address if "://" in address else f"https://{address.strip()}")
        site = site_at(url)
    named = _named_feeds(client, site, feeds)
    with _asking(address):
        found = discovery.discover(client, site, url, named)
    with database.transaction() as cursor:
        known = {one.name: one.site.origin for one in sources.listed(cursor)}
        same_site = [one for one, origin in known.items() if origin == site.origin]
        host = _host_of_news(url, found)
        usual = same_site[0] if len(same_site) == 1 and host == _bare_host(url) else host
        typed = usual if name is None else clean_title(name)
        stored = [outlet.name for outlet, _ in outlets.with_article_counts(cursor)]
        name = placing.outlet_called(typed, [*known, *stored])
        if _bare_host(web_url(known.get(name, site.origin))) != _bare_host(url):
            raise ProtestwireError(
                f"The source {name} is at {known[name]}. Choose another name, or remove that one."
            )
        sources.save(cursor, name, site)
        sources.add_feeds(cursor, name, found)
    if country is not None or zone is not None:
        placing.set_outlet(database, name, country, zone, report)
    return name, found


def change(
    database: Database,
    name: str,
    report: OnProgress,
    add: Sequence[str] = (),
    drop: Sequence[str] = (),
    country: str | None = None,
    zone: str | None = None,
    clear_gaps: bool = False,
) -> None:
    placing.check_home(country, zone)
    with database.transaction() as cursor:
        source = called(cursor, name)
    found = _named_feeds(_client(database), source.site, add) if add else []
    with database.transaction() as cursor:
        for address in drop:
            if not sources.drop_feed(cursor, source.name, address.strip()):
                raise ProtestwireError(f"{source.name} has no feed or sitemap {address}.")
        sources.add_feeds(cursor, source.name, found)
        if not any(feed["is_polled"] for feed in sources.feeds(cursor, source.name)):
            raise ProtestwireError(f"{source.name} would have no feed. Pause or remove it instead.")
        if clear_gaps:
            sources.clear_missed_polls(cursor, source.name)
    if country is not None or zone is not None:
        placing.set_outlet(database, source.name, country, zone, report)


def set_paused(cursor: Cursor, typed: str, is_paused: bool) -> str:
    sources.set_paused(cursor, name := called(cursor, typed).name, is_paused)
    return name


def remove(cursor: Cursor, typed: str) -> str:
    sources.remove(cursor, name := called(cursor, typed).name)
    return name


def called(cursor: Cursor, typed: str) -> Source:
    """By its name in any case, or by its site."""
    known, key = sources.listed(cursor), typed.strip().rstrip("/").casefold()
    found = [one for one in known if one.name.casefold() == key]
    found = found or [one for one in known if one.site.origin == key]
    if len(found) != 1:
        close = get_close_matches(typed, [one.name for one in known])
        advice = f" Did you mean {' or '.join(close)}?" if close else ""
        raise ProtestwireError(f"There is no source called {typed}.{advice}")
    return found[0]


def _client(database: Database) -> Client:
    def remember(pace: Pace) -> None:
        with database.transaction() as cursor:
            sources.save_pace(cursor, pace)

    with database.transaction() as cursor:
        paces = sources.paces(cursor)
    return Client(database.settings.contact, SECONDS_TO_SEARCH, paces, remember)


def _named_feeds(client: Client, site: Site, addresses: Sequence[str]) -> list[Found]:
    found = []
    for address in addresses:
        with _asking(address):
            found.append(discovery.named_feed(client, site, web_url(address, site.origin)))
    return found


@contextmanager
def _asking(address: str) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        shown = address.rpartition("@")[2][:200]
        raise ProtestwireError(
            f"Cannot add {shown}: {failure}. Check the address, or name its feeds."
        ) from failure


def _host_of_news(url: httpx.URL, found: Sequence[Found]) -> str:
    """A feed that was named may be kept by a service, and not by its outlet."""
    links = [link for one in found if one.url == str(url) for link in one.links[:100]]
    hosts = Counter(_bare_host(httpx.URL(link.url)) for link in links)
    return next((host for host, n in hosts.items() if 2 * n > len(links)), _bare_host(url))


def _bare_host(url: httpx.URL) -> str:
    return url.netloc.decode().removeprefix("www.")
