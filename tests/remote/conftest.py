import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest

from protestwire.readers.files import url_secrets


@pytest.fixture(autouse=True)
def only_loopback(tmp_path, monkeypatch):
    """No client finds the user's credentials, proxies or servers."""
    for name in list(os.environ):
        if name.upper().startswith(("AWS_", "SSH_", "NETRC")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for protocol in list(fsspec.config.conf):
        monkeypatch.delitem(fsspec.config.conf, protocol)
    monkeypatch.setattr(url_secrets, "_held", {})


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        site = self.server
        site.asked.append((self.command, self.path))
        site.headers = self.headers
        body = site.files.get(self.path)
        mishap = site.mishaps.pop(0) if site.mishaps and self.command == "GET" else None
        status = 403 if body is None else 302 if isinstance(body, str) else 200
        self.send_response(mishap if isinstance(mishap, int) else status)
        if isinstance(body, str):
            self.send_header("Location", body)
        body = body if isinstance(body, bytes) else b""
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Last-Modified", site.modified)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:5] if mishap == "reset" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    """Serves `files` by their exact address, and a string redirects. `mishaps` befall the GETs."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.mishaps = {}, [], []
        server.modified = "Tue, 09 Mar 2021 08:00:00 GMT"
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
