"""Pages as WARC records, and records as files."""

import io
import os
import threading
from collections.abc import Iterable
from pathlib import Path

from protestwire.collect.addresses import Failure
from protestwire.collect.listings import Link
from protestwire.collect.transfer import Answer
from protestwire.errors import first_line, writing
from protestwire.readers.articles import read_story
from protestwire.readers.base import Rejected, Story
from protestwire.readers.web.capture import NotAPageError, page_of_resource
from protestwire.readers.web.warc import OWN_HEADERS
from protestwire.text.cleaning import clean_line

# The body is stored unpacked.
_LEFT_OUT = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
# trafilatura has one parser for all threads.
_READING = threading.Lock()


def is_teaser(page: Answer, link: Link) -> bool:
    """Raises for a page that a run would reject, such as a wall."""
    try:
        markup = page_of_resource(page.body, page.headers.get("content-type", ""))
        with _READING:
            read = read_story(Story(1, html=markup, url=str(page.url), listed_title=link.title))
    except NotAPageError as error:
        raise Failure(clean_line(str(error)), is_final=True) from error
    except Exception as error:
        reason = f"reading the page failed: {clean_line(first_line(error))}"
        raise Failure(reason, is_final=True) from error
    if isinstance(read, Rejected):
        # An error page may be gone in an hour. Asking a wall again would be trying to get past it.
        raise Failure(read.reason, is_final="error page" not in read.reason)
    return read.is_partial


def record_of(page: Answer, link: Link, source: str) -> bytes:
    """Packed by itself, so that records can be joined into a file."""
    from warcio.statusandheaders import StatusAndHeaders
    from warcio.warcwriter import WARCWriter

    own = {"source": source, "listed_title": link.title, "listed_date": link.written}
    headers = [
        (name, value.encode("ascii", "replace").decode())
        for name, value in page.headers.multi_items()
        if name not in _LEFT_OUT
    ]
    packed = io.BytesIO()
    writer = WARCWriter(packed, gzip=True)
    record = writer.create_warc_record(
        str(page.url),
        "response",
        io.BytesIO(page.body),
        len(page.body),
        warc_headers_dict={OWN_HEADERS[name]: value for name, value in own.items() if value},
        http_headers=StatusAndHeaders("200 OK", headers, "HTTP/1.1"),
    )
    writer.write_record(record)
    return packed.getvalue()


def write_whole(path: Path, records: Iterable[bytes]) -> None:
    """It is on the disk on return. A run passes over the draft, and the next try replaces it."""
    draft = path.with_name(f".{path.name}.part")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.writelines(records)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
