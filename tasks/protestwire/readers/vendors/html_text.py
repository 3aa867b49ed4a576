"""The text of an HTML export."""

import re

from lxml import etree

from protestwire.readers.files.opening import InputFile
from protestwire.readers.markup import Element, root_name
from protestwire.readers.vendors.exports import whole

_BLOCKS = {"p", "div", "pre", "tr", "li", "blockquote", *(f"h{n}" for n in range(1, 7))}
# That of an e-mail may be a fragment.
_ROOTS = {"html", "head", "meta", "title", "style", "body", "div", "table", "p", "a"}
_SPACE = re.compile(r"[ \t\n]+")


def is_html(file: InputFile) -> bool:
    return (root_name(file) or "").lower() in _ROOTS


def markup_of(file: InputFile) -> str:
    with file.open_text() as text:
        return whole(text)


def parse(markup: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(f"<body>{markup}".encode(errors="replace"), parser)
    etree.strip_elements(root, "script", "style", with_tail=False)
    return root


def html_blocks(root: Element) -> list[str]:
    """The text of each paragraph or table row, with a line end for each <br>."""
    blocks: list[list[str]] = [[]]
    open_tags = {"td": 0, "th": 0, "pre": int(root.tag == "pre")}
    for event, element in etree.iterwalk(root, events=("start", "end")):
        is_start = event == "start"
        if element is not root and element.tag in open_tags:
            open_tags[element.tag] += 1 if is_start else -1
        if element.tag in _BLOCKS and not open_tags["td"] + open_tags["th"]:
            blocks.append([])
        elif element.tag in _BLOCKS or element.tag in ("td", "th"):
            blocks[-1].append(" ")
        elif element.tag == "br" and is_start:
            blocks[-1].append("\n")
        if text := element.text if is_start else element is not root and element.tail:
            blocks[-1].append(text if open_tags["pre"] else _SPACE.sub(" ", text))
    return [text for block in blocks if (text := "".join(block).strip("\n")).strip()]
