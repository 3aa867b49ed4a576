"""LexisNexis's HTML export, in which a comment opens each article."""

import re
from collections.abc import Iterator

from protestwire.readers.base import Record
from protestwire.readers.files.opening import InputFile
from protestwire.readers.vendors.exports import closing
from protestwire.readers.vendors.html_text import html_blocks, is_html, markup_of, parse
from protestwire.readers.vendors.nexis import nexis_classic
from protestwire.readers.vendors.nexis.nexis_classic_article import read_article

_OPENER = re.compile(r"<!--[^<>]{0,80}<DOC NUMBER=\d+>\s*(?:<DOCFULL>\s*)?-->", re.IGNORECASE)
_CLOSER = re.compile(r"<!--[^<>]{0,80}</DOC(?:FULL)?>", re.IGNORECASE)
_COUNT = re.compile(r'<META TOPIC="[^"]{0,500}" DOCUMENTS="(\d{1,9})"', re.IGNORECASE)


def recognises(file: InputFile) -> bool:
    return is_html(file) and any(sign.search(file.head_text) for sign in (_OPENER, _COUNT))


def read(file: InputFile) -> Iterator[Record]:
    markup = markup_of(file)
    articles = _OPENER.split(markup)[1:]
    for record, article in enumerate(articles, 1):
        raw = _CLOSER.split(article)[0]
        blocks = filter(None, map(nexis_classic.without_opener, html_blocks(parse(raw))))
        yield read_article(record, list(blocks), raw)
    announced = sum(map(int, _COUNT.findall(markup)))
    yield from closing(len(articles), announced, all(map(_CLOSER.search, articles[-1:])))
