"""The names that scrapers give their columns, and the shapes that values come in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from protestwire.readers.base import ReadOptions, UnreadableFileError
from protestwire.text.cleaning import clean_line

Names = tuple[str, ...]

NAMEABLE = ("text", "title", "date", "url", "id", "source")
# What pandas, R and spreadsheets write for a missing value.
PLACEHOLDERS = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "<na>", "none", "null", "\\n"}
# {"source": {"name": ...}} in NewsAPI, "rendered" in WordPress, the rest in MongoDB exports.
VALUE_KEYS = ("name", "rendered", "$oid", "$date", "$numberLong", "text")


@lru_cache(4096)
def normalise(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def names(listed: str) -> Names:
    return tuple(normalise(name) for name in listed.split())


@dataclass(frozen=True)
class Columns:
    """Names for each field, best first. Summaries and crawl dates are left out on purpose."""

    text: Names = names(
        "text maintext full_text article_text article_body body body_text content article_content "
        "cleaned_text plain_text article story paragraphs"
    )
    html: Names = names("html raw_html article_html body_html")
    title: Names = names("title headline article_title heading title_page title_rss")
    date: Names = names(
        "date_publish publish_date published_on published_at published date_published "
        "published_date publication_date publishing_date pub_date publish_time published_time "
        "article_date date datetime"
    )
    canonical_url: Names = names("canonical_url canonical_link")
    url: Names = names("url article_url link web_url permalink uri")
    id: Names = names("article_id id doc_id document_id story_id stories_id guid uuid")
    source: Names = names(
        "source source_name outlet publication newspaper publisher media_name site_name site "
        "source_domain domain"
    )
    language: Names = names("language lang meta_lang")
    other: Names = ()
    no_text_advice: str = "name it with --text-column"

    @classmethod
    def from_options(cls, options: ReadOptions) -> "Columns":
        chosen: dict[str, Any] = {
            field: (normalise(name),) for field, name in named_columns(options).items()
        }
        if "text" in chosen:
            chosen["html"] = ()
        if "url" in chosen:
            chosen["canonical_url"] = ()
        return replace(cls(), **chosen)

    @cached_property
    def known(self) -> set[str]:
        groups = [getattr(self, field) for field in NAMEABLE]
        return set().union(*groups, self.html, self.canonical_url, self.language, self.other)

    def no_text_error(self, found: Iterable[str]) -> UnreadableFileError:
        return UnreadableFileError(
            f"it has no text column: {self.no_text_advice} (it has: {list_names(found)})"
        )


def named_columns(options: ReadOptions) -> dict[str, str]:
    return {field: name for field in NAMEABLE if (name := getattr(options, f"{field}_column"))}


def list_names(found: Iterable[str]) -> str:
    return clean_line(", ".join(filter(None, found))[:300])


class Fields:
    """A row's values by name, whatever its case and punctuation. `meta.date` reaches inside."""

    def __init__(self, row: dict[str, Any]) -> None:
        self.values: dict[str, Any] = {}
        # Longest first, so that "id" overwrites "_id" in whatever order they came.
        for key in sorted(row, key=len, reverse=True):
            if isinstance(row[key], dict):
                self.values |= {normalise(key + inner): value for inner, value in row[key].items()}
            self.values[normalise(key)] = row[key]

    def has(self, wanted: Names) -> bool:
        return any(name in self.values for name in wanted)

    def text(self, wanted: Names) -> str | None:
        """The first of these columns that holds words. Scrapy gives a body as a list of pieces."""
        for name in wanted:
            value = self.values.get(name)
            pieces = [_plain(piece) for piece in (value if isinstance(value, list) else [value])]
            text = _join([piece for piece in pieces if isinstance(piece, str) and piece])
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
            value = self.values.get(name)
            for item in value if isinstance(value, list) else [value]:
                plain = _plain(item)
                if isinstance(plain, float) and plain.is_integer():
                    plain = int(plain)
                line = clean_line(str(plain))
                if line.lower() not in PLACEHOLDERS:
                    return line
        return None


def _plain(value: Any) -> str | float | None:
    while isinstance(value, dict):
        value = next((value[key] for key in VALUE_KEYS if key in value), None)
    # Not booleans: {"published": true} is no date.
    return value if type(value) in (str, int, float) else None


def _join(pieces: Sequence[str]) -> str:
    """Pieces are paragraphs, unless a link or emphasis cut them in mid-sentence."""
    joined = list(pieces[:1])
    for piece in pieces[1:]:
        is_continuation = joined[-1].endswith(" ") or piece[0] in " ,.;:!?)"
        joined.append(piece if is_continuation else "\n\n" + piece)
    return "".join(joined)
