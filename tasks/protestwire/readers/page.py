"""HTML pages, through trafilatura."""

import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from datetime import date
from itertools import islice
from typing import IO, Any

from lxml import etree, html

from protestwire.errors import ProtestwireError
from protestwire.readers.base import LONGEST_RECORD, Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns

NO_TEXT_IN_PAGE = "no article text found in the page"
_TOO_DEEP = "the page's elements are nested too deeply to read all of it"
# Extraction takes seconds at this size, and minutes not far beyond it.
MOST_ELEMENTS = 50_000

# Cookie lifetimes, old photographs, later edits and teasers for other stories have dates too.
_MISLEADS_ABOUT_DATE = (
    "//script[not(contains(@type, 'ld+json') or contains(., 'datePublished'))]"
    "|//meta[@property='og:image' or @property='og:updated_time']"
    "|//meta[contains(@property, 'modified')]"
    "|//aside[not(ancestor::article)]|//nav|//footer[not(ancestor::article)]"
)
_DATE_IN_METADATA = (
    "//meta[@property='article:published_time']|//script[contains(., 'datePublished')]"
)
_DATE_IN_MICRODATA = "//*[@itemprop='datePublished']/@*[name()='datetime' or name()='content']"
# Only these name the page itself; an "alternate" link may be shared by a whole site.
_OWN_URL = ("//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content")
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_BODY_CLASS = re.compile(r"(?:article|story)[-_]*body", re.IGNORECASE)
_TEASER_LABEL = re.compile(r"(?:(?:related|read|see|also|more|watch)\b[\w ]{0,15}:)?\W*", re.I)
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
        yield Row(1, {getattr(columns, field)[0]: value for field, value in found.items()})
    else:
        yield Rejected(1, reason, markup.decode(errors="replace"))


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
    published = _publication_date(deepcopy(tree))
    urls = [str(url).strip() for path in _OWN_URL for url in tree.xpath(path)]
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
    lines = [line for line in page.text.splitlines() if line.strip()]
    if len(lines) > 1 and lines[0].strip() == page.title:
        del lines[0]
    return {
        "text": "\n\n".join(lines),
        "title": page.title,
        "date": published,
        "url": next((url for url in urls if "//" in url), None),
        "source": page.sitename,
        "language": page.language,
    }


def _parse(markup: str | bytes) -> Any:
    from trafilatura.utils import decode_file, load_html

    # The parser stops at a stray end tag, where browsers read on.
    text = _END_OF_PAGE.sub("", decode_file(markup))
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
    """A paragraph that is only a linked headline tells of another story's events."""
    for paragraph in tree.xpath("//p[.//a[@href]]"):
        text = paragraph.text_content().strip()
        unlinked = "".join(paragraph.xpath(".//text()[not(ancestor::a[@href])]")).strip()
        is_headline = len(text) <= _LONGEST_TEASER and not text.endswith((".", '."', ".”"))
        if is_headline and _TEASER_LABEL.fullmatch(unlinked):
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


def _publication_date(tree: Any) -> str | None:
    from htmldate import find_date

    for element in tree.xpath(_MISLEADS_ABOUT_DATE):
        element.drop_tree()
    for script in tree.xpath("//script[contains(@type, 'ld+json')]"):
        with suppress(ValueError):
            described = json.loads(script.text or "", object_hook=_without_media)
            script.text = json.dumps(described, separators=(",", ":"))
    # htmldate would put any tracker's tag before this. A time in UTC may be another day, though.
    stated = [str(value) for value in tree.xpath(_DATE_IN_MICRODATA)]
    days = {value[:10] for value in stated if not value.endswith(("Z", "+00:00", "+0000"))}
    if len(days) == 1 and not tree.xpath(_DATE_IN_METADATA):
        with suppress(ValueError):
            return date.fromisoformat(days.pop()).isoformat()
    # The extensive search takes any date at all, down to a copyright year.
    return find_date(tree, extensive_search=False, original_date=True, min_date="1800-01-01")


def _without_media(described: dict[str, Any]) -> dict[str, Any]:
    """Pictures have days of publication too."""
    return {key: value for key, value in described.items() if key not in ("image", "video")}
