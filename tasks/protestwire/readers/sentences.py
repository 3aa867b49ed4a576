"""Files of sentences, to classify or to learn from. One bad row stops the whole file."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.models.labels import KINDS, SPLITS, LabelledSentence, split_of_article
from protestwire.readers.base import LONGEST_TEXT, Rejected, UnreadableFileError
from protestwire.readers.columns import Columns, Fields, names, normalise
from protestwire.readers.formats import read_rows
from protestwire.text.cleaning import storable

COLUMNS = Columns(
    text=names("sentence text"),
    html=(),
    id=names("article_id"),
    other=names("label kind split position sent_num country"),
    no_text_advice="call it `sentence`",
)
# 2 marks a planned event, which is not yet one.
LABELS = {"1": True, "true": True, "yes": True, "0": False, "2": False, "false": False, "no": False}
SPLIT_NAMES = {split: split for split in SPLITS} | dict.fromkeys(("val", "valid", "dev"), SPLITS[1])


@dataclass(frozen=True)
class SentenceRow:
    text: str
    article_id: object


def read_sentences(path: Path, encoding: str | None = None) -> list[SentenceRow]:
    return [
        SentenceRow(text, fields.values.get(COLUMNS.id[0]))
        for _, text, fields in _rows(path, encoding)
    ]


def read_labelled(path: Path, encoding: str | None = None) -> list[LabelledSentence]:
    labelled = []
    for record, text, fields in _rows(path, encoding):
        where = f"{path}, record {record}"
        label = str(fields.values.get("label", "")).strip().lower().removesuffix(".0")
        if label not in LABELS:
            raise ProtestwireError(f"{where}: `label` must be 0, 1 or 2, not {label[:40]!r}.")
        if not text.strip():
            raise ProtestwireError(f"{where}: the sentence is empty.")
        kind = _choice(fields, "kind", {normalise(kind): kind for kind in KINDS}, where)
        article = fields.line(COLUMNS.id) or fields.line(COLUMNS.url)
        split = _choice(fields, "split", SPLIT_NAMES, where) or split_of_article(article or text)
        position = fields.line(names("position sent_num"))
        is_event = LABELS[label]
        labelled.append(
            LabelledSentence(
                text,
                is_event,
                kind if is_event else None,
                split,
                article,
                int(position) if position and position.isdecimal() else None,
                fields.line(COLUMNS.source),
                fields.line(("country",)),
            )
        )
    return labelled


def _choice(fields: Fields, column: str, choices: dict[str, str], where: str) -> str | None:
    written = fields.line((column,))
    if written and normalise(written) not in choices:
        allowed = ", ".join(dict.fromkeys(choices.values()))
        raise ProtestwireError(
            f"{where}: `{column}` must be one of {allowed}, not {written[:40]!r}."
        )
    return choices[normalise(written)] if written else None


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[int, str, Fields]]:
    if not path.is_file():
        raise ProtestwireError(f"{path} is not a regular file. Save the sentences to one.")
    try:
        for row in read_rows(path, COLUMNS, encoding):
            where = f"{path}, record {row.record}"
            if isinstance(row, Rejected):
                raise ProtestwireError(f"{where}: {row.reason}.")
            fields = Fields(row.fields)
            if not fields.has(COLUMNS.text):
                raise ProtestwireError(f"{where}: there is no `sentence`.")
            given = next(fields.values[name] for name in COLUMNS.text if name in fields.values)
            text = given if isinstance(given, str) else fields.text(COLUMNS.text) or ""
            if len(text) > LONGEST_TEXT:
                raise ProtestwireError(f"{where}: longer than {LONGEST_TEXT:,} characters.")
            yield row.record, storable(text), fields
    except UnreadableFileError as error:
        raise ProtestwireError(f"Cannot read {path}: {error}.") from error
