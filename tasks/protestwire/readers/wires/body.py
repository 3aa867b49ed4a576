"""The paragraphs of a body in NITF, HTML or typed text."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from protestwire import lang
from protestwire.readers.markup import Element
from protestwire.text.cleaning import storable
from protestwire.text.hyphens import rejoin_words
from protestwire.text.paragraphs import paragraphs

_BLOCKS = re.compile(
    r"p|div|pre|block|bq|blockquote|section|article|figure|h[1-6r]|hl[12]|[uod]l|li|d[td]|table|tr"
)
_NOT_THE_STORY = re.compile(
    r"head|script|style|noscript|iframe|svg|form|button|nav|aside|video|audio|(?:fig)?caption"
    r"|body\.head|body\.end|media|nitf-table-metadata|note|credit|hedline|byline|tagline"
)
_NOT_THE_STORY_CLASS = re.compile(
    r"(?:(?:wp|image|img|photo|media)[-_]{0,2})?(?:caption|credits?)(?:-text)?"
    r"|byline|pull-?quote|feedflare|sharedaddy",
    re.IGNORECASE,
)
_ESCAPED_HTML = re.compile(r"</(?:p|div)>|<(?:p|br) ?/?>", re.IGNORECASE)
_BREAK = "\u2028"


def of_element(element: Element) -> list[str]:
    if len(element) == 0 and _ESCAPED_HTML.search(element.text or ""):
        return of_html(element.text)
    markup = etree.tostring(element, with_tail=False)
    return list(etree.fromstring(markup, etree.XMLParser(target=_Body())))


def of_html(markup: str) -> list[str]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Body())
    return list(etree.fromstring(f"<body>{storable(markup)}".encode(), parser))


def of_text(text: str) -> list[str]:
    """Wire copy indents the first line of a paragraph, and wraps the others at the margin."""
    text = rejoin_words(text.strip())
    if re.search(r"\n\S", text) and re.search(r"[.\"'”)][ \t]*\n(?: {2,8}|\t)\S", text):
        return of_indented(text)
    return [" ".join(text[start:end].split()) for start, end in paragraphs(text, lang.default())]


def of_indented(text: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"\n(?=\s)", text) if part.strip()]


class _Body:
    """Receives lxml's parsing events. A tree would drop HTML that is nested too deeply."""

    def __init__(self) -> None:
        self.blocks: list[tuple[str, bool]] = []
        self.pieces: list[str] = []
        self.skipped_depth = self.links = self.paragraph_tags = 0
        self.has_own_words = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        is_aside = any(map(_NOT_THE_STORY_CLASS.fullmatch, attributes.get("class", "").split()))
        if self.skipped_depth or is_aside or _NOT_THE_STORY.fullmatch(tag):
            self.skipped_depth += 1
        elif _BLOCKS.fullmatch(tag):
            self.paragraph_tags += tag == "p"
            self._end_block(is_typed=False)
        else:
            self.links += tag == "a"
            self.pieces.append({"br": _BREAK, "td": " ", "th": " "}.get(tag, ""))

    def end(self, tag: str) -> None:
        tag = tag.rpartition("}")[2]
        if self.skipped_depth:
            self.skipped_depth -= 1
        elif _BLOCKS.fullmatch(tag):
            self._end_block(is_typed=tag == "pre")
        else:
            self.links -= tag == "a"

    def data(self, text: str) -> None:
        if not self.skipped_depth:
            self.pieces.append(text)
            self.has_own_words |= not self.links and bool(text.strip())

    def _end_block(self, is_typed: bool) -> None:
        text = "".join(self.pieces).strip()
        # A bare link is a teaser for another story.
        if self.has_own_words or text.endswith("."):
            self.blocks.append((text, is_typed))
        self.pieces, self.has_own_words = [], False

    def close(self) -> Iterator[str]:
        self._end_block(is_typed=False)
        for text, is_typed in self.blocks:
            # Some agencies put the whole typed story into one <p>.
            if is_typed or (self.paragraph_tags <= 1 and re.search(r"\n\S|\n\n", text)):
                yield from of_text(re.sub(f"{_BREAK}\n?", "\n", text))
            else:
                yield from of_text("\n".join(" ".join(line.split()) for line in text.split(_BREAK)))
