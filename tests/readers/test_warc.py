import gzip
import zlib

import brotli
import pytest

from protestwire.readers.base import LONGEST_RECORD
from tests.readers.loading import fields, load

URL = "https://news.example/dockers"
TEXT = "Докеры бастуют. " + "About 300 dockers blocked the port on Monday. " * 8 + "Police left."
PAGE = f"<html><head><title>Dockers</title></head><body><article><p>{TEXT}</p></article></body>"
BODY = PAGE.encode()


def record(block, kind="response", more="", url=URL):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2020-01-15T00:00:00Z\r\n{more}"
    head += f"WARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    return head.encode() + block + b"\r\n\r\n"


def response(body=BODY, header="Server: x", kind="text/html", status="200 OK", **warc):
    head = f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n{header}\r\n\r\n"
    return record(head.encode() + body, **warc)


def chunked(body):
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))


SAME_PAGE = {
    "plain": response(),
    "one-gzip-a-record": gzip.compress(record(b"a: b", "warcinfo")) + gzip.compress(response()),
    "one-gzip": gzip.compress(record(b"GET /", "request") + response()),
    "wget": response(url=f"<{URL}>") + record(b"log", "resource", url="<metadata://log>"),
    "resource": record(BODY, "resource", "Content-Type: text/html\r\n"),
    "charset": response(PAGE.encode("koi8-r"), kind="text/html; charset=KOI8-R"),
    "unknown-charset": response(kind="text/html; charset=hex"),
    "chunked-gzip": response(
        chunked(gzip.compress(BODY)), "Transfer-Encoding: Chunked\r\nContent-Encoding: gzip"
    ),
    "deflate": response(zlib.compress(BODY), "Content-Encoding: deflate"),
    "raw-deflate": response(zlib.compress(BODY, wbits=-15), "Content-Encoding: deflate"),
    "brotli": response(brotli.compress(BODY), "Content-Encoding: br"),
    "stored-decoded": response(BODY, "Transfer-Encoding: chunked\r\nContent-Encoding: gzip"),
    "no-blank-lines": record(b"a: b", "warcinfo")[:-4] + response(),
}


@pytest.mark.parametrize("name", SAME_PAGE)
def test_one_page_however_it_is_stored(tmp_path, name):
    loaded = load(tmp_path / name, SAME_PAGE[name])
    assert list(map(fields, loaded.articles)) == [("Dockers", "news.example", None, TEXT)]
    assert (loaded.articles[0].url, loaded.rejected, loaded.is_cut_short) == (URL, [], False)


HUGE = LONGEST_RECORD + 1
NOT_ARTICLES = [
    ("answered 301", lambda: response(status="301 Moved")),
    ("image/png", lambda: response(kind="image/png")),
    ("revisit", lambda: record(b"", "revisit")),
    ("a part", lambda: response(more="WARC-Truncated: length\r\n")),
    ("a part", lambda: response(gzip.compress(BODY)[:-30], "Content-Encoding: gzip")),
    ("a part", lambda: response(chunked(BODY)[:-30], "Transfer-Encoding: chunked")),
    ("a part", lambda: response(BODY, "Content-Length: 99999")),
    ("damaged", lambda: response(b"\x1f\x8bnonsense", "Content-Encoding: gzip")),
    ("length is wrong", lambda: response().replace(b"Police", b"The city's police")),
    ("longer than", lambda: response(bytes(HUGE))),
    ("unpacks", lambda: response(gzip.compress(bytes(HUGE), 1), "Content-Encoding: gzip")),
    ("unpacks", lambda: response(brotli.compress(bytes(HUGE), quality=1), "Content-Encoding: br")),
]


@pytest.mark.parametrize(("reason", "make"), NOT_ARTICLES)
def test_other_captures_are_rejected_by_url(tmp_path, reason, make):
    loaded = load(tmp_path / "a.warc", make() + response())
    (rejected,) = loaded.rejected
    assert reason in rejected.reason and (rejected.record, rejected.raw) == (1, URL)
    assert [article.record for article in loaded.articles] == [2]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_at_any_place_gives_only_whole_records(tmp_path, pack):
    first, last = pack(response(status="404 Not Found")), pack(response())
    for kept in range(2, len(last) - 14, 3):
        loaded = load(tmp_path / "a.warc", first + last[:kept])
        assert (loaded.articles, len(loaded.rejected), loaded.is_cut_short) == ([], 1, True), kept


def test_wet_records_are_text(tmp_path):
    wet = record(
        b"Dockers\nThey struck.\nPolice left.", "conversion", "Content-Type: text/plain\r\n"
    )
    loaded = load(tmp_path / "a.wet", wet)
    expected = ("Dockers", "news.example", None, "They struck.\n\nPolice left.")
    assert fields(loaded.articles[0]) == expected and "menus" in loaded.notices[0]
