"""NewsML 1."""

import re

from protestwire.readers.base import Story
from protestwire.readers.markup import Element
from protestwire.readers.wires import nitf
from protestwire.readers.wires.credits import story_text
from protestwire.readers.wires.tree import first, first_date, values

_NOT_TEXT = re.compile(
    r"caption|picture|photo|image|thumb|preview|quicklook|graphic|video|audio|abstract|teaser",
    re.IGNORECASE,
)


def stories(item: Element) -> list[Story] | str:
    """Texts under one headline are one story."""
    texts: dict[Element, list[str]] = {}
    for content in item.xpath(".//ContentItem/DataContent"):
        kinds = values(content, "../MediaType/@FormalName", "ancestor::*/Role/@FormalName")
        if any(map(_NOT_TEXT.search, kinds)):
            continue
        headed = content.xpath("ancestor::NewsComponent[NewsLines/HeadLine][1]")
        component = (headed or content.xpath("ancestor::NewsComponent[last()]") or [item])[0]
        is_rendition = content.xpath("../parent::*[@EquivalentsList='yes']")
        if not (is_rendition and texts.get(component)):
            texts.setdefault(component, []).extend(nitf.paragraphs(content))
    found = [_story(*text, place) for place, text in enumerate(texts.items())]
    # Among stories, one without text is rejected by itself.
    if any(story.text for story in found):
        return found
    return "the item has no text: it is a picture, a package or a headline alone"


def _story(component: Element, paragraphs: list[str], place: int) -> Story:
    item = component.xpath("ancestor-or-self::NewsItem[1]")[0]

    def nearest(path: str) -> str | None:
        around = (component, *component.iterancestors())
        return next(filter(None, (first(element, path) for element in around)), None)

    identifier = "Identification/NewsIdentifier"
    # Without the revision, so that an update is a version of the same article.
    own_id = ":".join(values(item, f"{identifier}/DateId", f"{identifier}/NewsItemId"))
    return Story(
        record=0,
        text=story_text(paragraphs, nearest("NewsLines/DateLine")),
        title=nearest("NewsLines/HeadLine") or first(item, ".//HeadLine") or nitf.headline(item),
        date=first_date(component, "DescriptiveMetadata/DateLineDate")
        or first_date(
            item,
            "NewsManagement/FirstCreated",
            "NewsManagement/ThisRevisionCreated",
            f"{identifier}/DateId",
        ),
        source=nearest("AdministrativeMetadata/Provider/Party/@FormalName")
        or first(item, ".//Provider/Party/@FormalName", f"{identifier}/ProviderId"),
        id=(f"{own_id}#{place}" if place else own_id) if first(item, ".//NewsItemId") else None,
        updated=first_date(item, "NewsManagement/ThisRevisionCreated"),
        revision=first(item, f"{identifier}/RevisionId"),
        language=nearest("DescriptiveMetadata/Language/@FormalName") or nearest("@xml:lang"),
    )
