"""One request, within limits of time and size. No proxy, cookie or redirect is used."""

import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import httpx

from protestwire.collect.addresses import Failure
from protestwire.errors import first_line
from protestwire.readers.web.capture import NotAPageError, inflated

SECONDS_TO_CONNECT = 10
SECONDS_IN_ALL = 60.0
MOST_ADDRESSES = 4


@dataclass(frozen=True)
class Answer:
    """`body` is unpacked, and is read only if the status is 200."""

    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes


def transfer(
    url: httpx.URL, addresses: Sequence[str], headers: Mapping[str, str], limit: int
) -> Answer:
    sent = httpx.Headers({"Host": url.netloc.decode(), "Accept-Encoding": "gzip", **headers})
    # No connection is kept: it would be reused for another name at the same IP address.
    verify = _certificates() if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with _deadline() as trace, httpx.HTTPTransport(verify=verify) as transport:
            extensions = {
                "sni_hostname": url.raw_host.decode(),
                "timeout": httpx.Timeout(None, connect=SECONDS_TO_CONNECT).as_dict(),
                "trace": trace,
            }
            requests = [
                httpx.Request("GET", url.copy_with(host=one), headers=sent, extensions=extensions)
                for one in addresses[:MOST_ADDRESSES]
            ]
            with closing(_first_to_connect(transport, requests)) as response:
                body = _body(response, limit) if response.status_code == 200 else b""
    except httpx.HTTPError as error:
        raise Failure(f"the connection failed ({first_line(error)[:100]})") from error
    return Answer(url, response.status_code, response.headers, body)


def _first_to_connect(
    transport: httpx.HTTPTransport, requests: Sequence[httpx.Request]
) -> httpx.Response:
    for request in requests[:-1]:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return transport.handle_request(request)
    return transport.handle_request(requests[-1])


def _body(response: httpx.Response, limit: int) -> bytes:
    """httpx would unpack it without a limit."""
    received = bytearray()
    for piece in response.iter_raw():
        received += piece
        if len(received) > limit:
            raise Failure(f"it is larger than {limit:,} bytes", is_final=True)
    body, coding = bytes(received), response.headers.get("content-encoding", "").lower()
    try:
        if coding in ("br", "deflate"):
            body = inflated(body, coding, limit)
        # A sitemap.xml.gz may be packed once more for the transfer.
        for _ in range(2):
            if body.startswith(b"\x1f\x8b"):
                body = inflated(body, "gzip", limit)
    except NotAPageError as error:
        raise Failure(str(error), is_final=True) from error
    return body


@contextmanager
def _deadline() -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """httpx times each read alone, so a server that drips its answer would never be cut off."""
    sockets: list[socket.socket] = []
    is_over = threading.Event()

    def cut_off() -> None:
        is_over.set()
        for one in sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            # A copy, since TLS takes the socket over.
            copy = details["return_value"].get_extra_info("socket").dup()
            sockets.append(stack.enter_context(copy))
            if is_over.is_set():
                cut_off()

    timer = threading.Timer(SECONDS_IN_ALL, cut_off)
    with ExitStack() as stack:
        timer.start()
        try:
            yield trace
        finally:
            timer.cancel()
            # Also without an error: a body of no stated length just seems to end.
            if is_over.is_set():
                raise Failure(f"it took longer than {SECONDS_IN_ALL:g} seconds")


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
