"""Which addresses a site may send us to, and which of them name the same article."""

import hashlib
import re
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urljoin

import httpx

from protestwire.readers.identity import canonical_url

LONGEST_URL = 2_000

Resolver = Callable[[str], Sequence[str]]

# IPv6 addresses that end in the IPv4 address which they reach: mapped, and NAT64.
_WRAPPING_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))
_GLOBAL_IPV6 = ip_network("2000::/3")
# What feeds add, beyond those that an article's id leaves out.
_TRACKING = re.compile(
    r"(?<=[?&])(?:(?:at_|ns_|wt[._]|pk_|mtm_)\w+=[^&#]*|(?:ncid|xtor|mbid|taid)=[^&#]*"
    r"|\w+=(?:rss|feed|atom)(?![^&#]))&?",
    re.IGNORECASE,
)


class Failure(Exception):
    """The message says why, without the address. Asking again cannot mend a final one."""

    def __init__(self, reason: str, *, is_final: bool = False) -> None:
        super().__init__(reason)
        self.is_final = is_final


class Forbidden(Failure):
    """No request was sent."""


@dataclass(frozen=True)
class Site:
    """The host that a user named, and the private addresses that it had at that time."""

    origin: str
    private_addresses: Sequence[str] = ()


def look_up(host: str) -> list[str]:
    """The system also reads forms such as 2130706433 and 0x7f.1, so only its answer is judged."""
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def web_url(address: str, base: str = "") -> httpx.URL:
    try:
        url = httpx.URL(urljoin(base, address.strip()))
        is_web = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_web = False
    if not is_web or len(str(url)) > LONGEST_URL:
        raise Failure("it is not a valid http or https address", is_final=True)
    if url.userinfo:
        raise Failure("the address holds a login", is_final=True)
    return url


def origin_of(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def site_at(url: httpx.URL, resolve: Resolver = look_up) -> Site:
    return Site(origin_of(url), [one for one in _resolved(url, resolve) if not is_public(one)])


def permitted(url: httpx.URL, site: Site, resolve: Resolver = look_up) -> Sequence[str]:
    """The IP addresses to connect to. Looking the name up again could give others."""
    own = httpx.URL(site.origin)
    is_own = url.host == own.host and url.port in (own.port, None)
    addresses = _resolved(url, resolve)
    if not all(is_public(one) or (is_own and one in site.private_addresses) for one in addresses):
        raise Forbidden("it leads to a private address that is not the source's own", is_final=True)
    return addresses


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if any(ip in network for network in _WRAPPING_IPV4):
            ip = IPv4Address(ip.packed[-4:])
        elif ip not in _GLOBAL_IPV6 or ip.sixtofour or ip.teredo:
            return False
    return ip.is_global and not ip.is_multicast


def key_of(url: httpx.URL) -> str | None:
    """The same for an article whatever tracks it. None for a front page."""
    canonical = canonical_url(_TRACKING.sub("", str(url)))
    return canonical and hashlib.sha256(f"{url.port} {canonical}".encode()).hexdigest()[:24]


def _resolved(url: httpx.URL, resolve: Resolver) -> Sequence[str]:
    try:
        return resolve(url.raw_host.decode())
    except (OSError, UnicodeError) as error:
        raise Failure("the host's name was not found") from error
