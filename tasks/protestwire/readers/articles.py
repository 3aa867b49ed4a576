"""A file's rows as articles. Every row comes out, as an article or as a rejection."""

import json
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from protestwire.readers import dates, identity
from protestwire.readers.base import (
    LONGEST_TEXT,
    Article,
    DateOrder,
    ReadOptions,
    Rejected,
    Row,
    UnreadableFileError,
)
from protestwire.readers.columns import Columns, Fields, list_names, named_columns, normalise
from protestwire.readers.formats import read_rows
from protestwire.readers.page import extract_page
from protestwire.text.cleaning import clean_body, clean_line

# An indexed value must fit PostgreSQL's index pages.
LONGEST_SOURCE = 500


def read_articles(path: Path, options: ReadOptions) -> Iterator[Article | Rejected]:
    """May raise UnreadableFileError at any point: then discard what came before."""
    return _ArticleReader(path, options).read()


class _ArticleReader:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path = path
        self.options = options
        self.columns = Columns.from_options(options)
        self.date_order: DateOrder | None = None

    def read(self) -> Iterator[Article | Rejected]:
        seen: set[str] = set()
        first_names: list[str] = []
        for row in self._rows():
            if isinstance(row, Rejected):
                yield row
                continue
            fields = Fields(row.fields)
            seen |= fields.values.keys() & self.columns.known
            first_names = first_names or list(row.fields)
            yield self._article(row, fields)
        if first_names:
            self._require_columns(seen, first_names)

    def _rows(self) -> Iterator[Row | Rejected]:
        return read_rows(self.path, self.columns, self.options.encoding)

    def _require_columns(self, seen: set[str], found: list[str]) -> None:
        for field, name in named_columns(self.options).items():
            if normalise(name) not in seen:
                raise UnreadableFileError(
                    f"it has no column {name}: check --{field}-column (it has: {list_names(found)})"
                )
        if not seen & {*self.columns.text, *self.columns.html}:
            raise self.columns.no_text_error(found)

    def _article(self, row: Row, fields: Fields) -> Article | Rejected:
        columns = self.columns
        body = fields.text(columns.text)
        page = (
            extract_page(fields.text(columns.html) or "")
            if not body and fields.has(columns.html)
            else {}
        )
        body = body or page.get("text") or ""
        if len(body) > LONGEST_TEXT:
            return _reject(row, f"the text is longer than {LONGEST_TEXT:,} characters")
        text = clean_body(body)
        if not text:
            return _reject(row, "the record has no text")

        from_page = Fields(page)
        canonical = fields.line(columns.canonical_url)
        url = canonical if canonical and identity.canonical_url(canonical) else None
        url = url or fields.line(columns.url) or from_page.line(("url",))
        source = fields.line(columns.source) or self.options.source or identity.host(url or "")
        if source and len(source) > LONGEST_SOURCE:
            return _reject(row, f"the source's name is longer than {LONGEST_SOURCE} characters")
        own_id = fields.line(columns.id)
        title = clean_line(fields.text(columns.title) or "") or from_page.line(("title",))
        written = fields.line(columns.date) or from_page.line(("date",))
        published_on = self._day(written, row.record) if written else None
        return Article(
            record=row.record,
            article_id=identity.article_id(own_id, url, source, published_on, title, text),
            source_article_id=own_id,
            url=url,
            title=title,
            source=source,
            published_on=published_on,
            published_as_written=written,
            language=_language_code(fields.line(columns.language) or page.get("language")),
            text=text,
        )

    def _day(self, written: str, record: int) -> date | None:
        if self.date_order is None and dates.is_ambiguous(written):
            rows = (row for row in self._rows() if isinstance(row, Row))
            column = (Fields(row.fields).line(self.columns.date) or "" for row in rows)
            example = f"{written[:40]} in record {record}"
            self.date_order = dates.order_of_column(column, self.options.date_order, example)
        return dates.parse_day(written, self.date_order)


def _reject(row: Row, reason: str) -> Rejected:
    return Rejected(row.record, reason, json.dumps(row.fields, ensure_ascii=False))


def _language_code(written: str | None) -> str | None:
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_].*)?|(en)glish", (written or "").lower())
    return match and (match[1] or match[2])
