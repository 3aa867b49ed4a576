"""The articles of an export in XML, each parsed alone."""

from collections.abc import Callable, Collection, Iterator

from lxml import etree

from protestwire.readers.base import Rejected, Story
from protestwire.readers.files.opening import InputFile, fault_in
from protestwire.readers.markup import Element, syntax_fault
from protestwire.readers.vendors.exports import checked, rejected
from protestwire.readers.wires.document import Document
from protestwire.readers.wires.tree import parse_item


def read_items(
    file: InputFile, names: Collection[str], story: Callable[[int, Element], Story]
) -> Iterator[Story | Rejected]:
    for record, markup in enumerate(Document(file).items(names), 1):
        if fault := fault_in(markup):
            yield rejected(record, fault, markup)
            continue
        try:
            yield checked(story(record, parse_item(markup)), markup)
        except etree.XMLSyntaxError as error:
            yield rejected(record, f"the record {syntax_fault(error)}", markup)
