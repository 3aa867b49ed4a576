import socket
import threading
from contextlib import suppress
from pathlib import Path

import fsspec
import paramiko
import pytest

from protestwire.errors import ProtestwireError, TransientError
from protestwire.readers.files.clients import file_system
from protestwire.readers.files.finding import locate, survey
from tests.support import ingest, texts, write_lines

KEY, OTHER_KEY = paramiko.ECDSAKey.generate(), paramiko.ECDSAKey.generate()


class Login(paramiko.ServerInterface):
    def __init__(self, passwords):
        self.passwords = passwords

    def check_auth_password(self, username, password):
        self.passwords.append(password)
        return paramiko.AUTH_SUCCESSFUL if password == "dummy" else paramiko.AUTH_FAILED

    def check_channel_request(self, kind, number):
        return paramiko.OPEN_SUCCEEDED


class Folder(paramiko.SFTPServerInterface):
    def __init__(self, server, root):
        self.root = root

    def canonicalize(self, path):
        return "/" + str(Path(f"{self.root}{path}").resolve().relative_to(self.root))

    def list_folder(self, path):
        if path.endswith("locked"):
            return paramiko.SFTP_PERMISSION_DENIED
        entries = Path(f"{self.root}{path}").iterdir()
        return [paramiko.SFTPAttributes.from_stat(entry.lstat(), entry.name) for entry in entries]

    def stat(self, path):
        with suppress(FileNotFoundError):
            return paramiko.SFTPAttributes.from_stat(Path(f"{self.root}{path}").stat())
        return paramiko.SFTP_NO_SUCH_FILE

    def open(self, path, flags, attributes):
        handle = paramiko.SFTPHandle()
        handle.readfile = Path(f"{self.root}{path}").open("rb")  # noqa: SIM115
        return handle


class Server:
    def __init__(self, listener, home):
        self.listener, self.root, self.known_hosts = (
            listener,
            home / "served",
            home / ".ssh/known_hosts",
        )
        self.port = listener.getsockname()[1]
        self.url = f"sftp://reader@127.0.0.1:{self.port}"
        self.transports, self.passwords = [], []
        self.root.mkdir()

    def line(self, key=KEY, spelt=str):
        return f"{spelt(f'[127.0.0.1]:{self.port}')} {key.get_name()} {key.get_base64()}"

    def serve(self):
        with suppress(OSError):
            while True:
                transport = paramiko.Transport(self.listener.accept()[0])
                self.transports.append(transport)
                transport.add_server_key(KEY)
                transport.set_subsystem_handler("sftp", paramiko.SFTPServer, Folder, self.root)
                transport.start_server(threading.Event(), Login(self.passwords))


@pytest.fixture
def server(tmp_path, monkeypatch):
    login = {"password": "dummy", "allow_agent": False, "look_for_keys": False}
    monkeypatch.setitem(fsspec.config.conf, "sftp", login)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = Server(listener, tmp_path.resolve())
        authority = f"@cert-authority *.example {KEY.get_name()} {OTHER_KEY.get_base64()}"
        hashed = server.line(spelt=paramiko.HostKeys.hash_host)
        write_lines(server.known_hosts, "# A remark", "", authority, hashed)
        threading.Thread(target=server.serve, daemon=True).start()
        yield server
        listener.shutdown(socket.SHUT_RDWR)
    for transport in server.transports:
        transport.close()


def test_a_folder_with_links_is_loaded_once(database, server):
    write_lines(server.root / "news/why? #1.csv", "text", "One.")
    write_lines(server.root / "other/b.csv", "text", "Two.")
    (server.root / "news/more").symlink_to(server.root / "other")
    (server.root / "other/back").symlink_to(server.root / "news")
    summary = ingest(database, f"{server.url}/news/")
    assert (summary.files_read, summary.files_unchanged, summary.unreadable) == (2, 0, [])
    assert texts(database) == ["One.", "Two."]
    assert ingest(database, f"{server.url}/news").files_unchanged == 2


@pytest.mark.parametrize("known", ["no file", "another key", "revoked"])
def test_an_unknown_host_never_gets_the_password(server, known):
    server.known_hosts.unlink()
    if known == "another key":
        write_lines(server.known_hosts, server.line(OTHER_KEY))
    elif known == "revoked":
        write_lines(server.known_hosts, server.line(), f"@revoked {server.line()}")
    with pytest.raises(ProtestwireError, match=r"host key.*known_hosts") as raised:
        locate([server.url])
    assert not isinstance(raised.value, TransientError)
    assert server.passwords == []


def test_a_wrong_password_is_not_tried_again(server):
    fsspec.config.conf["sftp"]["password"] = "wrong"
    with pytest.raises(ProtestwireError, match=r"Cannot open.*refused the login"):
        locate([server.url])


def test_a_folder_that_cannot_be_listed_is_not_passed_over(server):
    (server.root / "locked").mkdir()
    with pytest.raises(ProtestwireError, match="Permission denied"):
        survey(locate([server.url]))


def test_a_connection_that_the_server_closed_is_made_again(server):
    transport = file_system(server.url)[0].client.get_transport()
    server.transports[0].close()
    transport.join()
    assert survey(locate([server.url])) == []
