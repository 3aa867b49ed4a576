"""Files behind an fsspec URL."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from protestwire.errors import ProtestwireError, TransientError, first_line
from protestwire.readers.base import UnreadableFileError
from protestwire.readers.opening import scratch_file

_VERSION_KEYS = ("etag", "generation", "mtime", "lastmodified", "last_modified", "updated")


@dataclass(frozen=True)
class Remote:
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
    remote = Remote(url)
    with _reaching(remote):
        if any(urlsplit(link).password for link in url.split("::")):
            raise ProtestwireError(
                "A password in a URL would be stored and shown. Put it in fsspec's configuration."
            )
        filesystem, path = _open(remote)
        filesystem.info(path)
    return remote


def list_remote(remote: Remote) -> dict[str, tuple[int, str | None]]:
    """Size and stamp by path below `remote`. The path is empty if it is itself a file."""
    with _reaching(remote):
        filesystem, root = _open(remote)
        # Over HTTP every URL is a file: fsspec would list a page by following its links.
        if (info := filesystem.info(root))["type"] == "file":
            return {"": _describe(info)}
        found = filesystem.find(root, detail=True, on_error="raise")
    return {
        path.lstrip("/").removeprefix(root.strip("/")).lstrip("/"): _describe(info)
        for path, info in found.items()
        if not path.endswith("/")
    }


@contextmanager
def downloaded(remote: Remote) -> Iterator[Path]:
    with scratch_file(remote.url.split("::")[0].split("?")[0]) as copy:
        try:
            filesystem, path = _open(remote)
            streaming = {"block_size": 0} if "http" in filesystem.protocol else {}
            with filesystem.open(path, **streaming) as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target, 1 << 20)
        except Exception as error:
            raise UnreadableFileError(f"it could not be fetched: {_cause(error)}") from error
        yield copy


def _open(remote: Remote) -> tuple[Any, str]:
    import fsspec

    filesystem, path = fsspec.url_to_fs(remote.url, use_listings_cache=False)
    return filesystem, path


def _describe(info: dict[str, Any]) -> tuple[int, str | None]:
    size = int(info.get("size") or 0)
    versions = [
        str(info[key]) for key in sorted(info) if key.lower() in _VERSION_KEYS and info[key]
    ]
    return size, f"{size} {' '.join(versions)}" if versions else None


@contextmanager
def _reaching(remote: Remote) -> Iterator[None]:
    """Each file system has errors of its own."""
    try:
        yield
    except ProtestwireError:
        raise
    except (ImportError, ValueError) as error:
        raise ProtestwireError(f"Cannot open {remote}: {first_line(error)}.") from error
    except Exception as error:
        if isinstance(error, FileNotFoundError) and error.__cause__ is None:
            raise ProtestwireError(f"There is no file or folder {remote}.") from error
        raise TransientError(f"Cannot reach {remote}: {_cause(error)}.") from error


def _cause(error: Exception) -> str:
    # Over HTTP, fsspec wraps every failure in FileNotFoundError.
    return first_line(error.__cause__ or error)
