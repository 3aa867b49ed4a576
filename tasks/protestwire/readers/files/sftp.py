"""SFTP to known hosts only. fsspec's own class reads no known_hosts, and trusts any key."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import paramiko
from fsspec.implementations.sftp import SFTPFileSystem
from paramiko.hostkeys import HostKeyEntry, InvalidHostKey

from protestwire.readers.files.clients import SECONDS_OF_SILENCE, SECONDS_TO_CONNECT

KNOWN_HOSTS = ("/etc/ssh/ssh_known_hosts", "~/.ssh/known_hosts")


class _Refuse(paramiko.MissingHostKeyPolicy):  # type: ignore[misc]
    def missing_host_key(self, client: Any, hostname: str, key: Any) -> None:
        raise PermissionError(
            f"the host key of {hostname} ({key.fingerprint}) is not in ~/.ssh/known_hosts. "
            "Connect once with ssh or sftp, and check the key"
        )


class KnownHostsFileSystem(SFTPFileSystem):  # type: ignore[misc]
    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        # fsspec would cut a file's name at a question mark.
        return re.sub(r"^[\w-]+://[^/]*/?", "/", path)

    @staticmethod
    def _get_kwargs_from_urls(urlpath: str) -> Any:
        return SFTPFileSystem._get_kwargs_from_urls("/".join(urlpath.split("/")[:3]))

    def _connect(self) -> None:
        self.client = paramiko.SSHClient()
        self.client.set_missing_host_key_policy(_Refuse())
        for entry in _known_hosts():
            for name in entry.hostnames:
                self.client.get_host_keys().add(name, entry.key.get_name(), entry.key)
        try:
            self.client.connect(self.host, **{"timeout": SECONDS_TO_CONNECT, **self.ssh_kwargs})
            self._ftp = self.client.open_sftp()
        except Exception as error:
            self.client.close()
            if isinstance(error, paramiko.BadHostKeyException):
                raise PermissionError("its host key differs from that in known_hosts") from None
            is_login = isinstance(error, paramiko.AuthenticationException)
            if is_login or "No authentication methods" in str(error):
                raise PermissionError("the server refused the login") from None
            raise
        self._ftp.get_channel().settimeout(SECONDS_OF_SILENCE)

    @property
    def ftp(self) -> Any:
        """fsspec keeps a file system for longer than a server keeps an idle connection."""
        if self._ftp.get_channel().closed:
            self.client.close()
            self._connect()
        return self._ftp

    def ls(self, path: str, detail: bool = False) -> Any:
        """Links are followed, as on a local disk, unless they lead back to where they are."""
        entries = []
        for entry in super().ls(path, detail=True):
            if entry["type"] == "link":
                # A broken link stays, and fails by name.
                with suppress(FileNotFoundError):
                    entry = self.info(entry["name"])
                if entry["type"] == "directory" and self._is_loop(entry["name"]):
                    continue
            entries.append(entry)
        return entries if detail else sorted(entry["name"] for entry in entries)

    def _is_loop(self, link: str) -> bool:
        above = {self.ftp.normalize(folder.as_posix()) for folder in Path(link).parents}
        return self.ftp.normalize(link) in above


def _known_hosts() -> list[Any]:
    """paramiko's own loader fails on a line that starts with @cert-authority or @revoked."""
    entries: dict[str, list[Any]] = {"": [], "@revoked": []}
    for path in filter(Path.is_file, (Path(name).expanduser() for name in KNOWN_HOSTS)):
        for words in map(str.split, path.read_text(errors="replace").splitlines()):
            marker = words.pop(0) if words and words[0][0] in "@#" else ""
            with suppress(InvalidHostKey, paramiko.SSHException, ValueError):
                if marker in entries and (entry := HostKeyEntry.from_line(" ".join(words))):
                    entries[marker].append(entry)
    revoked = {entry.key for entry in entries["@revoked"]}
    return [entry for entry in entries[""] if entry.key not in revoked]
