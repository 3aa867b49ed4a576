"""XML, read so that no entity is expanded and nothing that a file names is fetched."""

import re
from html.entities import html5
from typing import Any

from protestwire.errors import first_line
from protestwire.readers.files.opening import InputFile

Element = Any

INERT = {"resolve_entities": False, "load_dtd": False, "no_network": True}
# libxml2's own limit.
DEEPEST_NESTING = 256

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_OPENING_TAG = re.compile(r"<(?:[\w.-]+:)?([A-Za-z_][\w.-]*)[\s>/]")


def root_name(file: InputFile) -> str | None:
    """The first element's name, without its prefix. None unless the file starts as markup."""
    if not file.head_text.startswith("<"):
        return None
    tag = _OPENING_TAG.search(_COMMENT.sub("", file.head_text))
    return tag and tag[1]


def syntax_fault(error: Exception) -> str:
    if "Excessive depth" in str(error):
        return f"has elements nested more than {DEEPEST_NESTING} deep"
    if "XML_PARSE_HUGE" in str(error):
        return "has a text or a tag of more than 10,000,000 bytes"
    return f"is not valid XML: {first_line(error)}"


def text_of(element: Element | None) -> str:
    """An element's text on one line. Of entities, only HTML's characters are decoded."""
    if element is None:
        return ""
    text = "".join(element.itertext())
    return " ".join(re.sub(r"&(\w+;)", lambda name: html5.get(name[1], name[0]), text).split())
