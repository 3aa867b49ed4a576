"""The records that readers yield, and the limits that they share."""

from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any, Literal

from protestwire.errors import ProtestwireError

LONGEST_RECORD = 20_000_000
LONGEST_TEXT = 1_000_000
LARGEST_JSON_DOCUMENT = 200_000_000

DateOrder = Literal["dmy", "mdy"]


class UnreadableFileError(ProtestwireError):
    """Nothing of the file is loaded. The message says why, without the file's name."""


class CutShortError(UnreadableFileError):
    """The file ends too early. The whole records that came before are sound, and are loaded."""


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    title_column: str | None = None
    date_column: str | None = None
    url_column: str | None = None
    id_column: str | None = None
    source_column: str | None = None
    source: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True)
class Row:
    """`record` is the line on which it starts, or its place in a JSON document."""

    record: int
    fields: dict[str, Any]


@dataclass(frozen=True)
class Story:
    """A record of a format that has fields of its own. `record` is its place in the file, from 1.

    `date` is as written, or ISO. `html` is a whole page, from which whatever is missing is taken.
    """

    record: int
    text: str | None = None
    title: str | None = None
    date: str | None = None
    source: str | None = None
    url: str | None = None
    id: str | None = None
    language: str | None = None
    html: str | bytes | None = None
    # A newspaper database knows an article's language. A site's template often does not.
    is_catalogued: bool = False
    # The text is a summary, a snippet or a teaser, or was cut short.
    is_partial: bool = False
    # When this version was made or crawled, as written, and its number.
    updated: str | None = None
    revision: str | None = None
    # What the feed said that linked to the page. It serves where the page says nothing.
    listed_title: str | None = None
    listed_date: str | None = None


@dataclass(frozen=True)
class Notice:
    """A warning about a file that is loaded all the same. It does not name the file."""

    message: str


@dataclass(frozen=True)
class Rejected:
    record: int
    reason: str
    raw: str


@dataclass(frozen=True)
class Article:
    record: int
    article_id: str
    source_article_id: str | None
    url: str | None
    title: str | None
    source: str | None
    published_on: date | None
    published_as_written: str | None
    language: str | None
    text: str
    is_partial: bool = False
    version_time: str | None = field(default=None, compare=False)


Record = Row | Story | Rejected | Notice
