"""Files of news agencies' items: one, several in an envelope, or many files joined together."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from lxml import etree

from protestwire.readers.base import LONGEST_TEXT, Notice, Record, Rejected, Story
from protestwire.readers.files.opening import InputFile, fault_in
from protestwire.readers.markup import Element, syntax_fault
from protestwire.readers.wires import newsml, newsml_g2, nitf, reuters
from protestwire.readers.wires.document import Document
from protestwire.readers.wires.tree import parse_item

# Each gives an item's stories, still unnumbered, or the reason why it has none.
_READERS: dict[str, Callable[[Element], list[Story] | str]] = {
    "nitf": nitf.stories,
    "NewsItem": newsml.stories,
    "REUTERS": reuters.stories_of_21578,
    "newsitem": reuters.stories_of_rcv1,
    **dict.fromkeys(newsml_g2.ITEMS, newsml_g2.stories),
}
_ENVELOPES = ("NewsML", "newsMessage")


def recognises(file: InputFile) -> bool:
    """Archives also wrap items in an element of their own naming."""
    names = [tag["name"] for tag in Document(file).tags[:2]]
    return any(name in _READERS or name in _ENVELOPES for name in names)


def read(file: InputFile) -> Iterator[Record]:
    document = Document(file)
    number = 0
    for markup in document.items(_READERS, nesting=("NewsItem",)):
        found = fault_in(markup) or _stories(markup)
        if isinstance(found, str):
            number += 1
            yield Rejected(number, found, markup[:LONGEST_TEXT])
            continue
        for story in found:
            number += 1
            yield replace(story, record=number)
    if not number:
        yield Notice("it holds no articles")


def _stories(markup: str) -> list[Story] | str:
    try:
        item = parse_item(markup)
    except etree.XMLSyntaxError as error:
        return f"the record {syntax_fault(error)}"
    return _READERS[item.tag](item)
