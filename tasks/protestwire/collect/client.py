"""Asking politely: robots.txt, one request at a time to a host, pauses, and an honest name."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from time import time

import httpx
from protego import Protego

from protestwire.collect import addresses
from protestwire.collect.addresses import Failure, Forbidden, Resolver, Site, origin_of, web_url
from protestwire.collect.transfer import Answer, transfer
from protestwire.errors import ProtestwireError

NAME = "protestwire"
# Between requests, where robots.txt names no delay.
USUAL_DELAY = 1.0
# It doubles with each failure in a row.
FIRST_BACK_OFF = 2.0
LONGEST_BACK_OFF = 6 * 3600
LONGEST_PAUSE = 7 * 86_400
# A host that wants a longer pause is left for a later run.
LONGEST_WAIT = 60
MOST_REDIRECTS = 5
LARGEST_PAGE = 10_000_000
LONGEST_ROBOTS = 512_000

_CONTACT = re.compile(r"(?=[ -~]{1,200}\Z)(?:.*\S@\S.*|https?://\S+)")
_REDIRECTS = (301, 302, 303, 307, 308)
_REFUSALS = (401, 402, 403, 451)


class Later(Exception):
    """Nothing was asked of `host`, and nothing may be in this run."""

    def __init__(self, host: str, reason: str) -> None:
        super().__init__(reason)
        self.host = host


@dataclass(frozen=True)
class Pace:
    """What outlasts a run. Times are in Unix seconds."""

    host: str
    asked_at: float = 0
    delay: float | None = None
    paused_until: float = 0
    failures: int = 0


class Client:
    """For one run, whose threads share it."""

    def __init__(
        self,
        contact: str | None,
        seconds: float,
        paces: Iterable[Pace] = (),
        remember: Callable[[Pace], None] = lambda pace: None,
        resolve: Resolver = addresses.look_up,
    ) -> None:
        self._agent = user_agent(contact)
        self._ends_at = time() + seconds
        self._paces = {pace.host: pace for pace in paces}
        self._remember, self._resolve = remember, resolve
        self._robots: dict[str, Protego | Failure] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._stopped = threading.Event()

    @property
    def is_over(self) -> bool:
        return self._stopped.is_set() or time() > self._ends_at

    def stop(self) -> None:
        self._stopped.set()

    def get(
        self,
        url: httpx.URL,
        site: Site,
        headers: Mapping[str, str] | None = None,
        limit: int = LARGEST_PAGE,
        on_redirect: Callable[[httpx.URL], None] = lambda url: None,
    ) -> Answer:
        """With the status 200, or 304 if `headers` set a condition."""
        for _ in range(MOST_REDIRECTS + 1):
            if not self.robots(url, site).can_fetch(str(url), NAME):
                raise Failure("robots.txt forbids it", is_final=True)
            answer = self._ask(url, site, headers or {}, limit)
            if answer.status == 200 or (answer.status == 304 and headers):
                return answer
            url = _next_url(answer)
            on_redirect(url)
        raise Failure(f"it redirects more than {MOST_REDIRECTS} times", is_final=True)

    def robots(self, url: httpx.URL, site: Site) -> Protego:
        """As in RFC 9309, a missing file allows everything, and a failing one nothing."""
        origin, host = origin_of(url), url.netloc.decode()
        with self._locks[origin]:
            if origin not in self._robots:
                try:
                    self._robots[origin] = self._read_robots(origin, site)
                except Failure as failure:
                    # What is forbidden to this source may be another's own address.
                    if isinstance(failure, Forbidden):
                        raise
                    unread = self._robots[origin] = Failure(f"robots.txt cannot be read: {failure}")
                    raise unread from failure
        if isinstance(rules := self._robots[origin], Failure):
            raise Later(host, str(rules))
        return rules

    def _read_robots(self, origin: str, site: Site) -> Protego:
        first = url = web_url("/robots.txt", origin)
        text = ""
        for _ in range(MOST_REDIRECTS + 1):
            answer = self._ask(url, site, {}, LARGEST_PAGE)
            if answer.status < 500 and answer.status not in (*_REDIRECTS, 429):
                text = answer.body[:LONGEST_ROBOTS].decode("utf-8-sig", "replace")
                break
            url = _next_url(answer)
        rules = Protego.parse(text)
        rate = rules.request_rate(NAME)
        delays = [rules.crawl_delay(NAME), rate.seconds / rate.requests if rate else None]
        delay = max((min(one, LONGEST_PAUSE) for one in delays if one is not None), default=None)
        with self._locks[host := first.netloc.decode()]:
            self._note(replace(self._paces[host], delay=delay))
        return rules

    def _ask(self, url: httpx.URL, site: Site, headers: Mapping[str, str], limit: int) -> Answer:
        """Once more, if the server names a time that is worth waiting for."""
        host, sent = url.netloc.decode(), {"User-Agent": self._agent, "Accept": "*/*", **headers}
        found = addresses.permitted(url, site, self._resolve)
        with self._locks[host]:
            for _ in range(2):
                self._wait(pace := self._paces.get(host, Pace(host)))
                try:
                    answer = transfer(url, found, sent, limit)
                except Failure as failure:
                    self._note(_after(pace, has_failed=not failure.is_final))
                    raise
                has_failed = answer.status == 429 or answer.status >= 500
                pause = _retry_after(answer) if has_failed else None
                self._note(_after(pace, has_failed, pause))
                if pause is None or pause > LONGEST_WAIT:
                    break
        return answer

    def _wait(self, pace: Pace) -> None:
        if pace.paused_until > time() + LONGEST_WAIT:
            until = datetime.fromtimestamp(pace.paused_until, UTC)
            raise Later(pace.host, f"the host is left alone until {until:%Y-%m-%d %H:%M} UTC")
        delay = USUAL_DELAY if pace.delay is None else pace.delay
        seconds = max(pace.asked_at + delay, pace.paused_until) - time()
        if seconds > LONGEST_WAIT and time() + seconds > self._ends_at:
            raise Later(pace.host, f"its Crawl-delay of {delay:,g} seconds outlasts the run")
        if self._stopped.wait(max(seconds, 0)):
            raise Later(pace.host, "the run was stopped")

    def _note(self, pace: Pace) -> None:
        self._paces[pace.host] = pace
        self._remember(pace)


def user_agent(contact: str | None) -> str:
    if not _CONTACT.fullmatch(contact := (contact or "").strip()):
        raise ProtestwireError(
            "Set PROTESTWIRE_CONTACT to your email address or web page, in ASCII. "
            "Every request names it, so that a site can reach you."
        )
    return f"{NAME}/{version(NAME)} (news collection for research; {contact})"


def _next_url(answer: Answer) -> httpx.URL:
    """Raises unless it is a redirect."""
    if answer.status in _REDIRECTS and "location" in answer.headers:
        return web_url(answer.headers["location"], str(answer.url))
    reason = f"the server answered {answer.status}"
    if answer.status in _REFUSALS:
        raise Failure(f"{reason}: a paywall, a login or a check for robots", is_final=True)
    raise Failure(reason, is_final=answer.status == 410)


def _after(pace: Pace, has_failed: bool, pause: float | None = None) -> Pace:
    if not has_failed:
        return replace(pace, asked_at=time(), failures=0)
    back_off = min(FIRST_BACK_OFF * 2 ** min(pace.failures, 20), LONGEST_BACK_OFF)
    until = time() + max(back_off, min(pause or 0, LONGEST_PAUSE))
    return replace(pace, asked_at=time(), paused_until=until, failures=pace.failures + 1)


def _retry_after(answer: Answer) -> float | None:
    """In seconds. A date is by the server's own clock."""
    written = answer.headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", written):
        return float(written)
    with suppress(ValueError, OverflowError):
        if until := parsedate_tz(written):
            now = parsedate_tz(answer.headers.get("date", ""))
            return mktime_tz(until) - (mktime_tz(now) if now else time())
    return None
