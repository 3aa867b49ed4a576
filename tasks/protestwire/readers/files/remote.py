"""Files behind an fsspec URL.

No error here is chained to a library's, whose message may quote a secret into a task's log.
"""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import responses
from pathlib import Path
from typing import Any

from protestwire.errors import ProtestwireError, TransientError, first_line
from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files import url_secrets
from protestwire.readers.files.clients import file_system
from protestwire.readers.files.opening import scratch_file

_BUCKETS = ("s3://", "s3a://", "gs://", "gcs://")
_VERSION_KEY = re.compile(r"etag|generation|mtime|last[-_]?modified|updated", re.IGNORECASE)


class InterruptedDownloadError(UnreadableFileError, TransientError):
    """The file is unreadable for now."""


@dataclass(frozen=True)
class Remote:
    """`url` holds no secret."""

    url: str

    def __str__(self) -> str:
        return self.url

    def __bytes__(self) -> bytes:
        return self.url.encode(errors="surrogateescape")

    def below(self, relative: str) -> "Remote":
        # In a chain such as zip://folder::s3://bucket/a.zip, the path is in the first link.
        first, link, rest = self.url.partition("::")
        if "://" not in first:
            first, link, rest = self.url, "", ""
        return Remote(f"{first}{'' if first.endswith('/') else '/'}{relative}{link}{rest}")


def require_remote(url: str) -> Remote:
    url_secrets.refuse_logins(url)
    url_secrets.hold([url])
    remote = Remote(url_secrets.hide(url))
    with _reaching(remote):
        filesystem, path = file_system(remote.url)
        filesystem.info(path)
    return remote


def list_remote(remote: Remote) -> dict[str, tuple[int, str | None]]:
    """Size and stamp by path below `remote`. The path is empty if it is itself a file."""
    with _reaching(remote):
        filesystem, root = file_system(remote.url)
        info = filesystem.info(root)
        is_file = info["type"] == "file"
        # A bucket may hold an object and a folder of one name, and some tools mark folders so.
        may_be_folder = not is_file or remote.url.endswith("/") or info.get("size") == 0
        if may_be_folder and remote.url.lower().startswith(_BUCKETS):
            found = filesystem.find(root, detail=True)
        elif is_file:
            # Over HTTP every URL is one: fsspec would list a page by following its links.
            return {"": _describe(info)}
        else:
            found = dict(_walk(filesystem, root))
    return {
        path.lstrip("/").removeprefix(root.strip("/")).lstrip("/"): _describe(info)
        for path, info in found.items()
        if not path.endswith("/")
    }


@contextmanager
def downloaded(remote: Remote) -> Iterator[Path]:
    link = remote.url.partition("::")[0]
    with scratch_file(link.partition("?")[0] if link.lower().startswith("http") else link) as copy:
        try:
            filesystem, path = file_system(remote.url)
            filesystem.get_file(path, str(copy))
        except Exception as error:
            kind = InterruptedDownloadError if _may_pass(error) else UnreadableFileError
            raise kind(f"it could not be fetched: {_cause(error)}") from None
        yield copy


def _walk(filesystem: Any, folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """fsspec's own walk omits a subfolder that it can't list, even when told to raise."""
    for entry in filesystem.ls(folder, detail=True):
        if entry["type"] != "directory":
            yield entry["name"], entry
        elif entry["name"].strip("/") != folder.strip("/"):
            yield from _walk(filesystem, entry["name"])


def _describe(info: dict[str, Any]) -> tuple[int, str | None]:
    size = int(info.get("size") or 0)
    versions = [str(info[key]) for key in sorted(info) if _VERSION_KEY.fullmatch(key) and info[key]]
    return size, f"{size} {' '.join(versions)}" if versions else None


@contextmanager
def _reaching(remote: Remote) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        cause = _cause(error).rstrip(".")
        if isinstance(_original(error), FileNotFoundError):
            raise ProtestwireError(f"There is no file or folder {remote}.") from None
        if _may_pass(error):
            raise TransientError(f"Cannot reach {remote}: {cause}.") from None
        raise ProtestwireError(f"Cannot open {remote}: {cause}.") from None


def _original(error: Exception) -> BaseException:
    """Over HTTP, fsspec wraps every failure in FileNotFoundError."""
    is_wrapped = isinstance(error, FileNotFoundError) and "://" in str(error)
    return (error.__cause__ or error) if is_wrapped else error


def _status(error: Exception) -> int | None:
    """An HTTP server's answer."""
    status = getattr(_original(error), "status", None)
    return status if isinstance(status, int) and status >= 400 else None


def _may_pass(error: Exception) -> bool:
    """Each file system has errors of its own, so only those known to last are not tried again."""
    if status := _status(error):
        return status >= 500 or status in (408, 429)
    lasting = (ProtestwireError, ImportError, ValueError, TypeError, ssl.CertificateError)
    original = _original(error)
    is_refused = isinstance(original, FileNotFoundError | PermissionError)
    return not (is_refused or isinstance(original, lasting) or "Credentials" in repr(type(error)))


def _cause(error: Exception) -> str:
    if status := _status(error):
        return f"the server answered {status} {responses.get(status, '')}".strip()
    if isinstance(_original(error), FileNotFoundError):
        return "it is no longer there"
    return url_secrets.without_secrets(first_line(_original(error)))
