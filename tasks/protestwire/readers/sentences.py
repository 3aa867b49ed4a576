"""Files of sentences, to classify or to learn from. One bad row stops the whole file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.models.labels import LabelledSentence, split_of_article
from protestwire.models.splits import most_asked
from protestwire.readers.base import LONGEST_TEXT, Rejected, UnreadableFileError
from protestwire.readers.columns import Fields
from protestwire.readers.formats import read_rows
from protestwire.readers.label_rows import COLUMNS, LabelRow, is_counter, label_row, place_of
from protestwire.text.cleaning import storable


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
    paths: Sequence[Path], encoding: str | None = None
) -> list[LabelledSentence]:
    """The rows of all the files. An id such as 7 names another article in each of them."""
    rows = [
        ((row.article, number if is_counter(row.article or "") else 0, row.exported_article), row)
        for number, path in enumerate(paths)
        for row in read_label_rows(path, encoding)
        if not row.is_withheld
    ]
    articles: dict[object, str] = {}
    namesakes: Counter[str] = Counter()
    asked: dict[object, Counter[str]] = defaultdict(Counter)
    for key, row in rows:
        if row.article and key not in articles:
            namesakes[row.article] += 1
            nth = namesakes[row.article]
            articles[key] = row.article if nth == 1 else f"{row.article} #{nth}"
        if row.article and row.split:
            asked[key][row.split] += 1
    return [
        LabelledSentence(
            row.text,
            row.is_event,
            row.kind,
            row.split or most_asked(asked[key]) or split_of_article(row.article or row.text),
            articles.get(key),
            row.position,
            row.source,
            row.country,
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
            given = next(fields.values[name] for name in COLUMNS.text if name in fields.values)
            text = given if isinstance(given, str) else fields.text(COLUMNS.text) or ""
            if len(text) > LONGEST_TEXT:
                raise ProtestwireError(f"{where}: longer than {LONGEST_TEXT:,} characters.")
            yield where, storable(text), fields
    except UnreadableFileError as error:
        raise ProtestwireError(f"Cannot read {path}: {error}.") from error
