"""What a user names, and the stored articles that it means."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.readers.files import url_secrets
from protestwire.readers.identity import canonical_url, host
from protestwire.schema.dates import Period
from protestwire.stages.files.recording import checksum_of
from protestwire.store.database import Cursor
from protestwire.store.forgetting import choosing
from protestwire.store.runs.runs import file_name
from protestwire.text.cleaning import storable
from protestwire.text.display import count


@dataclass(frozen=True)
class Selection:
    """Any of the sources, and any of the files, and any of the articles, within the days."""

    sources: Sequence[str] = ()
    files: Sequence[str] = ()
    articles: Sequence[str] = ()
    first: date | None = None
    last: date | None = None

    def __post_init__(self) -> None:
        names = [*self.sources, *self.files, *self.articles]
        if not names and not self.period:
            raise ProtestwireError(
                "Say what to forget, by --source, --file, --article, --from or --to."
            )
        if not all(name.strip() for name in names):
            raise ProtestwireError("A source, a file or an article is given as empty text.")
        if self.first and self.last and self.first > self.last:
            raise ProtestwireError(f"The first day, {self.first}, is after the last, {self.last}.")

    def __str__(self) -> str:
        """It is stored, and an article's address may spell out its headline."""
        parts = [
            self.sources and f"source {' or '.join(self.sources)}",
            self.files and f"file {' or '.join(self.paths)}",
            self.articles and f"{count(len(self.articles), 'article')} by name",
            self.first and f"from {self.first}",
            self.last and f"to {self.last}",
        ]
        return storable(", ".join(str(part) for part in parts if part))

    @property
    def period(self) -> Period | None:
        return Period.between(self.first, self.last)

    @property
    def paths(self) -> list[str]:
        """As the ledger has them. The files themselves may be gone."""
        return [_ledger_name(name) for name in self.files]

    @property
    def whole_paths(self) -> list[str]:
        return [] if self.sources or self.articles or self.period else self.paths

    def covers(self, sources: Iterable[str | None], names: Sequence[str], day: date | None) -> bool:
        """Whether a text that is of no stored article, and so of no file, is chosen."""
        outlets = {outlet_key(name) for name in (*sources, *map(host, names)) if name}
        conditions = (
            (self.sources, not outlets.isdisjoint(map(outlet_key, self.sources))),
            (self.articles, not set(map(name_key, names)).isdisjoint(map(name_key, self.articles))),
            (self.period, day and self.period and self.period.first <= day <= self.period.last),
        )
        return not self.files and all(holds for given, holds in conditions if given)


def outlet_key(source: str) -> str:
    return source.strip().casefold().removeprefix("www.")


def name_key(name: str) -> str:
    return canonical_url(name) or name.strip()


def choose(cursor: Cursor, selection: Selection) -> None:
    outlets = set(map(outlet_key, selection.sources))
    sources = [name for name in choosing.sources(cursor) if outlet_key(name) in outlets]
    named = _article_ids(cursor, selection.articles)
    entries = [number for path in selection.paths for number in _entries(cursor, path)]
    choosing.choose(
        cursor,
        sources if selection.sources else None,
        entries if selection.files else None,
        named if selection.articles else None,
        selection.period,
    )


def require_known(cursor: Cursor, selection: Selection, met: set[str]) -> None:
    """A misspelt name must not pass for done. `met` are the keys of the loose texts' names."""
    stored = {outlet_key(name): name for name in choosing.sources(cursor)}
    for name in selection.sources:
        if outlet_key(name) not in stored and outlet_key(name) not in met:
            close = [stored[key] for key in get_close_matches(outlet_key(name), stored)]
            advice = f" Did you mean {' or '.join(close)}?" if close else ""
            raise ProtestwireError(f"Nothing stored has the source {name}.{advice}")
    for name in selection.articles:
        if name_key(name) not in met and not _article_ids(cursor, [name]):
            raise ProtestwireError(f"No stored article has the article_id or URL {name}.")


def _article_ids(cursor: Cursor, names: Sequence[str]) -> list[str]:
    keys = {name_key(storable(name)) for name in names}
    hosts = [site for name in names if (site := host(storable(name)))]
    addresses = choosing.addresses_at(cursor, hosts) if hosts else []
    found = [article_id for article_id, url in addresses if name_key(url) in keys]
    return found + choosing.stored_among(cursor, sorted(keys))


def _entries(cursor: Cursor, path: str) -> list[int]:
    checksum = checksum_of(Path(path)) if os.path.isfile(path) else None  # noqa: PTH113
    entries = choosing.ledger_entries(cursor, path, checksum)
    if not entries and not choosing.was_unreadable(cursor, path):
        raise ProtestwireError(f"No file has been loaded from {path}. See the table files.")
    return entries


def _ledger_name(given: str) -> str:
    name = given.removeprefix("file://")
    if "://" in name:
        url_secrets.refuse_logins(name)
        return storable(url_secrets.hide(name)).rstrip("/")
    path = os.path.realpath(os.path.expanduser(name))  # noqa: PTH111
    return file_name(Path(path)).rstrip("/")
