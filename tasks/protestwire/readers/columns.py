"""The names that scrapers give their columns, and the shapes that values come in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from protestwire.readers.base import ReadOptions, UnreadableFileError
from protestwire.readers.cells import items_of, joined, plain
from protestwire.text.cleaning import clean_line

Names = tuple[str, ...]

NAMEABLE = ("text", "title", "date", "url", "id", "source")
# As an option's value, it keeps any column from being taken for that field.
NO_COLUMN = "none"
# What pandas, R and spreadsheets write for a missing value.
PLACEHOLDERS = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "<na>", "none", "null", "\\n"}
# What NewsData.io sends in place of a text.
PLACEHOLDERS |= {"only available in paid plans"}
_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum")
# APIs put an article's fields inside one of these, which a flattened table keeps as a prefix.
WRAPPERS = (
    "_source", "fields", "attributes", "node", "article", "data", "doc", "document", "row",
    "record", "payload",
)  # fmt: skip
_WRAPPER_PREFIX = re.compile(r"^(?:_source|fields|attributes|node)[./](?=\w)")


@lru_cache(4096)
def normalise(name: str) -> str:
    return re.sub(r"[\W_]+", "", _WRAPPER_PREFIX.sub("", name).casefold())


def names(listed: str) -> Names:
    return tuple(normalise(name) for name in listed.split())


@dataclass(frozen=True)
class Columns:
    """Names for each field, best first. Summaries and crawl dates are left out on purpose."""

    text: Names = names(
        "text maintext full_text article_text article_body body body_text content article_content "
        "cleaned_text plain_text article story paragraphs full_content full_article full_body "
        "story_text content_text content_html text_full content_full body_full scraped_text "
        "extracted_text lead_paragraph"
    )
    lead: Names = names("lead lead_paragraph standfirst")
    html: Names = names("html raw_html article_html body_html")
    title: Names = names("title headline article_title heading title_page title_rss web_title")
    date: Names = names(
        "date_publish publish_date published_on published_at published date_published "
        "published_date publication_date publishing_date pub_date publish_time published_time "
        "article_date date datetime web_publication_date publication_datetime published_datetime "
        "date_time_pub"
    )
    canonical_url: Names = names("canonical_url canonical_link")
    url: Names = names("url article_url link web_url permalink uri page_url")
    id: Names = names("article_id id doc_id document_id story_id stories_id guid uuid an")
    source: Names = names(
        "source source_name outlet publication newspaper publisher media_name site_name site "
        "source_domain domain"
    )
    language: Names = names("language lang meta_lang language_code")
    # These only tell which of an article's versions is the later.
    revised: Names = names(
        "updated updated_at updated_on updated_date date_updated last_updated modified modified_at "
        "modified_date modified_time modification_date modification_datetime date_modified "
        "date_modify last_modified revised revised_at version_created "
        "date_download download_date downloaded_at crawl_date crawled crawled_at scraped "
        "scraped_at scrape_date date_scraped fetched_at retrieved retrieved_at collected_at"
    )
    revision: Names = names("revision version")
    other: Names = ()
    no_text_advice: str = "name it with --text-column"

    @classmethod
    def from_options(cls, options: ReadOptions) -> "Columns":
        chosen: dict[str, Any] = {
            field: (normalise(name),) for field, name in named_columns(options).items()
        }
        chosen |= {
            field: () for field in NAMEABLE if getattr(options, f"{field}_column") == NO_COLUMN
        }
        if "text" in chosen:
            chosen["html"] = chosen["lead"] = ()
        if "url" in chosen:
            chosen["canonical_url"] = ()
        return replace(cls(), **chosen)

    @cached_property
    def known(self) -> set[str]:
        groups = [getattr(self, field) for field in NAMEABLE]
        return set().union(
            *groups,
            self.html,
            self.canonical_url,
            self.language,
            self.other,
            self.revised,
            self.revision,
        )

    def no_text_error(self, found: Iterable[str]) -> UnreadableFileError:
        return UnreadableFileError(
            f"it has no text column: {self.no_text_advice} (it has: {list_names(found)})"
        )


def named_columns(options: ReadOptions) -> dict[str, str]:
    given = {field: getattr(options, f"{field}_column") for field in NAMEABLE}
    return {field: name for field, name in given.items() if name and name != NO_COLUMN}


def list_names(found: Iterable[str]) -> str:
    return clean_line(", ".join(filter(None, found))[:300])


class Fields:
    """A row's values by name, whatever its case and punctuation. `meta.date` reaches inside."""

    def __init__(self, row: dict[str, Any]) -> None:
        self.values: dict[str, Any] = {}
        for wrapper in WRAPPERS:
            if isinstance(row.get(wrapper), dict):
                row = row[wrapper] | row
        # It would pass for the outlet.
        if isinstance(row.get("_source"), dict):
            del row["_source"]
        # Longest first, so that "id" overwrites "_id" in whatever order they came.
        for key in sorted(row, key=len, reverse=True):
            if isinstance(row[key], dict):
                self.values |= {normalise(key + inner): value for inner, value in row[key].items()}
            self.values[normalise(key)] = row[key]

    def has(self, wanted: Names) -> bool:
        return any(name in self.values for name in wanted)

    def is_total(self) -> bool:
        """Whether it is a spreadsheet's sum under the rows: that word, and otherwise numbers."""
        cells = (str(cell) for cell in self.values.values() if cell is not None)
        words = [cell for cell in cells if any(map(str.isalpha, cell))]
        return len(words) == 1 and len(words[0]) < 20 and normalise(words[0]) in _TOTALS

    def text(self, wanted: Names) -> str | None:
        """The first of these columns that holds words. Scrapy gives a body as a list of pieces."""
        for name in wanted:
            if name not in self.values:
                continue
            pieces = map(plain, items_of(self.values[name]))
            text = joined([piece for piece in pieces if isinstance(piece, str) and piece])
            if text.strip().lower() not in PLACEHOLDERS:
                return text
        return None

    def markup(self, wanted: Names) -> str | bytes | None:
        """A page may come as bytes, since it declares its own encoding."""
        values = (self.values.get(name) for name in wanted)
        return next((value for value in values if isinstance(value, bytes)), self.text(wanted))

    def line(self, wanted: Names) -> str | None:
        """The first of these columns that holds a value, on one line."""
        for name in wanted:
            for value in map(plain, items_of(self.values.get(name, []))):
                is_whole = isinstance(value, float) and value.is_integer()
                line = clean_line(f"{value:.0f}" if is_whole else str(value))
                if line.lower() not in PLACEHOLDERS:
                    return line
        return None
