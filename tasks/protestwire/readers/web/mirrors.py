"""The outlet behind the address of an archive's or a cache's copy."""

import re
from urllib.parse import unquote

from protestwire.readers import identity

_MOST_LAYERS = 4
_ARCHIVE_TODAY = r"archive\.(?:today|ph|is|li|md|fo|vn)"
_GOOGLE = r"(?:www\.|news\.)?google\.[a-z.]{2,6}"
_SCHEME = r"https?(?::|%3A)"
# What stands before the original's address.
_WRAPPER = re.compile(
    rf"""(?:https?:)?(?://)?(?:
        # The Wayback Machine, and the national archives that run its software.
          [^/?#]*/(?:[\w.-]+/){{0,3}}\d{{14}}(?:[a-z]{{2}}_)?/(?={_SCHEME})
        | (?:(?:web|wayback|www)\.)?archive\.org/web/(?:[\d*]{{1,14}}(?:[a-z]{{2}}_)?/)?
        | {_ARCHIVE_TODAY}/(?:(?:newest|oldest|o/\w+|[\d.-]+)/)?(?={_SCHEME}|[\w-]+\.)
        | webcache\.googleusercontent\.com/search\?(?:[^&]*&)*q=cache(?::|%3A)(?:[\w-]{{12}}(?::|%3A))?
        | [\w-]+\.cdn\.ampproject\.org/[cv]/(?:s/)? | {_GOOGLE}/amp/(?:s/)?
        | (?:{_GOOGLE}/(?:news/)?url|translate\.google\.com/translate)\?(?:[^&]*&)*(?:q|u|url)=(?={_SCHEME})
    )""",  # noqa: E501
    re.VERBOSE | re.IGNORECASE,
)
_NO_OUTLET = re.compile(
    rf"{_ARCHIVE_TODAY}|(?:web|wayback)\.archive\.org|perma\.cc|webcache\.googleusercontent\.com"
)


def outlet(url: str | None, named: str | None = None) -> str | None:
    """`named` is the record's source, unless the scraper merely took the archive's host for it."""
    address = url or ""
    if named and named.lower().removeprefix("www.") not in (identity.host(address), "archive.org"):
        return named
    for _ in range(_MOST_LAYERS):
        if wrapper := _WRAPPER.match(address):
            # Archives fold the two slashes into one.
            address = "//" + re.sub(
                r"^https?:/*", "", unquote(address[wrapper.end() :]), flags=re.I
            )
    site = identity.host(address)
    site = site and re.split(r"[&+ ]", site)[0]
    if site and _NO_OUTLET.fullmatch(site):
        return None
    return site if address != (url or "") else named or site
