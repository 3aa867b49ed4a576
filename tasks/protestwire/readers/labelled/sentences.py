"""Files of sentences, to classify or to learn from. One bad row stops the whole file."""

import logging
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.readers.base import LONGEST_TEXT, Rejected, UnreadableFileError
from protestwire.readers.columns import Fields
from protestwire.readers.formats import read_rows
from protestwire.readers.labelled.label_rows import (
    COLUMNS,
    LabelRow,
    is_counter,
    label_row,
    place_of,
)
from protestwire.schema.labels import LabelledSentence, split_of_article
from protestwire.text.cleaning import storable
from protestwire.text.copies import copy_groups
from protestwire.text.splits import most_asked

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SentenceRow:
    text: str
    article_id: object
    article: str | None = None
    position: int | None = None


def read_sentences(path: Path, encoding: str | None = None) -> list[SentenceRow]:
    return [
        SentenceRow(text, fields.values.get(COLUMNS.id[0]), *place_of(fields))
        for _, text, fields in _rows(path, encoding)
    ]


def read_label_rows(path: Path, encoding: str | None = None) -> list[LabelRow]:
    return [label_row(*row) for row in _rows(path, encoding)]


def read_labelled(path: Path, encoding: str | None = None) -> list[LabelledSentence]:
    return read_labelled_files([path], encoding)


def read_labelled_files(
    paths: Sequence[Path], encoding: str | None = None, *, file_is_source: bool = False
) -> list[LabelledSentence]:
    """Each sentence once, however many labelled it. An id such as 7 is each file's own."""
    opinions: dict[Hashable, list[LabelRow]] = defaultdict(list)
    article_keys: dict[Hashable, Hashable] = {}
    for number, path in enumerate({path.resolve(): path for path in paths}.values()):
        repeats: Counter[Hashable] = Counter()
        for row in read_label_rows(path, encoding):
            if row.is_withheld:
                continue
            key = row.article, number if is_counter(row.article or "") else 0, row.exported_article
            # What one labeller has twice in a file stands twice in the news.
            place = key, row.position, row.text, None if row.article else row.split
            repeats[place, row.labeller, row.origin] += 1
            sentence = place, repeats[place, row.labeller, row.origin]
            source = row.source or (str(path) if file_is_source else None)
            opinions[sentence].append(replace(row, source=source))
            article_keys[sentence] = key
    return _placed([(article_keys[key], _settled(rows)) for key, rows in opinions.items()])


def _settled(rows: list[LabelRow]) -> LabelRow:
    """As in the database: a final label, else the majority, else the latest."""
    in_time = sorted(rows, key=lambda row: row.labelled_at.timestamp() if row.labelled_at else 0)
    voters = {row.labeller: row for row in in_time}
    latest = [row for row in in_time if voters[row.labeller] is row]
    votes = Counter(row.is_event for row in latest)
    decided = max(
        reversed(latest), key=lambda row: (row.is_final, row.is_final or votes[row.is_event])
    )
    kinds = [row.kind for row in (*latest, decided) if row.kind and decided.is_event]
    return replace(decided, kind=kinds[-1] if kinds else None)


def _placed(rows: list[tuple[Hashable, LabelRow]]) -> list[LabelledSentence]:
    articles: dict[Hashable, str] = {}
    namesakes: Counter[str] = Counter()
    asked: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for key, row in rows:
        if row.article and key not in articles:
            namesakes[row.article] += 1
            nth = namesakes[row.article]
            articles[key] = row.article if nth == 1 else f"{row.article} #{nth}"
        if row.article and row.split:
            asked[key][row.split] += 1
    if divided := [articles[key] for key, splits in asked.items() if len(splits) > 1]:
        log.warning(
            "Articles with rows in several splits: %d, such as %s. Each goes whole to the split "
            "that most of its rows name.",
            len(divided),
            divided[0],
        )
    # Without an article or a split, a sentence goes where its copies go.
    groups = copy_groups(row.text for _, row in rows if not row.article and not row.split)
    return [
        LabelledSentence(
            row.text,
            row.is_event,
            row.kind,
            most_asked(asked[key])
            or row.split
            or split_of_article(row.article or groups[row.text]),
            articles.get(key),
            row.position,
            row.source,
            row.country,
            row.soft_label,
            row.weight,
        )
        for key, row in rows
    ]


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[str, str, Fields]]:
    if not path.is_file():
        raise ProtestwireError(f"{path} is not a regular file. Save the sentences to one.")
    try:
        for row in read_rows(path, COLUMNS, encoding):
            where = f"{path}, record {row.record}"
            if isinstance(row, Rejected):
                raise ProtestwireError(f"{where}: {row.reason}.")
            fields = Fields(row.fields)
            if not fields.has(COLUMNS.text):
                advice = " Give each sentence a row." if fields.has(("sentences",)) else ""
                raise ProtestwireError(f"{where}: there is no `sentence`.{advice}")
            if fields.is_total() and fields.has(("label",)):
                continue
            given = next(fields.values[name] for name in COLUMNS.text if name in fields.values)
            text = given if isinstance(given, str) else fields.text(COLUMNS.text) or ""
            if len(text) > LONGEST_TEXT:
                raise ProtestwireError(f"{where}: longer than {LONGEST_TEXT:,} characters.")
            yield where, storable(text), fields
    except UnreadableFileError as error:
        raise ProtestwireError(f"Cannot read {path}: {error}.") from error
