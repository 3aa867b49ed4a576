"""The guard as a function. Nothing here opens a connection or asks a name server."""

import socket
from ipaddress import IPv4Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.collect.addresses import (
    Failure,
    Forbidden,
    is_public,
    key_of,
    permitted,
    site_at,
    web_url,
)

PUBLIC = "93.184.216.34"
NEWS = web_url("https://news.example.org")
SITE = site_at(NEWS, lambda host: [PUBLIC])


def as_numbers(host):
    found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
    return [entry[4][0] for entry in found]


def test_no_spelling_of_a_private_address_passes():
    hosts = """127.0.0.1 10.1.2.3 192.168.0.1 172.16.0.1 169.254.0.7 100.64.0.1 0.0.0.0 224.0.0.1
        2130706433 0x7f.1 127.1 017700000001 [::1] [::] [fe80::1] [fd00::1] [fec0::1] [ff0e::1]
        [::ffff:127.0.0.1] [::127.0.0.1] [64:ff9b::a00:1] [2002:7f00:1::]"""
    for host in hosts.split():
        with pytest.raises(Forbidden):
            permitted(web_url(f"http://{host}/a"), SITE, as_numbers)
    for host in (PUBLIC, "[2606:2800:220:1::1]"):
        assert permitted(web_url(f"http://{host}/a"), SITE, as_numbers)


@given(st.ip_addresses(v=4) | st.sampled_from([IPv4Address("10.0.0.1")]))
def test_an_address_inside_an_ipv6_one_is_judged_as_itself(ip):
    assert is_public(f"::ffff:{ip}") == is_public(f"64:ff9b::{ip}") == is_public(str(ip))


def test_only_the_private_addresses_that_the_own_host_had_pass():
    for answer in (["127.0.0.1"], [PUBLIC, "10.0.0.1"]):
        with pytest.raises(Forbidden):
            permitted(NEWS, SITE, lambda host, answer=answer: answer)
    inside = site_at(web_url("http://paper.test:8000"), lambda host: ["10.0.0.1"])
    assert permitted(web_url("http://PAPER.test:8000/a"), inside, lambda host: ["10.0.0.1"])
    for url, ip in [
        ("http://paper.test:8000", "10.0.0.2"),
        ("http://paper.test:5432", "10.0.0.1"),
        ("http://other.test:8000", "10.0.0.1"),
    ]:
        with pytest.raises(Forbidden):
            permitted(web_url(url), inside, lambda host, ip=ip: [ip])


def test_only_web_addresses_without_a_login_are_taken():
    for address in [
        "file:///a",
        "ftp://a.test/",
        "data:,a",
        "http://a.test:99999",
        "http://[",
        "//u:p@a.test",
    ]:
        with pytest.raises(Failure):
            web_url(address, str(NEWS))


def test_tracking_does_not_change_a_key_and_an_id_does():
    same = ["?id=1", "?id=1&utm_source=x#top", "?at_medium=RSS&id=1", "?ref=rss&id=1&ncid=7"]
    assert len({key_of(web_url(f"/a{query}", str(NEWS))) for query in same}) == 1
    others = ["?id=1", "?id=2", "?id=1&ref=2", "?id=1&tag=feeding"]
    assert len({key_of(web_url(f"/a{query}", str(NEWS))) for query in others}) == 4
