import gzip
import ssl
from datetime import timedelta
from email.utils import format_datetime
from itertools import pairwise
from time import time

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from protestwire.collect import addresses, transfer
from protestwire.collect import client as clients
from protestwire.collect.addresses import Failure, Forbidden, web_url
from protestwire.collect.client import Client, Later
from protestwire.collect.listings import read_listing
from tests.collect.sites import NOW, days_ago, redirect, rss, sitemap, without_end

pytestmark = pytest.mark.slow


def get(site, path, client=None, **options):
    own = addresses.site_at(web_url(site.url))
    return (client or Client("a@b.test", 100)).get(web_url(path, site.url), own, **options)


def test_a_misbehaving_answer_is_a_failure_with_its_reason(serve, monkeypatch):
    site, forbidden = serve(), serve("127.0.0.2")
    bomb = 200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(1_000_000))
    for page, reason in [
        (redirect("/x"), "redirects more than 5"),
        (redirect(forbidden.url), "private address"),
        (redirect("file:///a"), "not a valid http"),
        (without_end(b"\r\n", bytes(10_000)), "larger than 100,000"),
        (bomb, "unpacks to more than 100,000"),
        ((200, {"Content-Length": "99"}, "short"), "connection failed"),
        ((403, {}, ""), "a check for robots"),
    ]:
        site.pages["/x"] = page
        with pytest.raises(Failure, match=reason):
            get(site, "/x", limit=100_000)
    assert forbidden.requests == []

    for opening in (b"\r\n", b"Dripping-Header: "):
        site.pages["/x"], client = "Fine.", Client("a@b.test", 100)
        get(site, "/x", client)
        site.pages["/x"] = without_end(opening, b"a", 0.02)
        with monkeypatch.context() as patch, pytest.raises(Failure, match="took longer"):
            patch.setattr(transfer, "SECONDS_IN_ALL", 0.2)
            get(site, "/x", client)


def test_the_address_that_was_judged_is_asked_under_its_name(serve, monkeypatch, tmp_path):
    site, proxy = serve(), serve("127.0.0.2")
    for name in ("https_proxy", "HTTPS_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, proxy.url)
    certificate = self_signed("paper.test", tmp_path / "own.pem")
    served = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    served.load_cert_chain(certificate)
    site.shutdown()
    site.socket = served.wrap_socket(site.socket, server_side=True)
    site.start().pages["/a"] = "Fine."
    trusting = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(transfer, "_certificates", lambda: trusting)

    def ask(name, answers):
        url = web_url(f"https://{name}:{site.server_port}/a")
        own = addresses.site_at(url, lambda host: ["127.0.0.1"])
        return Client("a@b.test", 100, resolve=lambda host: [answers.pop(0)]).get(url, own)

    assert ask("paper.test", ["127.0.0.1"] * 2).body == b"Fine."
    assert site.requests[-1][1]["Host"] == f"paper.test:{site.server_port}"
    with pytest.raises(Forbidden):
        ask("paper.test", ["127.0.0.1", "127.0.0.2"])
    with pytest.raises(Failure, match="CERTIFICATE_VERIFY_FAILED"):
        ask("other.test", ["127.0.0.1"])
    assert proxy.requests == []


def self_signed(host, path):
    key = ec.generate_private_key(ec.SECP256R1())
    name, day = x509.Name.from_rfc4514_string(f"CN={host}"), timedelta(1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, NOW - day, NOW + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


def test_robots_txt_is_obeyed_at_every_step(serve, monkeypatch):
    site, other = serve(), serve("127.0.0.2")
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.2")
    rules = "\ufeffUser-agent: protestwire\nDisallow: /closed\nCrawl-delay: 0.1"
    other.pages = {"/robots.txt": redirect("/rules"), "/rules": rules, "/open": "Fine."}
    site.pages = {f"/{path}": redirect(f"{other.url}/{path}") for path in ("open", "closed")}
    client = Client("a@b.test", 100)
    assert get(site, "/open", client).body == get(site, "/open", client).body == b"Fine."
    with pytest.raises(Failure, match="forbids"):
        get(site, "/closed", client)
    assert other.asked() == ["/robots.txt", "/rules", "/open", "/open"]
    assert all(b[2] - a[2] >= 0.1 for a, b in pairwise(other.requests[1:]))

    site.requests.clear()
    site.pages["/robots.txt"], client = (500, {}, ""), Client("a@b.test", 100)
    for error in (Failure, Later):
        with pytest.raises(error, match="cannot be read: the server answered 500"):
            get(site, "/open", client)
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 86400"
    with pytest.raises(Later, match="Crawl-delay of 86,400 seconds"):
        get(site, "/open")
    assert site.asked() == ["/robots.txt"] * 2


def test_a_short_pause_is_waited_for_and_a_long_one_is_remembered(serve, monkeypatch):
    site, paces = serve(), []
    site.pages["/a"] = [(429, {"Retry-After": "0.2"}, ""), "Fine."]
    assert get(site, "/a").body == b"Fine."
    assert site.requests[-1][2] - site.requests[-2][2] >= 0.2

    monkeypatch.setattr(clients, "FIRST_BACK_OFF", 100)
    tomorrow = format_datetime(NOW + timedelta(1), usegmt=True)
    for headers, seconds in [({"Retry-After": tomorrow}, 80_000), ({}, 90)]:
        site.pages["/a"] = 503, headers, ""
        with pytest.raises(Failure, match="503"):
            get(site, "/a", Client("a@b.test", 100, remember=paces.append))
        assert paces[-1].paused_until > time() + seconds
        site.requests.clear()
        with pytest.raises(Later, match="left alone"):
            get(site, "/a", Client("a@b.test", 10**6, paces))
        assert site.requests == []


def listed(body):
    body = body.encode() if isinstance(body, str) else body
    return read_listing(transfer.Answer(web_url("http://a.test/f"), 200, httpx.Headers(), body))


def test_listings_are_read_without_entities_and_wrong_dates():
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    declared = f'<!DOCTYPE x [<!ENTITY e0 "ha">{laughs}]>'
    feed = rss("/a").replace("Listed", "&e9;").replace("?>", f"?>{declared}")
    for body in (feed, feed.encode("utf-16"), declared + sitemap({"/a?b=1&c=&e9;": None})):
        (link,) = listed(body).links
        assert link.url.startswith("http://a.test/a") and "haha" not in repr(link)

    wrong = ["Thu, 01 Jan 1970 00:00:00 GMT", days_ago(-30), "03/04/2021", "soon", days_ago(1)]
    links = listed(rss(*((f"/{n}", day) for n, day in enumerate(wrong)), "mailto:a@b.test")).links
    assert [link.written for link in links] == [None] * 4 + [days_ago(1)]
    assert len(listed(rss(("/pinned", days_ago(9)), "/a", "/b")).unpinned()) == 2
    (changed,) = listed(sitemap({"/2019/03/04/a": days_ago(0)})).links
    assert (changed.written, str(changed.day)) == (None, "2019-03-04")
    for body, reason in [
        ("<html><feed></feed></html>", "no feed"),
        (rss("/a")[:-9], "cut short"),
        (rss(""), "links to a page"),
    ]:
        with pytest.raises(Failure, match=reason):
            listed(body)
