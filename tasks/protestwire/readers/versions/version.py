"""An article as one record gives it, or as it is stored."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from protestwire.readers import identity
from protestwire.readers.web import walls
from protestwire.text.cleaning import clean_body, clean_title
from protestwire.text.stories import likeness

# Keys of the articles that earlier readers stored begin with this, which sorts after any id.
EARLIER = "~"
MOST_WORDS_IN_NAME = 12

_ADDRESS_WITHIN = re.compile(r"(?<=/)https?://", re.IGNORECASE)


@dataclass(frozen=True)
class Version:
    """`place` is its row among a file's records, and None if it is the stored one."""

    article_id: str
    source_article_id: str | None
    url: str | None
    title: str | None
    source: str | None
    published_on: date | None
    published_as_written: str | None
    text: str
    is_partial: bool
    text_hash: str
    version_rank: str
    version_time: str | None = None
    place: int | None = None
    # The stored article that an earlier reading of the same bytes made of this record.
    read_as: str | None = None
    file: str = ""

    @cached_property
    def body(self) -> str:
        """The text as it would be cleaned now."""
        return self.text if self.place is not None else clean_body(self.text)

    @cached_property
    def headline(self) -> str:
        return likeness.letters(clean_title(self.title or ""))

    @cached_property
    def outlet(self) -> str:
        """Earlier readers could take a whole sentence of small print for it."""
        name = likeness.words(clean_title(self.source or "").removeprefix("www."))
        return "" if len(name) > MOST_WORDS_IN_NAME else "".join(name)

    @cached_property
    def is_wall(self) -> bool:
        """Only earlier readers stored one."""
        return self.place is None and walls.wall_in(self.body, self.title) is not None

    @property
    def is_lacking(self) -> bool:
        return self.is_partial or self.is_wall

    @cached_property
    def address(self) -> str | None:
        """A web archive's address ends in the article's own."""
        last = max((found.start() for found in _ADDRESS_WITHIN.finditer(self.url or "")), default=0)
        return identity.canonical_url((self.url or "")[last:])

    def keys_under_its_id(self) -> list[str]:
        """What finds it among the many articles that may have come with its id."""
        marks = [*likeness.marks(self.body), self.headline, self.address, self.published_on]
        return [self.article_id, *_keys(self.article_id, [self.text_hash, *marks])]

    def earlier_keys(self) -> list[str]:
        """What two readings of one record share, even if their ids differ."""
        marks = likeness.marks(self.body)
        # A wire story has many reprints, and a daily notice many repeats.
        return _keys(EARLIER, [*marks, self.address, (marks[0], self.outlet, self.published_on)])


def _keys(prefix: str, values: Iterable[object]) -> list[str]:
    digests = {hashlib.sha256(str(value).encode()).hexdigest()[:16] for value in values if value}
    return sorted(prefix + digest for digest in digests)
