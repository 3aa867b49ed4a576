"""Factiva's "Format for Saving" page."""

import re
from collections.abc import Iterator
from dataclasses import replace

from protestwire.readers.base import Record, Story
from protestwire.readers.files.opening import InputFile
from protestwire.readers.markup import Element
from protestwire.readers.vendors.exports import checked, closing
from protestwire.readers.vendors.factiva import factiva
from protestwire.readers.vendors.factiva.factiva_uncoded import story_from_header
from protestwire.readers.vendors.html_text import html_blocks, is_html, markup_of, parse
from protestwire.readers.vendors.paragraphs import body_of, is_sentence, one_line, unwrap

_OPENER = re.compile(r"""(?=<div\b[^<>]{0,200}class=["']article [a-z]{2,4}Article["'])""", re.I)
_OWN_TITLE = re.compile(r"<title>\s*Factiva\s*</title>", re.IGNORECASE)
_OWN_MARKUP = re.compile(r"articleParagraph|\b[a-z]{2}Headline\b|>HD\b")
_SIGNS = re.compile(rb"""class=["']article [a-z]{2,4}Article["']|id=["']PageBaseForm["']""")
# Styles and scripts of several hundred kilobytes come before the first article.
_LONGEST_PREAMBLE = 2_000_000
_TEXT = "self::p[contains(@class, 'articleParagraph')] or self::pre or self::li or self::tr"


def recognises(file: InputFile) -> bool:
    if not is_html(file):
        return False
    if _OPENER.search(file.head_text) and _OWN_MARKUP.search(file.head_text):
        return True
    if not _OWN_TITLE.search(file.head_text):
        return False
    with file.open_bytes() as markup:
        try:
            return _SIGNS.search(markup.read(_LONGEST_PREAMBLE)) is not None
        except EOFError:
            return True


def read(file: InputFile) -> Iterator[Record]:
    articles = _OPENER.split(markup_of(file))[1:]
    is_whole = True
    for record, raw in enumerate(articles, 1):
        # Factiva leaves this entity of its own in the text.
        article = parse(raw.replace("&softReturn;", " ")).find(".//div")
        story = Story(record) if article is None else _story(record, article)
        is_whole = story.id is not None or "</html>" in raw.lower()
        yield checked(story, raw)
    yield from closing(len(articles), is_whole=is_whole)


def _story(record: int, article: Element) -> Story:
    codes = article.xpath(".//tr/*[1][following-sibling::td]")
    if {"HD", "PD"} & set(map(_line, codes)):
        fields = {_line(code): "\n\n".join(html_blocks(code.getnext())) for code in codes}
        return factiva.story_from_codes(record, fields)
    header = article.xpath(".//div[not(.//div or @id='hd' or @class='author')]")
    headlines = article.xpath(".//*[@id='hd' or contains(@class, 'Headline')]")
    ids = map(factiva.accession_in, reversed(html_blocks(article)))
    return replace(
        story_from_header(record, list(filter(None, map(_line, header)))),
        title=_line(headlines[0]) if headlines else None,
        text=body_of([paragraph for block in _text_blocks(article) for paragraph in unwrap(block)]),
        id=next(filter(None, ids), None),
    )


def _text_blocks(article: Element) -> list[str]:
    """Where the text has its own class, a bare <p> holds the publisher or the accession number."""
    if texts := article.xpath(f".//*[{_TEXT}][not(ancestor::*[{_TEXT}])]"):
        return [block for text in texts for block in html_blocks(text)]
    lines = [line for bare in article.xpath(".//p[not(.//div)]") if (line := _line(bare))]
    has_text = any(map(is_sentence, lines))
    return [line for line in lines if has_text and not factiva.accession_in(line)]


def _line(element: Element) -> str:
    return one_line(" ".join(html_blocks(element)))
