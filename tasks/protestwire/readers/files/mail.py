"""The files in an e-mail: its attachments, and its own text if that is an export.

A mailbox holds its messages as files.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from typing import IO, cast

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.charsets import decode
from protestwire.readers.columns import Columns
from protestwire.readers.files.opening import InputFile, scratch_file
from protestwire.readers.formats import is_export
from protestwire.readers.markup import DEEPEST_NESTING
from protestwire.readers.vendors.exports import LARGEST_EXPORT
from protestwire.readers.vendors.layouts import NAMES

_TOO_DEEP = f"its parts are nested over {DEEPEST_NESTING} deep: save its attachments yourself"
_PAGE = "page.html"
_BOM = b"\xef\xbb\xbf"
_OPENER = re.compile(rb"From \S+ +\w{3} \w{3} +\d\d? \d\d:\d\d")
_HEADER = re.compile(rb"[\w.-]+:")
_HEADER_NAME = re.compile(rb"^([\w-]+):", re.MULTILINE)
_QUOTED = re.compile(r"^(?:> ?)+", re.MULTILINE)
# Logos, visiting cards, invitations and signatures.
_NOT_NEWS = re.compile(r"image/(?!tiff)|font/|text/(?:css|(?:x-)?vcard|calendar)|.*-signature")

_File = tuple[str, bytes]


def is_mail(file: InputFile) -> bool:
    """A plain article may have "From:" and "Date:" lines too, but not MIME's."""
    head = file.head.removeprefix(_BOM)
    if not _HEADER.match(head):
        return _OPENER.match(head) is not None
    names = set(_HEADER_NAME.findall(re.split(rb"\n\r?\n", head)[0].lower()))
    is_addressed = bool(names & {b"from", b"to", b"received"})
    is_mime = b"mime-version" in names or {b"message-id", b"content-type"} <= names
    return file.suffix in (".eml", ".mht", ".mhtml") or (is_addressed and is_mime)


def files_in(file: InputFile) -> Iterator[_File]:
    """Each one's name and content."""
    with file.open_bytes() as stream:
        if _OPENER.match(file.head):
            yield from ((f"{n}.eml", message) for n, message in enumerate(_messages(stream), 1))
            return
        content = stream.read(LARGEST_EXPORT + 1)
    _require_within_limit(len(content))
    try:
        files = _files(message_from_bytes(content.removeprefix(_BOM)), depth=1)
    except RecursionError as error:
        raise UnreadableFileError(_TOO_DEEP) from error
    if not files:
        raise UnreadableFileError(
            f"it is an e-mail without an attachment, and its text is no export of {NAMES}"
        )
    yield from files


def _require_within_limit(size: int) -> None:
    if size > LARGEST_EXPORT:
        raise UnreadableFileError(
            f"it has a message of over {LARGEST_EXPORT:,} bytes: save its attachments yourself"
        )


def _messages(mailbox: IO[bytes]) -> Iterator[bytes]:
    """The standard library's `mailbox` opens its file for writing, and takes no gzip."""
    message = bytearray()
    while line := mailbox.readline(LARGEST_EXPORT + 1):
        if not _OPENER.match(line):
            message += line[1:] if line.startswith(b">From ") else line
            _require_within_limit(len(message))
        elif message:
            yield bytes(message)
            message.clear()
    yield bytes(message)


def _files(part: Message, depth: int) -> list[_File]:
    if depth > DEEPEST_NESTING:
        raise UnreadableFileError(_TOO_DEEP)
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects):
        raise UnreadableFileError("the e-mail is cut short: save it again")
    if not part.is_multipart():
        return [] if _NOT_NEWS.match(part.get_content_type()) else _file(part)
    found = [_files(inner, depth + 1) for inner in cast(list[Message], part.get_payload())]
    if part.get_content_subtype() == "alternative":
        return next(filter(None, reversed(found)), [])
    files = [file for inner in found for file in inner]
    # A saved page's other parts are its frames and scripts.
    return files[:1] if files and files[0][0] == _PAGE and part.get_param("type") else files


def _file(part: Message) -> list[_File]:
    content = cast(bytes, part.get_payload(decode=True))
    name, subtype = _name_of(part), part.get_content_subtype()
    is_text = part.get_content_type() in ("text/plain", "text/html")
    if name or not is_text or part.get_content_disposition() == "attachment":
        return [(name or "attachment", content)]
    text = decode(content, part.get_content_charset())
    # A browser saves a page as such a message, and notes its address.
    if subtype == "html" and part.get("Content-Location"):
        return [(_PAGE, _BOM + text.encode(errors="replace"))]
    name = "message.html" if subtype == "html" else "message.txt"
    if subtype == "plain" and 2 * len(_QUOTED.findall(text)) > text.count("\n"):
        text = _QUOTED.sub("", text)
    # The mark outweighs what the markup declares.
    content = _BOM + text.encode(errors="replace")
    with scratch_file(name) as copy:
        copy.write_bytes(content)
        return [(name, content)] if is_export(InputFile(copy, Columns(), None)) else []


def _name_of(part: Message) -> str:
    name = str(part.get_filename() or "")
    with suppress(HeaderParseError, LookupError, ValueError):
        name = str(make_header(decode_header(name)))
    return re.split(r"[/\\]", name)[-1]
