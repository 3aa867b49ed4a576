"""NITF, alone or as the content of a NewsML item."""

from protestwire.readers.base import Story
from protestwire.readers.markup import Element
from protestwire.readers.wires import body
from protestwire.readers.wires.credits import story_text
from protestwire.readers.wires.tree import first, first_date


def stories(item: Element) -> list[Story] | str:
    story = Story(
        record=0,
        text=story_text(paragraphs(item), first(item, "body/body.head/dateline")),
        title=headline(item),
        date=first_date(
            item,
            "head/pubdata/@date.publication",
            "head/docdata/date.release/@norm",
            "head/docdata/date.issue/@norm",
            "body/body.head/dateline/story.date/@norm",
            "body/body.head/dateline/story.date",
        ),
        source=first(
            item,
            "head/pubdata/@name",
            "body/body.head/distributor",
            "head/docdata/doc.copyright/@holder",
            "head/docdata/doc.rights/@owner",
            "head/docdata/doc-id/@regsrc",
        ),
        id=first(item, "head/docdata/doc-id/@id-string"),
        updated=first_date(
            item, "head/revision-history[last()]/@norm", "head/docdata/date.issue/@norm"
        ),
        url=first(item, "head/pubdata/@ex-ref"),
        language=first(item, "@xml:lang", "@baselang", "body/@xml:lang"),
    )
    return [story] if story.text else "the item has no text"


def headline(content: Element) -> str | None:
    return first(content, ".//hedline/hl1", ".//head/title")


def paragraphs(content: Element) -> list[str]:
    """Of NITF, XHTML or typed text."""
    # The New York Times repeats the lead in other blocks, and in a paragraph marked LEAD.
    if blocks := content.xpath(".//block[@class='full_text']"):
        found = [paragraph for block in blocks for paragraph in body.of_element(block)]
        return found[1:] if len(found) > 1 and found[0].startswith("LEAD:") else found
    return body.of_element(content)
