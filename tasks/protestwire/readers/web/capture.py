"""The page inside a captured HTTP response."""

import io
import re
import zlib

from protestwire.readers.base import LONGEST_RECORD
from protestwire.readers.charsets import decode

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
_CHUNK = re.compile(rb"[0-9a-fA-F]{1,8} *(?:;[^\r\n]*)?\r\n")
_LAST_CHUNK = re.compile(rb"\r\n0+(?:;[^\r\n]*)?\r\n")
_PARTIAL = "the record holds only a part of the page"


class NotAPageError(Exception):
    """The message is the reason for rejecting the record."""


def page_of_response(response: bytes) -> str:
    from warcio.statusandheaders import StatusAndHeadersParser

    stream = io.BytesIO(response)
    http = StatusAndHeadersParser([], verify=False).parse(stream)
    if http.get_statuscode() != "200":
        raise NotAPageError(f"the server answered {http.statusline[:60]}")
    content_type = http.get_header("Content-Type", "")
    _require_html(content_type)
    body, length = stream.read(), http.get_header("Content-Length", "")
    # Some crawlers store the body decoded, and leave the headers as they were.
    if "chunked" in http.get_header("Transfer-Encoding", "").lower() and _CHUNK.match(body):
        body = _unchunked(body)
    for coding in reversed(re.findall(r"[\w-]+", http.get_header("Content-Encoding", "").lower())):
        if coding != "identity" and not _MARKUP.match(body):
            body = inflated(body, coding)
    is_short = re.fullmatch(r"[0-9]{1,18}", length) and len(body) < int(length)
    if is_short and b"</html" not in body.lower():
        raise NotAPageError(_PARTIAL)
    return page_of_resource(body, content_type)


def page_of_resource(body: bytes, content_type: str) -> str:
    _require_html(content_type)
    if not body.strip() or not (content_type or _MARKUP.match(body)):
        raise NotAPageError("the capture holds no page")
    return decoded(body, content_type)


def decoded(body: bytes, content_type: str) -> str:
    charset = re.search(r"charset\s*=\s*[\"']?([\w.:-]+)", content_type, re.IGNORECASE)
    return decode(body, charset and charset[1])


def _require_html(content_type: str) -> None:
    if content_type and not content_type.lower().startswith(_HTML_TYPES):
        raise NotAPageError(f"the capture is {content_type.partition(';')[0][:60]}, not a page")


def _unchunked(body: bytes) -> bytes:
    from warcio.bufferedreaders import ChunkedDataReader

    if not _LAST_CHUNK.search(body[-1000:]):
        raise NotAPageError(_PARTIAL)
    return bytes(ChunkedDataReader(io.BytesIO(body)).read())


def inflated(body: bytes, coding: str, limit: int = LONGEST_RECORD) -> bytes:
    """warcio's decoders have no limit, and pass over errors."""
    import brotli  # type: ignore[import-untyped, unused-ignore]

    try:
        if coding == "br":
            decoder = brotli.Decompressor()
            page = decoder.process(body, output_buffer_limit=limit + 1)
            is_whole = decoder.is_finished()
        elif coding in ("gzip", "x-gzip", "deflate"):
            # Servers send deflate with and without its header.
            has_header = body.startswith((b"\x1f\x8b", b"\x78"))
            inflater = zlib.decompressobj(zlib.MAX_WBITS + 32 if has_header else -zlib.MAX_WBITS)
            page = inflater.decompress(body, limit + 1)
            is_whole = inflater.eof
        else:
            raise NotAPageError(f"the page is compressed with {coding[:60]}, which is not read")
    except (zlib.error, brotli.error) as error:
        raise NotAPageError(f"the page's {coding} data is damaged") from error
    if len(page) > limit:
        raise NotAPageError(f"the page unpacks to more than {limit:,} bytes")
    if not is_whole:
        raise NotAPageError(_PARTIAL)
    return bytes(page)
