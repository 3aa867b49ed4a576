"""A page's day of publication: from its metadata, else its stamp, else its address."""

import json
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from protestwire.readers.web.stamps import Stamp, whole_day

_SURE_META = "article:published_time"
_MOVED_META = (
    f"//meta[@property='{_SURE_META}']/@content"
    " = //meta[@property='article:modified_time']/@content"
)
# Servers fill these in as they send the page, or they are a picture's.
_NEVER_META = {"timestamp", "gentime", "meta", "video:release_date"}
# Some mean the day of publication by these, and some that of the last change.
_VAGUE_META = {"date", "dc.date", "dc:date", "dcterms.date"}
_MICRODATA = (
    "//*[@itemprop='datePublished'][not(ancestor::*[contains(@itemtype, 'Comment')"
    " or contains(@itemtype, 'ImageObject') or contains(@itemtype, 'VideoObject')])]"
)
_NOT_THE_STORY = re.compile(r"Image|Video|Audio|Comment|WebSite|Organization|ItemList")
# From Hawaii to New Zealand's summer.
_ZONES = (-10, 13)
_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_IN_URL = re.compile(r"(?<!\d)((?:19|20)\d\d)([/_-])(\d\d?|[a-z]{3})\2(\d\d?)(?=[/_.-]|$)")


def publication_date(tree: Any, seen: list[Stamp], url: str | None) -> str | None:
    from htmldate.core import DATE_ATTRIBUTES

    metas: dict[str, str | None] = {}
    for meta in tree.xpath("//meta[@content]"):
        name = (meta.get("property") or meta.get("name") or "").lower()
        if name in DATE_ATTRIBUTES and name not in _NEVER_META and not metas.get(name):
            metas[name] = whole_day(meta.get("content"))
    in_url = _day_in_url(url)
    # Some sites move the time of publication with every change.
    is_moved = tree.xpath(_MOVED_META)
    candidates = [
        None if is_moved else metas.get(_SURE_META),
        *map(whole_day, _described(tree)),
        _microdata(tree),
        metas.get(_SURE_META),
        *(day for name, day in metas.items() if name not in _VAGUE_META),
        *(stamp.date for stamp in seen if not stamp.is_update),
        *metas.values(),
        in_url,
        *(stamp.date for stamp in seen),
    ]
    latest = (date.today() + timedelta(1)).isoformat()
    stated = next((day for day in candidates if day and day[:10] <= latest), None)
    # Of a time in UTC, the address knows the publisher's own day.
    if stated and in_url and "T" in stated:
        moment = datetime.fromisoformat(stated)
        days = {(moment + timedelta(hours=hours)).date().isoformat() for hours in _ZONES}
        return in_url if in_url in days else stated
    return stated


def _described(tree: Any) -> list[str]:
    """From JSON-LD, an article's before its page's."""
    found: list[tuple[bool, str]] = []
    for script in tree.xpath("//script[contains(@type, '+json')][contains(., 'datePublished')]"):
        try:
            found += _dates_in(json.loads(script.text, strict=False))
        except ValueError:
            found += [(True, written) for written in _IN_SCRIPT.findall(script.text)]
    return [written for _, written in sorted(found, key=lambda pair: pair[0])]


def _dates_in(described: Any) -> Iterator[tuple[bool, str]]:
    """Pictures, comments and lists of other stories have days of publication too."""
    if isinstance(described, list):
        for item in described:
            yield from _dates_in(item)
    elif isinstance(described, dict):
        kind = str(described.get("@type"))
        if "Article" in kind or not _NOT_THE_STORY.search(kind):
            if isinstance(written := described.get("datePublished"), str):
                yield not re.search("Article|Posting", kind), written
            yield from _dates_in([described.get("@graph"), described.get("mainEntity")])


def _microdata(tree: Any) -> str | None:
    """Teasers for other stories may have it too, and then the stamp decides."""
    values = (
        element.get("datetime") or element.get("content") or element.text
        for element in tree.xpath(_MICRODATA)
    )
    days = list(filter(None, map(whole_day, values)))
    return days[0] if len({day[:10] for day in days}) == 1 else None


def _day_in_url(url: str | None) -> str | None:
    # An archive's address has the day of the capture before the original's.
    found = _IN_URL.search(re.split(r"/https?:/", url or "")[-1])
    return found and whole_day("-".join(found.group(1, 3, 4)))
