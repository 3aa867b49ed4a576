"""Fictional news sites on loopback."""

import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

NOW = datetime.now(UTC)
HTML = {"Content-Type": "text/html; charset=utf-8"}


class Site(ThreadingHTTPServer):
    """`pages` has, by path, a body, a (status, headers, body), a list of those to give in turn, or
    a function of the handler that returns one or answers by itself."""

    def __init__(self, address):
        super().__init__((address, 0), _Handler)
        self.url = f"http://{address}:{self.server_port}"
        self.pages, self.requests = {}, []

    def start(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def asked(self, start="/"):
        return [path for path, _, _ in self.requests if path.startswith(start)]

    def publish(self, *names, at="/feed"):
        """A feed of articles. A name may have a query."""
        self.pages[at] = rss(*(f"{self.url}/a/{name}" for name in names))
        for name in (name.partition("?")[0] for name in names):
            self.pages.setdefault(f"/a/{name}", article(name))
        return self.url + at

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers, time.monotonic()))
        page = self.server.pages.get(self.path.partition("?")[0], (404, {}, ""))
        if isinstance(page, list):
            page = page.pop(0) if page[1:] else page[0]
        with suppress(OSError):
            if page := page(self) if callable(page) else page:
                status, headers, body = page if isinstance(page, tuple) else (200, HTML, page)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *arguments):
        pass


def redirect(url):
    return 302, {"Location": url}, ""


def without_end(opening, piece, pause=0):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n" + opening)
        while True:
            handler.wfile.write(piece)
            time.sleep(pause)

    return answer


def article(name, head=None):
    head = f"<title>Nurses march in {name}</title>" if head is None else head
    return f"""<html><head>{head}</head><body><article>
        <p>Hundreds of nurses marched through the fictional town of {name} on Monday, police said.
        They carried banners and demanded the wages that the county had promised them in spring.</p>
        <p>The union of {name} said that talks had failed, and that its members would stay away from
        work until the governor met them. The hospital sent its patients to other towns.</p>
        </article></body></html>"""


def rss(*items):
    """Each is a link, or a link and its date."""
    pairs = (item if isinstance(item, tuple) else (item, days_ago(0)) for item in items)
    listed = "".join(
        f"<item><title>Listed – {n}</title><link>{escape(link)}</link>"
        f"<pubDate>{day}</pubDate></item>"
        for n, (link, day) in enumerate(pairs)
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{listed}</channel></rss>'


def sitemap(items, root="urlset", is_news=False):
    """`items` has each address's date, or None."""
    name = "url" if root == "urlset" else "sitemap"
    stamp = "<lastmod>{}</lastmod>"
    if is_news:
        stamp = "<n:news><n:publication_date>{}</n:publication_date></n:news>"
    listed = "".join(
        f"<{name}><loc>{url}</loc>{stamp.format(day) if day else ''}</{name}>"
        for url, day in items.items()
    )
    spaces = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="urn:news"'
    return f"<{root} {spaces}>{listed}</{root}>"


def days_ago(days):
    return str((NOW - timedelta(days)).date())
