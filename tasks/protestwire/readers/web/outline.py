"""A page's lines of text, and which of them belong to its story."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from lxml import etree

from protestwire.lang.words import word_set

_INLINE = word_set("""
    a abbr b bdi big cite data em font i label mark nobr q s small span strong sub sup time u wbr
""")
_UNSEEN = word_set("head script style noscript template button select textarea iframe")
_FURNITURE = word_set("nav figure figcaption dialog")
# Inside an article, these hold its byline.
_FURNITURE_OF_SITE = word_set("header footer aside")
_FURNITURE_NAME = re.compile(
    r"masthead|(?:site|global)[-_]?(?:header|footer)|top[-_]?(?:bar|strip)|navbar|sidebar|breadcrumb"
    r"|today|current[-_]?(?:date|time)|date[-_]?now|clock|weather|ticker|wm-ipp|caption"
    r"|related|recommend|trending|popular|latest|most[-_]?read|newsletter|promo|cookie|consent"
    r"|(?<![\w-])(?:comments?|comment[-_](?:list|body|meta)\w*)(?![\w-])"
)
_NAME_OF_SITES_PART = re.compile(r"(?<![\w-])(?:header|footer|banner|menu|nav|logo)(?![\w-])")
# These say what a part has, or what its story is filed under.
_STATE_NAME = re.compile(r"(?<![a-z])(?:has|with|no|tag|category)[-_]\S+")
_MASTHEAD = re.compile("masthead|logo|site")
_HEADINGS = ("h1", "h2", "h3")
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?/?(?:index\.\w+)?")
_LINKED_HEADING = etree.XPath("boolean((.//h2|.//h3|.//h4)[.//a[@href] or parent::a])")


@dataclass(eq=False)
class Line:
    """`furniture` is the innermost menu, masthead, caption or the like that holds it."""

    block: Any
    furniture: Any
    pieces: list[str] = field(default_factory=list)
    inline: list[Any] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return " ".join("".join(self.pieces).split())

    @cached_property
    def names(self) -> str:
        """What the markup calls the line, its parts and its wrapper."""
        parent = self.block.getparent()
        # len() would count all its children, for each of them.
        wrapper = [] if parent is None or list(islice(parent, 3, 4)) else [parent]
        return " ".join(map(names_of, [*wrapper, self.block, *self.inline]))

    @property
    def links(self) -> list[Any]:
        around = [parent for parent in [self.block.getparent()] if parent is not None]
        return [part for part in [*around, *self.inline] if part.tag == "a" and part.get("href")]

    @property
    def is_heading(self) -> bool:
        return self.block.tag in _HEADINGS

    @property
    def is_prose(self) -> bool:
        return self.text.count(" ") >= 7 and self.text.rstrip("\"'”’)").endswith((".", "!", "?"))


class Outline:
    """`above` and `below` are the story's own lines on either side of its headline."""

    def __init__(self, tree: Any) -> None:
        lines = [line for line in _lines(tree) if line.text or line.inline]
        titles = tree.xpath("//title/text()|//meta[@property='og:title']/@content")
        self.headline = _headline(lines, letters(" ".join(titles[:3])[:1000]))
        self.around = set()
        if self.headline:
            self.around = {self.headline.block, *self.headline.block.iterancestors()}
        own = [
            line
            for line in lines
            if line.furniture is None or line.furniture in self.around or line is self.headline
        ]
        place = own.index(self.headline) if self.headline else -1
        self.above, self.below = own[: max(place, 0)], own[place + 1 :]


def letters(text: str) -> str:
    """For comparing texts whatever their spaces, quote marks and case."""
    return re.sub(r"[\W_]+", "", text).casefold()


def names_of(element: Any) -> str:
    attributes = ("class", "id", "itemprop", "data-testid")
    return " ".join(element.get(name, "") for name in attributes).lower()


def _headline(lines: list[Line], title: str) -> Line | None:
    """The site's name may be a heading that is in the title too, and so may a menu's line."""

    def rank(line: Line) -> tuple[int, int, bool, bool]:
        found, is_main = letters(line.text), line.block.tag == "h1"
        is_in_title = len(found) >= 6 and found in title
        is_most_of_title = is_in_title and 6 * len(found) > len(title)
        if _is_sites_name(line) or not (is_main or is_most_of_title):
            return 0, 0, False, False
        likelihood = 3 if is_in_title and line.is_heading else 2 if is_main else 1
        return likelihood, len(found) * is_in_title, is_main, line.furniture is None

    best = max((line for line in lines if 0 < len(line.text) < 300), key=rank, default=None)
    return best if best and rank(best)[0] else None


def _is_sites_name(line: Line) -> bool:
    is_in_masthead = line.furniture is not None and _MASTHEAD.search(names_of(line.furniture))
    leads_home = any(_HOME.fullmatch(link.get("href")) for link in line.links)
    return leads_home or bool(is_in_masthead and line.text.count(" ") < 5)


def _lines(tree: Any) -> Iterator[Line]:
    # For each open element: its block, its furniture, and whether it is in an article.
    stack = [(tree, None, False)]
    line = Line(tree, None)
    walk = etree.iterwalk(tree, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if event == "start":
            block, furniture, in_article = stack[-1]
            furniture = element if _is_furniture(element, in_article) else furniture
            in_article = in_article or tag == "article"
            stack.append((block if tag in _INLINE else element, furniture, in_article))
        else:
            stack.pop()
        block, furniture, _ = stack[-1]
        if (tag not in _INLINE and tag not in _UNSEEN) or furniture is not line.furniture:
            yield line
            line = Line(block, furniture)
        if event == "end":
            line.pieces.append(element.tail or "")
        elif tag in _UNSEEN:
            walk.skip_subtree()
        else:
            line.pieces.append(element.text or "")
            line.inline += [element] if tag in _INLINE else []
    yield line


def _is_furniture(element: Any, in_article: bool) -> bool:
    tag, names = element.tag, _STATE_NAME.sub("", names_of(element))
    if tag in ("html", "body", "a"):
        return False
    if tag in _FURNITURE or _FURNITURE_NAME.search(names):
        return True
    if tag == "article":
        return bool(_LINKED_HEADING(element))
    return not in_article and (tag in _FURNITURE_OF_SITE or bool(_NAME_OF_SITES_PART.search(names)))
