"""HTML pages, through trafilatura."""

import warnings
from collections.abc import Iterator
from copy import deepcopy
from typing import IO, Any

from protestwire.readers.base import LONGEST_RECORD, Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns

NO_TEXT_IN_PAGE = "no article text found in the page"

# Cookie lifetimes, old photographs, later edits and teasers for other stories have dates too.
_MISLEADS_ABOUT_DATE = (
    "//script[not(contains(@type, 'ld+json') or contains(., 'datePublished'))]"
    "|//meta[@property='og:image' or @property='og:updated_time']"
    "|//meta[contains(@property, 'modified')]"
    "|//aside[not(ancestor::article)]|//nav|//footer[not(ancestor::article)]"
)
# Only these name the page itself; an "alternate" link may be shared by a whole site.
_OWN_URL = ("//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content")


# trafilatura's downloader, which is never used here, warns about proxies on import.
warnings.filterwarnings("ignore", "SOCKS support")


def read_page(file: IO[bytes], columns: Columns) -> Iterator[Row | Rejected]:
    markup = file.read(LONGEST_RECORD + 1)
    if len(markup) > LONGEST_RECORD:
        raise UnreadableFileError(f"it is a page of over {LONGEST_RECORD:,} bytes")
    if found := extract_page(markup):
        yield Row(1, {getattr(columns, field)[0]: value for field, value in found.items()})
    else:
        yield Rejected(1, NO_TEXT_IN_PAGE, markup.decode(errors="replace"))


def extract_page(markup: str | bytes) -> dict[str, Any]:
    """The page's text, title, date, url, source and language; empty if it has no text."""
    import trafilatura

    tree = trafilatura.load_html(markup)
    if tree is None:
        return {}
    published = _publication_date(deepcopy(tree))
    urls = [str(url).strip() for path in _OWN_URL for url in tree.xpath(path)]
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
    return {
        "text": "\n\n".join(lines),
        "title": page.title,
        "date": published,
        "url": next((url for url in urls if "//" in url), None),
        "source": page.sitename,
        "language": page.language,
    }


def _publication_date(tree: Any) -> str | None:
    from htmldate import find_date

    for element in tree.xpath(_MISLEADS_ABOUT_DATE):
        element.drop_tree()
    # The extensive search takes any date at all, down to a copyright year.
    return find_date(tree, extensive_search=False, original_date=True, min_date="1800-01-01")
