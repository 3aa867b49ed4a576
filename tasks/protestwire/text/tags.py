"""The tags and links that scrapers leave in a text."""

import re

from lxml import etree

from protestwire.lang.words import any_of, word_set

_BLOCKS = word_set("""
    p div br hr li ul ol dt dd tr td th table blockquote pre h1 h2 h3 h4 h5 h6
    article section header footer aside figure figcaption
""")
_OTHERS = word_set("""
    a b i u s em strong span font small big sub sup mark cite q abbr time code center ins del
    img iframe script style body html
""")
_NAME = any_of(_BLOCKS | _OTHERS)
# An opening tag alone may be a ticker, as in "Sears <S> said".
_SIGN = re.compile(
    rf"</[a-z][\w:-]*+>|<(?:p|br|hr) ?/?>|<{_NAME}\s+[\w:-]+=[^<>]*>|(?-i:<(?:b|i|em|strong|li)>)",
    re.I,
)
_CLOSED_PARAGRAPH = re.compile("</(?:p|div)>", re.IGNORECASE)
_NO_TAG = re.compile(r"<(?!!--|/?[a-zA-Z][\w:-]*+(?:\s+[\w:-]++\s*=[^<>]*+|\s*/?)>)")
_MARKDOWN_LINK = re.compile(r"(!?)\[([^\[\]\n]{0,300})\]\(https?://[^\s()\[]*(?: \"[^\"\n]*\")?\)")
_MARKDOWN_BOLD = re.compile(r"(?<![\w*])\*\*([^\s*][^*\n]{0,1000})(?<! )\*\*(?![\w*])")


def without_tags(text: str) -> str:
    if "](" in text:
        text = _MARKDOWN_LINK.sub(lambda link: "" if link[1] else link[2], text)
    if "**" in text:
        text = _MARKDOWN_BOLD.sub(r"\1", text)
    if "<" not in text or not _SIGN.search(text):
        return text
    # Where tags don't make the paragraphs, this is plain text with a few tags in it.
    if is_plain := not _CLOSED_PARAGRAPH.search(text):
        text = _NO_TAG.sub("&lt;", text.replace("&", "&amp;"))
        text = re.sub(r"\n[^\S\n]*\n", "<br>", text)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Paragraphs(is_plain))
    return str(etree.fromstring(text.encode(), parser))


class _Paragraphs:
    """Receives lxml's parsing events. A tree would drop text that is nested too deeply."""

    def __init__(self, keeps_lines: bool) -> None:
        self.keeps_lines = keeps_lines
        self.blocks: list[list[str]] = [[]]
        self.is_code = False

    def start(self, tag: str, attributes: object) -> None:
        self.end(tag)
        self.is_code = tag in ("script", "style")

    def end(self, tag: str) -> None:
        self.is_code = False
        if tag in _BLOCKS:
            self.blocks.append([])

    def data(self, text: str) -> None:
        if not self.is_code:
            self.blocks[-1].append(text)

    def close(self) -> str:
        return "\n\n".join(filter(None, (self._tidy("".join(block)) for block in self.blocks)))

    def _tidy(self, block: str) -> str:
        lines = block.split("\n") if self.keeps_lines else [block]
        return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
