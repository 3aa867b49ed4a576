"""fsspec's file systems, set up for large downloads."""

import logging
import re
from typing import Any
from urllib.parse import quote

from protestwire import extras
from protestwire.readers.files import url_secrets

SECONDS_TO_CONNECT = 30
# A download may last any time, as long as data arrives.
SECONDS_OF_SILENCE = 300

_IN_THE_EXTRA = {"s3", "s3a", "gs", "gcs", "sftp", "ssh"}
# Under a name of its own, so that sftp:// stays as it is for a program that imports this one.
_SFTP = "protestwire-sftp"


def file_system(name: str) -> tuple[Any, str]:
    """The file system of a URL or a chain of URLs, and the path in it."""
    import fsspec

    links, options = [], {}
    for link in map(url_secrets.reveal, name.split("::")):
        protocol, separator, rest = link.partition("://")
        protocol = protocol.lower() if separator else link
        if protocol in _IN_THE_EXTRA:
            extras.require(["remote"], f"A URL that starts with {protocol}://")
        if protocol in ("http", "https"):
            options[protocol], rest = _http_options(), _quoted(rest)
        elif protocol in ("sftp", "ssh"):
            from protestwire.readers.files.sftp import KnownHostsFileSystem

            protocol = _SFTP
            fsspec.register_implementation(protocol, KnownHostsFileSystem)
        links.append(protocol + separator + rest)
    filesystem, path = fsspec.url_to_fs("::".join(links), **options)
    filesystem.invalidate_cache()
    return filesystem, path


def _http_options() -> dict[str, Any]:
    from aiohttp import ClientTimeout
    from fsspec.config import apply_config
    from fsspec.implementations.http import HTTPFileSystem

    # Below this level it logs every URL whole.
    logging.getLogger("fsspec.http").setLevel(logging.INFO)
    client = {
        "timeout": ClientTimeout(sock_connect=SECONDS_TO_CONNECT, sock_read=SECONDS_OF_SILENCE),
        # Proxies, and logins from ~/.netrc.
        "trust_env": True,
        # As with `encoded`: a signature holds for one spelling of its URL.
        "requote_redirect_url": False,
    }
    configured = apply_config(HTTPFileSystem, {}).get("client_kwargs", {})
    return {"encoded": True, "client_kwargs": client | configured}


def _quoted(address: str) -> str:
    """Only what can't be sent as it is, such as a space, is escaped."""
    host, rest = re.split(r"(?=[/?#]|$)", address, maxsplit=1)
    rest = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", rest)
    return host.encode("utf-8" if host.isascii() else "idna").decode() + quote(
        rest, safe="%/?#[]@!$&'()*+,;=:", errors="surrogateescape"
    )
