"""corrections.jsonl: all that people did, without the articles' words and without their logins.

Each line is a row of the `table` that it names. The rows of a table stand together.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

from protestwire.exports.release.quoting import Piece, Quoter, windows
from protestwire.exports.release.screening import is_prose
from protestwire.schema.labels import sentence_key
from protestwire.store import sentences
from protestwire.store.database import Cursor, NamedRow
from protestwire.store.events import own_places
from protestwire.store.ingest import outlets
from protestwire.store.releases import carried, contents, groupings

FILE = "corrections.jsonl"
# Beside those of `CARRIED`.
OUTLETS, TOWNS, LABELS, REPORTS, ARTICLES = "outlets", "own_places", "labels", "reports", "articles"


def write(cursor: Cursor, path: Path) -> Counter[str]:
    """Returns the number of rows of each table."""
    counts: Counter[str] = Counter()
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for table, row in _Writer(cursor).rows():
            known = {name: value for name, value in row.items() if value is not None}
            file.write(json.dumps({"table": table, **known}, separators=(",", ":")) + "\n")
            counts[table] += 1
    return counts


def read(path: Path, table: str) -> Iterator[NamedRow]:
    start = f'{{"table":"{table}",'
    with path.open(encoding="utf-8") as file:
        for line in file:
            if line.startswith(start):
                row = json.loads(line)
                del row["table"]
                yield row


def with_words(cursor: Cursor, quoter: Quoter, table: str, row: NamedRow) -> NamedRow:
    """As it was in the database that it came from."""
    for name in carried.PHRASES.union(("sentence_texts", "words", "text")).intersection(row):
        value = row[name]
        is_one = isinstance(value, dict)
        row[name] = quoter.read(value["pieces"]) if is_one else list(map(quoter.read, value))
    if table == "pinned_reports":
        texts = sentences.by_article(cursor, [row["article_id"]]).get(row["article_id"], [])
        others = set(row.pop("sentences_of_other_events"))
        row["dismissed_keys"] = [
            sentence_key(one) for at, one in enumerate(texts) if at not in others
        ]
    return row


class _Writer:
    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.quoter = Quoter(partial(contents.words_of, cursor))
        self.people: dict[str, str] = defaultdict(lambda: f"person {len(self.people) + 1}")
        self.quoting = cache(lambda text: contents.articles_quoting(cursor, windows(text)))

    def rows(self) -> Iterator[tuple[str, NamedRow]]:
        cursor, quoter = self.cursor, self.quoter
        for outlet, _ in outlets.with_article_counts(cursor):
            if outlet.is_country_set or outlet.is_time_zone_set:
                yield OUTLETS, asdict(outlet)
        for town in own_places.listed(cursor):
            yield TOWNS, asdict(town)
        for table in carried.CARRIED:
            for row in carried.rows(cursor, table):
                if table.name == "pinned_reports" and not self._quote_pin(row):
                    continue
                if table.name in carried.NEEDING_ARTICLES:
                    quoter.needed.add(row["article_id"])
                yield table.name, self._unsigned(self._quoted(row))
        for row in contents.labels(cursor):
            # The label of a sentence that has been edited away is in no event.
            if pieces := quoter.whole(row["text"], [row["article_id"]]):
                yield LABELS, self._unsigned(row | {"text": {"pieces": pieces}})
        for row in groupings.rows(cursor):
            yield REPORTS, row
        for article_id in sorted(quoter.needed):
            yield ARTICLES, {"article_id": article_id, "sha256": quoter.checksum(article_id)}

    def _unsigned(self, row: NamedRow) -> NamedRow:
        return {k: self.people[v] if v and k in carried.PEOPLE else v for k, v in row.items()}

    def _quoted(self, row: NamedRow) -> NamedRow:
        article_ids = row.pop("_articles", [])
        corrected = row.get("corrected_fields", ())
        for name in sorted(carried.PHRASES.intersection(row)):
            is_typed = name.removesuffix("_text") in corrected or bool(row.get("is_added"))
            quote = partial(self._quote, article_ids, is_typed, name in carried.NAMES)
            value: Any = row[name]
            if isinstance(value, list):
                row[name] = list(filter(None, map(quote, value)))
            elif value is not None:
                # A size without its words would be read back as no size.
                row[name] = {"pieces": quote(value) or ["…"]}
        return row

    def _quote(
        self, article_ids: list[str], is_typed: bool, is_name: bool, text: str
    ) -> list[Piece] | None:
        """The coder's words from an earlier version of an article are left out."""
        if found := self.quoter.whole(text, article_ids):
            return found
        sources = [*self.quoting(text), *article_ids]
        return self.quoter.in_pieces(
            text, sources, may_spell=is_typed or (is_name and not is_prose(text))
        )

    def _quote_pin(self, row: NamedRow) -> bool:
        """False if its article no longer tells of the event."""
        own, live = [row["article_id"]], row.pop("_live")
        seen = [self.quoter.whole(text, own) for text in row["sentence_texts"]]
        if not all(seen):
            if not live:
                return False
            # The article has been edited since, and the pin has followed its sentences.
            seen = [self.quoter.whole(text, own) for text in live["sentence_texts"]]
            row |= {"positions": live["positions"], "spans": []}
        row["sentence_texts"] = seen
        row["words"] = list(filter(None, (self.quoter.whole(word, own) for word in row["words"])))
        dismissed = set(row.pop("dismissed_keys"))
        texts = sentences.by_article(self.cursor, own).get(own[0], [])
        row["sentences_of_other_events"] = [
            at for at, text in enumerate(texts) if sentence_key(text) not in dismissed
        ]
        return all(seen)
