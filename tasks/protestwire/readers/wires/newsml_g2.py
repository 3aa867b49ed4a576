"""NewsML-G2."""

from protestwire.readers import identity
from protestwire.readers.base import Story
from protestwire.readers.markup import Element
from protestwire.readers.wires import nitf
from protestwire.readers.wires.credits import story_text
from protestwire.readers.wires.tree import first, first_date

ITEMS = ("newsItem", "packageItem", "conceptItem", "knowledgeItem", "planningItem", "catalogItem")
_MEDIA = ("picture", "graphic", "video", "audio", "animated")


def stories(item: Element) -> list[Story] | str:
    if item.tag != "newsItem":
        return f"the item is a {item.tag}, which has no text"
    kind = (first(item, "itemMeta/itemClass/@qcode", "itemMeta/itemClass/@uri") or "").lower()
    if medium := next((medium for medium in _MEDIA if kind.endswith(medium)), None):
        return f"the item's class is {medium}, not text"
    # A content set holds renditions of one text.
    renditions = item.xpath("contentSet/inlineXML") + item.xpath(
        "contentSet/inlineData[not(contains(@encoding, 'base64'))]"
    )
    paragraphs: list[str] = next(filter(None, map(nitf.paragraphs, renditions)), [])
    story = Story(
        record=0,
        text=story_text(paragraphs, first(item, "contentMeta/dateline")),
        title=first(item, "contentMeta/headline[not(@role)]", "contentMeta/headline")
        or nitf.headline(item)
        or first(item, "itemMeta/title"),
        date=first_date(
            item,
            "itemMeta/firstCreated",
            "contentMeta/contentCreated",
            "itemMeta/versionCreated",
        ),
        source=_source(item),
        id=first(item, "@guid"),
        updated=first_date(item, "itemMeta/versionCreated"),
        revision=first(item, "@version"),
        language=first(item, "contentMeta/language/@tag", "@xml:lang"),
    )
    return [story] if story.text else "the item has no text of its own"


def _source(item: Element) -> str | None:
    origin = "contentMeta/infoSource[contains(@role, 'origProv')]"
    parties = (origin, "itemMeta/provider", "rightsInfo/copyrightHolder")
    name = first(item, *(f"{party}/{part}" for party in parties for part in ("name", "@literal")))
    code = (first(item, "itemMeta/provider/@qcode") or "").rpartition(":")[2].removeprefix("www.")
    return name or code or identity.host(first(item, "itemMeta/provider/@uri") or "")
