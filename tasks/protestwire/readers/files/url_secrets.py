"""The secrets in URLs. A file is stored and shown under a name without them.

They stay in this process's memory. Migration 0016 gave stored files the same names.
"""

import hashlib
import re
from collections.abc import Iterable

from protestwire.errors import ProtestwireError

MARK = "***"

_HTTP = re.compile(r"(https?://)(?:([^/?#]*)@)?([^?#]*)\??([^#]*).*", re.IGNORECASE | re.DOTALL)
# Any parameter may be a secret, except these.
_HARMLESS = re.compile(
    r"(?:year|month|day|date|from|to|start|end|page|limit|offset|format|output|export|type|lang"
    r"|q|feed|file|filename|name|download|dl|raw|ref|version|v|gid)(?:=[\w.,:+%/-]{0,60})?|id=\d+",
    re.IGNORECASE | re.ASCII,
)
# These say who asks and not for what, so a file keeps its name when its URL is signed afresh.
_CREDENTIAL = re.compile(
    r"(?:x-amz-[\w-]+|x-goog-[\w-]+|awsaccesskeyid|googleaccessid|key-pair-id|policy|expires"
    r"|signature|sig|s[eprstv]|spr|sip|sk[estv]|sk[ot]id|pass(?:word|wd)?|pwd|(?:client_)?secret"
    r"|api[-_]?key|access_token)=.*",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)
# Unlike urlsplit, this finds a password that holds a slash too.
_PASSWORD = re.compile(r"://[^/:\[]*:(?!\d*(?:[/?#]|$))[^@]*@")
_KEY = re.compile(r"[?&][\w-]{0,30}(?:sig|token|key|secret|pass)[\w-]{0,30}=", re.IGNORECASE)
_SESSION = re.compile(r";\w+=[^/;]*")
# How sites say which article is meant.
_NAMING = re.compile(
    r"(?:p|id|(?:article|story|news|doc|post|content)[-_]?id)=[\w.-]{1,40}",
    re.IGNORECASE | re.ASCII,
)

_held: dict[str, str] = {}


def hide(url: str) -> str:
    """Each link of a chain, such as zip://a.csv::https://host/a.zip, is a URL of its own."""
    return "::".join(map(_hide_link, url.split("::")))


def publishable(url: str) -> str:
    """An article's address, without a login, a session, a fragment or any doubtful parameter."""
    place, _, query = url.partition("#")[0].partition("?")
    place = _SESSION.sub("", re.sub(r"^((?:[\w+.-]+:)?//)?[^/]*@", r"\1", place))
    pairs = [
        pair for pair in query.split("&") if _HARMLESS.fullmatch(pair) or _NAMING.fullmatch(pair)
    ]
    return f"{place}?{'&'.join(pairs)}" if pairs else place


def hold(urls: Iterable[str]) -> None:
    for link in (link for url in urls for link in url.split("::")):
        if (name := _hide_link(link)) != link:
            _held[name] = link


def held() -> list[str]:
    return list(_held.values())


def reveal(link: str) -> str:
    if link not in _held and is_hidden(link):
        raise ProtestwireError("its URL has a secret, which is not kept: give the whole URL again")
    return _held.get(link, link)


def is_hidden(name: str) -> bool:
    return re.search(rf"[?&]{re.escape(MARK)}[0-9a-f]*(?:$|::)", name) is not None


def refuse_logins(url: str) -> None:
    """Those that every file system can take from its configuration."""
    for link in url.split("::"):
        if _PASSWORD.search(link) or (_KEY.search(link) and not _HTTP.match(link)):
            raise ProtestwireError(
                "A password or key in a URL is not taken. Put it in fsspec's configuration."
            )


def without_secrets(message: str) -> str:
    """A library quotes URLs in its own spelling, and those to which a server redirected it."""
    return re.sub(r"://[^/\s]*@", "://", message.partition("?")[0])


def _hide_link(link: str) -> str:
    if is_hidden(link) or not (parts := _HTTP.fullmatch(link)):
        return link
    scheme, user, place, query = parts.groups()
    pairs = [pair for pair in query.split("&") if pair]
    shown = [pair for pair in pairs if _HARMLESS.fullmatch(pair)]
    if shown == pairs and user is None:
        return link
    # A token may be all that tells one file from another.
    telling = "&".join(p for p in pairs if not (_HARMLESS.fullmatch(p) or _CREDENTIAL.fullmatch(p)))
    digest = hashlib.sha256(telling.encode(errors="replace")).hexdigest()[:12] if telling else ""
    return f"{scheme}{place}?{'&'.join([*shown, MARK + digest])}"
