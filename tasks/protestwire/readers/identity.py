"""What makes two records the same article. Stored ids depend on these rules: never change them."""

import hashlib
import re
from datetime import date
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

_TRACKING = re.compile(
    r"utm_\w+|fbclid|gclid|dclid|msclkid|igshid|mc_[ce]id|ocid|cmp|cmpid|smid|ito|_ga",
    re.IGNORECASE,
)


def article_id(
    own_id: str | None,
    url: str | None,
    source: str | None,
    published_on: date | None,
    title: str | None,
    text: str,
) -> str:
    """From the outlet and its own id, else the canonical URL, else the content."""
    outlet = (source or "").casefold().removeprefix("www.")
    if own_id:
        # A column with gaps comes out of pandas as 17.0.
        key = ["id", outlet, re.sub(r"^(\d+)\.0$", r"\1", own_id)]
    elif url and (canonical := canonical_url(url)):
        key = ["url", canonical]
    else:
        key = ["content", outlet, str(published_on), title or "", " ".join(text.split())]
    return hashlib.sha256("\x00".join(key).encode()).hexdigest()[:24]


def set_apart(taken_id: str, *content: object) -> str:
    """For an article whose own id or URL an unrelated article had first."""
    return hashlib.sha256("\x00".join(map(str, (taken_id, *content))).encode()).hexdigest()[:24]


def canonical_url(url: str) -> str | None:
    """Without scheme, "www.", tracking and fragment. None if it can't name one article."""
    parts, site = _split(url), host(url)
    if parts is None or site is None:
        return None
    path = re.sub("/+", "/", unquote(parts.path, errors="backslashreplace")).rstrip("/")
    pairs = parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace")
    query = urlencode(sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0])))
    # Single-page sites route by fragment.
    route = parts.fragment if parts.fragment.startswith(("!", "/")) else ""
    return f"{site}{path}?{query}#{route}" if path or query or route else None


def host(url: str) -> str | None:
    parts = _split(url)
    name = parts.hostname if parts else None
    return name.removeprefix("www.") if name else None


def _split(url: str) -> SplitResult | None:
    has_host_but_no_scheme = re.match(r"[\w-]+(\.[\w-]+)+/", url)
    try:
        return urlsplit(f"//{url}" if has_host_but_no_scheme else url)
    except ValueError:
        return None
