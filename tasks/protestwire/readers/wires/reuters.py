"""Reuters' research corpora: Reuters-21578, and RCV1 and RCV2.

Each numbers its stories from the start, so an id says which corpus it is from.
"""

from protestwire.readers.base import Story
from protestwire.readers.markup import Element
from protestwire.readers.wires import body
from protestwire.readers.wires.credits import story_text
from protestwire.readers.wires.tree import first, first_date

SOURCE = "Reuters"


def stories_of_21578(item: Element) -> list[Story] | str:
    paragraphs = body.of_indented(item.findtext("TEXT/BODY") or "")
    if not (text := story_text(paragraphs, first(item, "TEXT/DATELINE"))):
        if first(item, "TEXT/@TYPE") == "UNPROC":
            return "the story has no body: the corpus left it unprocessed (UNPROC)"
        return "the story is a headline with no body"
    number = first(item, "@NEWID")
    story = Story(
        record=0,
        text=text,
        title=first(item, "TEXT/TITLE"),
        date=first(item, "DATE"),
        source=SOURCE,
        id=number and f"reuters-21578:{number}",
        language="en",
    )
    return [story]


def stories_of_rcv1(item: Element) -> list[Story] | str:
    paragraphs = [part for text in item.findall("text") for part in body.of_element(text)]
    number, language = first(item, "@itemid"), first(item, "@xml:lang")
    story = Story(
        record=0,
        text=story_text(paragraphs),
        title=first(item, "headline", "title"),
        date=first_date(item, "@date", "metadata/dc[@element='dc.date.published']/@value"),
        source=SOURCE,
        id=number and f"rcv:{language or 'en'}:{number}",
        language=language,
    )
    return [story] if story.text else "the story is a headline with no body"
