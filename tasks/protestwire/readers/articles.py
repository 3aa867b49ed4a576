"""A file's rows as articles. Every row comes out, as an article or as a rejection."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from pathlib import Path

from protestwire.errors import first_line
from protestwire.readers import dates, identity
from protestwire.readers.base import (
    LONGEST_TEXT,
    Article,
    CutShortError,
    DateOrder,
    Notice,
    ReadOptions,
    Rejected,
    Row,
    Story,
    UnreadableFileError,
)
from protestwire.readers.columns import Columns, Fields, list_names, named_columns, normalise
from protestwire.readers.formats import read_records
from protestwire.readers.opening import InputFile
from protestwire.readers.page import NO_TEXT_IN_PAGE, PageLimitError, extract_page
from protestwire.text.cleaning import clean_body, clean_line
from protestwire.text.language import identify_language

# An indexed value must fit PostgreSQL's index pages.
LONGEST_SOURCE = 500


_STORY_COLUMNS = Columns()


def read_articles(
    path: Path, options: ReadOptions, warn: Callable[[str], None] = lambda message: None
) -> Iterator[Article | Rejected]:
    """May raise UnreadableFileError at any point. Only after CutShortError is the rest sound."""
    return _ArticleReader(path, options).read(warn)


class _ArticleReader:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.options = options
        self.columns = Columns.from_options(options)
        self.file = InputFile(path, self.columns, options.encoding)
        self.date_order: DateOrder | None = None

    def read(self, warn: Callable[[str], None]) -> Iterator[Article | Rejected]:
        seen: set[str] = set()
        first_names: list[str] = []
        is_empty = True
        for record in read_records(self.file):
            is_empty = False
            if isinstance(record, Notice):
                warn(record.message)
            elif isinstance(record, Rejected):
                yield record
            elif isinstance(record, Story):
                row = Row(record.record, {k: v for k, v in asdict(record).items() if v})
                yield self._guarded(row, Fields(row.fields), _STORY_COLUMNS)
            else:
                fields = Fields(record.fields)
                seen |= fields.values.keys() & self.columns.known
                first_names = first_names or list(record.fields)
                yield self._guarded(record, fields, self.columns)
        if is_empty:
            warn("it holds no articles")
        if first_names:
            self._require_columns(seen, first_names)

    def _require_columns(self, seen: set[str], found: list[str]) -> None:
        for field, name in named_columns(self.options).items():
            if normalise(name) not in seen:
                raise UnreadableFileError(
                    f"it has no column {name}: check --{field}-column (it has: {list_names(found)})"
                )
        if not seen & {*self.columns.text, *self.columns.html}:
            raise self.columns.no_text_error(found)

    def _guarded(self, row: Row, fields: Fields, columns: Columns) -> Article | Rejected:
        try:
            return self._article(row, fields, columns)
        except UnreadableFileError:
            raise
        except PageLimitError as error:
            return _reject(row, str(error))
        except Exception as error:
            # Whatever one record does to a parser, the others must load.
            cause = f"{type(error).__name__}: {first_line(error)}"
            return _reject(row, f"reading the record failed with {cause}")

    def _article(self, row: Row, fields: Fields, columns: Columns) -> Article | Rejected:
        body = fields.text(columns.text)
        markup = None if body else fields.markup(columns.html)
        page = extract_page(markup) if markup else {}
        body = body or page.get("text") or ""
        if len(body) > LONGEST_TEXT:
            return _reject(row, f"the text is longer than {LONGEST_TEXT:,} characters")
        text = clean_body(body)
        if not text:
            return _reject(row, NO_TEXT_IN_PAGE if markup else "the record has no text")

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
        declared = fields.line(columns.language) or page.get("language")
        is_catalogued = columns is _STORY_COLUMNS and "is_catalogued" in row.fields
        return Article(
            record=row.record,
            article_id=identity.article_id(own_id, url, source, published_on, title, text),
            source_article_id=own_id,
            url=url,
            title=title,
            source=source,
            published_on=published_on,
            published_as_written=written,
            language=identify_language(text, declared, is_catalogued=is_catalogued),
            text=text,
        )

    def _day(self, written: str, record: int) -> date | None:
        if self.date_order is None and dates.is_ambiguous(written):
            column = self._date_column()
            example = f"{written[:40]} in record {record}"
            self.date_order = dates.order_of_column(column, self.options.date_order, example)
        return dates.parse_day(written, self.date_order)

    def _date_column(self) -> Iterator[str]:
        with suppress(CutShortError):
            for record in read_records(self.file):
                if isinstance(record, Row):
                    yield Fields(record.fields).line(self.columns.date) or ""
                elif isinstance(record, Story):
                    yield record.date or ""


def _reject(row: Row, reason: str) -> Rejected:
    raw = json.dumps(row.fields, ensure_ascii=False, default=_as_text)
    return Rejected(row.record, reason, raw)


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
