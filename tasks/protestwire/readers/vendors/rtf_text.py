"""The paragraphs of an RTF file, through striprtf."""

import re

from protestwire.errors import first_line
from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files.opening import InputFile
from protestwire.readers.vendors.paragraphs import PAGE_BREAK, Paragraph

# Control characters carry through striprtf what it would drop or blur.
_BOLD, _LINK, _LINE = "\x01", "\x02", "\x03"
_REPLACEMENTS = {
    "b": _BOLD,
    "line": _LINE,
    "cell": r"\tab ",
    "page": rf"\par {PAGE_BREAK}\par ",
    # striprtf looks for a field's link in cubic time, and then writes it into the text.
    "field": "",
}
_CONTROL_WORD = re.compile(rf"\\\\|\\({'|'.join(_REPLACEMENTS)})(?![a-zA-Z\d-]) ?")
_START = re.compile(r"(?=\{\\rtf)")
_LINK_FIELD = re.compile(r'\{\s*\\\*\\fldinst[^"]{0,300}?HYPERLINK\s+"([^"\\{}]{1,2000})"')
_MARKED_LINK = re.compile(f"{_LINK}([^{_LINK}]*){_LINK}")
# Pictures are most of a file, and striprtf steps through them a character at a time.
_PICTURE_DATA = re.compile(r"(?<![\w\\'])[\da-fA-F]{64}[\da-fA-F\r\n]*")


def is_rtf(file: InputFile) -> bool:
    return file.head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf")


def rtf_paragraphs(rtf: str) -> list[Paragraph]:
    """Files may be joined together, and striprtf stops at the end of the first."""
    files = map(_paragraphs, _START.split(rtf)[1:])
    return [each for file in files for each in (Paragraph(PAGE_BREAK), *file)]


def _paragraphs(rtf: str) -> list[Paragraph]:
    from striprtf.striprtf import rtf_to_text

    rtf = _PICTURE_DATA.sub("", rtf)
    rtf = _LINK_FIELD.sub(lambda field: f"{_LINK}{field[1]}{_LINK}{field[0]}", rtf)
    rtf = _CONTROL_WORD.sub(_replacement, rtf)
    try:
        text = rtf_to_text(rtf, errors="replace")
    except (LookupError, TypeError, ValueError, OverflowError) as error:
        raise UnreadableFileError(f"it is not valid RTF: {first_line(error)}") from error
    # RTF writes a character beyond U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return [_paragraph(line) for line in text.split("\n")]


def _replacement(word: re.Match[str]) -> str:
    # The empty group ends the control word before this one.
    return "{}" + _REPLACEMENTS[word[1]] if word[1] else word[0]


def _paragraph(marked: str) -> Paragraph:
    link = _MARKED_LINK.search(marked)
    text = _MARKED_LINK.sub("", marked).replace(_LINE, "\n")
    return Paragraph(text.replace(_BOLD, ""), link[1] if link else "", text.lstrip()[:1] == _BOLD)
