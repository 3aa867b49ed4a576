"""A file's rows as articles. Every row comes out, as an article or as a rejection."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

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
from protestwire.readers.bodies import body_of
from protestwire.readers.columns import Columns, Fields, list_names, named_columns, normalise
from protestwire.readers.files.blocks import Block, Converter, in_blocks, in_turn
from protestwire.readers.files.opening import InputFile
from protestwire.readers.formats import read_records
from protestwire.readers.versions.times import version_time
from protestwire.readers.web import mirrors, walls
from protestwire.readers.web.page import NO_TEXT_IN_PAGE, PageLimitError, extract_page
from protestwire.text.cleaning import clean_body, clean_title
from protestwire.text.display import count
from protestwire.text.language import identify_language

# An indexed value must fit PostgreSQL's index pages.
LONGEST_SOURCE = 500


_STORY_COLUMNS = Columns()

# From a date as written and its record's number.
DayReader = Callable[[str, int], date | None]
Warn = Callable[[str], None]


def read_articles(
    path: Path,
    options: ReadOptions,
    warn: Warn = lambda message: None,
    convert: Converter = in_turn,
) -> Iterator[Article | Rejected]:
    """May raise UnreadableFileError at any point. Only after CutShortError is the rest sound."""
    return _ArticleReader(path, options).read(warn, convert)


def read_blocks(path: Path, options: ReadOptions) -> Iterator[Block]:
    """The same that `read_articles` gives to its converter, in whatever process."""
    return _ArticleReader(path, options).blocks(lambda message: None)


def read_story(story: Story) -> Article | Rejected:
    """One that is in no file, so that nothing settles a date such as 03/04/2021."""
    row = _row_of(story)
    return _article(
        row, Fields(row.fields), _STORY_COLUMNS, None, lambda day, _: dates.parse_day(day, None)
    )


class _ArticleReader:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.options = options
        self.columns = Columns.from_options(options)
        self.file = InputFile(path, self.columns, options.encoding)
        self.date_order: DateOrder | None = None
        self.is_empty = True
        self.seen: set[str] = set()
        self.first_row: dict[str, Any] = {}

    def read(self, warn: Warn, convert: Converter) -> Iterator[Article | Rejected]:
        cut = 0
        for record in chain.from_iterable(convert(self.blocks(warn))):
            cut += isinstance(record, Article) and record.is_partial
            yield record
        if self.is_empty:
            warn("it holds no articles")
        if cut and self.first_row:
            warn(f"it has only a part of {count(cut, 'text')}: a summary, or cut at a limit")
        if self.first_row:
            self._require_columns(self.seen, list(self.first_row))
        if self.columns.date and not self.seen & {*self.columns.date, *self.columns.html}:
            for name in _dated_columns(self.first_row, self.columns)[:1]:
                warn(f"undated: if {name} is the day of publication, give it as --date-column")

    def blocks(self, warn: Warn) -> Iterator[Block]:
        for records in in_blocks(self._records(warn)):
            yield partial(self._converted, records)

    def _records(self, warn: Warn) -> Iterator[Row | Story | Rejected]:
        for record in read_records(self.file):
            self.is_empty = False
            if isinstance(record, Notice):
                warn(record.message)
                continue
            if isinstance(record, Row):
                self.seen |= Fields(record.fields).values.keys() & self.columns.known
                self.first_row = self.first_row or record.fields
            yield record

    def _converted(self, records: list[Row | Story | Rejected]) -> list[Article | Rejected]:
        return [one if isinstance(one, Rejected) else self._guarded(one) for one in records]

    def _require_columns(self, seen: set[str], found: list[str]) -> None:
        for field, name in named_columns(self.options).items():
            if normalise(name) not in seen:
                raise UnreadableFileError(
                    f"it has no column {name}: check --{field}-column (it has: {list_names(found)})"
                )
        if not seen & {*self.columns.text, *self.columns.html}:
            raise self.columns.no_text_error(found)

    def _guarded(self, record: Row | Story) -> Article | Rejected:
        row = record if isinstance(record, Row) else _row_of(record)
        columns = self.columns if isinstance(record, Row) else _STORY_COLUMNS
        try:
            return _article(row, Fields(row.fields), columns, self.options.source, self._day)
        except UnreadableFileError:
            raise
        except PageLimitError as error:
            return _reject(row, str(error))
        except Exception as error:
            # Whatever one record does to a parser, the others must load.
            cause = f"{type(error).__name__}: {first_line(error)}"
            return _reject(row, f"reading the record failed with {cause}")

    def _day(self, written: str, record: int) -> date | None:
        if self.date_order is None and dates.is_ambiguous(written):
            column = self._date_column()
            example = f"{written[:40]} in record {record}"
            self.date_order = dates.order_of_column(column, self.options.date_order, example)
        day = dates.parse_day(written, self.date_order)
        return None if day and dates.may_be_empty(written, day) and day in self._empty_days else day

    @cached_property
    def _empty_days(self) -> set[date]:
        return dates.empty_days(self._date_column())

    def _date_column(self) -> Iterator[str]:
        with suppress(CutShortError):
            for record in read_records(self.file):
                if isinstance(record, Row):
                    yield Fields(record.fields).line(self.columns.date) or ""
                elif isinstance(record, Story):
                    yield record.date or ""


def _article(
    row: Row, fields: Fields, columns: Columns, usual_source: str | None, day: DayReader
) -> Article | Rejected:
    body, is_partial, _ = body_of(fields, columns)
    markup = None if body and not is_partial else fields.markup(columns.html)
    page = extract_page(markup) if markup else {}
    if len(page.get("text") or "") > len(body):
        body, is_partial = page["text"], False
    if len(body) > LONGEST_TEXT:
        return _reject(row, f"the text is longer than {LONGEST_TEXT:,} characters")
    text = clean_body(body)
    if not text:
        return _reject(row, NO_TEXT_IN_PAGE if markup else "the record has no text")

    from_page = Fields(_with_listed(page, row) if columns is _STORY_COLUMNS else page)
    canonical = fields.line(columns.canonical_url)
    url = canonical if canonical and identity.canonical_url(canonical) else None
    url = url or fields.line(columns.url) or from_page.line(("url",))
    named_source = clean_title(fields.line(columns.source) or "") or usual_source
    source = mirrors.outlet(url, named_source)
    if source and len(source) > LONGEST_SOURCE:
        return _reject(row, f"the source's name is longer than {LONGEST_SOURCE} characters")
    own_id = fields.line(columns.id)
    title = clean_title(fields.text(columns.title) or from_page.line(("title",)) or "") or None
    if wall := walls.wall_in(text, title):
        return _reject(row, f"the text is {wall}{walls.NO_ARTICLE}")
    written = fields.line(columns.date) or from_page.line(("date",))
    published_on = day(written, row.record) if written else None
    declared = fields.line(columns.language) or page.get("language")
    is_partial = is_partial or row.fields.get("is_partial") is True
    is_catalogued = columns is _STORY_COLUMNS and "is_catalogued" in row.fields
    # Stored ids were made with an archive's own host, and with the first text, be it a teaser.
    first = fields.text(columns.text) or body
    keyed_text = text if first == body else clean_body(first[:LONGEST_TEXT]) or text
    keyed_source = named_source or identity.host(url or "")
    return Article(
        record=row.record,
        article_id=identity.article_id(own_id, url, keyed_source, published_on, title, keyed_text),
        source_article_id=own_id,
        url=url,
        title=title,
        source=source,
        published_on=published_on,
        published_as_written=written,
        language=identify_language(text, declared, is_catalogued=is_catalogued),
        text=text,
        is_partial=is_partial or walls.ends_at_paywall(text),
        version_time=version_time(fields, columns, written, published_on),
    )


def _with_listed(page: dict[str, Any], row: Row) -> dict[str, Any]:
    """A feed's title and date, where the page has none, or claims a day long after its crawl."""
    title, written = page.get("title") or row.fields.get("listed_title"), page.get("date")
    if listed := row.fields.get("listed_date"):
        day = dates.parse_day(str(written or ""), None)
        crawled = dates.parse_day(row.fields.get("updated", ""), None) or date.max
        written = written if day and (day - crawled).days <= 1 else listed
    return page | {"title": title, "date": written}


def _dated_columns(row: dict[str, Any], columns: Columns) -> list[str]:
    values = {
        name: str(value) for name, value in row.items() if normalise(name) not in columns.known
    }
    return [name for name, value in values.items() if dates.is_only_a_day(value)]


def _row_of(story: Story) -> Row:
    return Row(story.record, {name: value for name, value in asdict(story).items() if value})


def _reject(row: Row, reason: str) -> Rejected:
    raw = json.dumps(row.fields, ensure_ascii=False, default=_as_text)
    return Rejected(row.record, reason, raw)


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
