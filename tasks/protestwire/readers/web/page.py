"""HTML pages, through trafilatura."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import IO, Any

from lxml import etree, html

from protestwire import lang
from protestwire.errors import ProtestwireError
from protestwire.readers.base import LONGEST_RECORD, Rejected, Row, UnreadableFileError
from protestwire.readers.charsets import decode
from protestwire.readers.columns import Columns
from protestwire.readers.web.leads import missing_lead
from protestwire.readers.web.outline import Outline, letters
from protestwire.readers.web.published import publication_date
from protestwire.readers.web.stamps import Stamp, stamps
from protestwire.readers.web.walls import ends_at_paywall, is_the_sites_own, wall_in

NO_TEXT_IN_PAGE = "no article text found in the page"
_TOO_DEEP = "the page's elements are nested too deeply to read all of it"
# Extraction takes seconds at this size, and minutes not far beyond it.
MOST_ELEMENTS = 50_000

# Only these name the page itself; an "alternate" link may be shared by a whole site.
_OWN_URL = ("//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content")
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_BODY_CLASS = re.compile(r"(?:article|story)[-_]*body", re.IGNORECASE)
_TEASER_LABEL = re.compile(rf"(?:{lang.default().page_words.see_also})?\W*", re.VERBOSE)
_SECTION_TAG = re.compile(r"\[[A-Z ]{3,20}\]")
_LONGEST_TEASER = 200


# trafilatura's downloader, which is never used here, warns about proxies on import.
warnings.filterwarnings("ignore", "SOCKS support")


class PageLimitError(ProtestwireError):
    """The page can't be read whole."""


def read_page(file: IO[bytes], columns: Columns) -> Iterator[Row | Rejected]:
    markup = file.read(LONGEST_RECORD + 1)
    if len(markup) > LONGEST_RECORD:
        raise UnreadableFileError(f"it is a page of over {LONGEST_RECORD:,} bytes")
    try:
        found, reason = extract_page(markup), NO_TEXT_IN_PAGE
    except PageLimitError as error:
        found, reason = {}, str(error)
    if found:
        yield Row(
            1, {name: found[field] for field in found for name in getattr(columns, field)[:1]}
        )
    else:
        yield Rejected(1, reason, decode(markup))


def extract_page(markup: str | bytes) -> dict[str, Any]:
    """The page's text, title, date, url, source and language; empty if it has no text."""
    try:
        return _extract(markup)
    except RecursionError as error:
        raise PageLimitError(_TOO_DEEP) from error


def _extract(markup: str | bytes) -> dict[str, Any]:
    import trafilatura

    tree = _parse(markup)
    if tree is None:
        return {}
    urls = [str(url).strip() for path in _OWN_URL for url in tree.xpath(path)]
    url = next((url for url in urls if "//" in url), None)
    outline = Outline(deepcopy(tree))
    seen = stamps(outline)
    published = publication_date(tree, seen, url)
    _drop_teasers(tree)
    _join_parts(tree)
    # No deduplicate=True: its cache outlives the page, and drops text that was seen before.
    page: Any = trafilatura.bare_extraction(
        tree,
        with_metadata=True,
        include_comments=False,
        deduplicate=False,
        date_extraction_params={"extensive_search": False},
    )
    if page is None or not page.text:
        return {}
    return {
        "text": _story(page, outline, seen),
        "title": page.title,
        "date": published,
        "url": url,
        "source": page.sitename,
        "language": page.language,
    }


def _story(page: Any, outline: Outline, seen: list[Stamp]) -> str:
    lines = [line for line in page.text.splitlines() if line.strip()]
    headlines = [page.title or "", outline.headline.text if outline.headline else ""]
    stamped = {letters(stamp.line.text) for stamp in seen}
    story = [line for line in lines if letters(line) not in stamped]
    if len(story) > 1 and letters(story[0]) in map(letters, headlines):
        del story[0]
    # A wall is all the site's own and a teaser ends in a paywall, and both must be seen as such.
    if not wall_in("\n".join(lines), page.title):
        while len(story) > 1 and is_the_sites_own(story[-1]) and not ends_at_paywall(story[-1]):
            story.pop()
    return "\n\n".join(missing_lead(outline, seen, " ".join(story)) + story)


def _parse(markup: str | bytes) -> Any:
    from trafilatura.utils import load_html

    # The parser stops at a stray end tag, where browsers read on.
    text = _END_OF_PAGE.sub("", markup if isinstance(markup, str) else decode(markup))
    tree = load_html(text)
    if tree is None:
        return None
    # At 256 levels, or 10 MB of one script or image, the parser drops the rest without raising.
    if tree.getroottree().parser.error_log.filter_from_fatals():
        parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
        tree = html.document_fromstring(text.encode(errors="replace"), parser)
        if parser.error_log.filter_from_fatals():
            raise PageLimitError(_TOO_DEEP)
    etree.strip_elements(tree, "svg", with_tail=False)
    if next(islice(tree.iter(), MOST_ELEMENTS, None), None) is not None:
        raise PageLimitError(f"the page has over {MOST_ELEMENTS:,} elements")
    return tree


def _drop_teasers(tree: Any) -> None:
    """A paragraph or an item that is only a linked headline tells of another story's events."""
    for paragraph in tree.xpath("//p[.//a[@href]]|//li[.//a[@href]][not(.//li or .//p)]"):
        text = paragraph.text_content().strip()
        unlinked = "".join(paragraph.xpath(".//text()[not(ancestor::a[@href])]")).strip()
        room = _LONGEST_TEASER * (1 + len(paragraph.findall(".//br")))
        is_headline = len(text) <= room and not text.endswith((".", '."', ".”"))
        if is_headline and _TEASER_LABEL.fullmatch(_SECTION_TAG.sub("", unlinked).lower()):
            paragraph.drop_tree()


def _join_parts(tree: Any) -> None:
    """Of a body that advertisements cut into like boxes, trafilatura would keep only the first."""
    alike = defaultdict(list)
    for box in tree.xpath("//article//div[@class][.//p]"):
        if _BODY_CLASS.search(box.get("class")):
            alike[next(box.iterancestors("article")), box.get("class")].append(box)
    for (_, name), boxes in alike.items():
        if len(boxes) > 1:
            around_last = set(boxes[-1].iterancestors())
            whole = next(parent for parent in boxes[0].iterancestors() if parent in around_last)
            around_whole = set(whole.iterancestors())
            for box in boxes:
                # A wrapper's name, such as "teaser", would have its part left out.
                for wrapper in {box, *box.iterancestors()} - around_whole:
                    wrapper.set("class", "")
            whole.set("class", name)
