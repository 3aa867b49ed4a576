"""What one row of a file of labels says."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from protestwire.errors import ProtestwireError
from protestwire.readers.columns import Columns, Fields, Names, names, normalise
from protestwire.schema.labels import KINDS, SPLITS

POSITION = names("position sent_num")
LABELLER = names("labeller labeler annotator coder")
# Only `labels export` writes this column.
EXPORTED_ARTICLE = names("labelled_article_id")
COLUMNS = Columns(
    text=names("sentence text"),
    html=(),
    id=names("article_id doc_id document_id"),
    other=names("label kind split country origin is_final soft_label") + POSITION + LABELLER,
    no_text_advice="call it `sentence`",
)
YES_OR_NO = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
# 2 marks a planned event, which is not yet one.
LABELS = YES_OR_NO | {"2": False}
SPLIT_NAMES = {split: split for split in SPLITS} | dict.fromkeys(("val", "valid", "dev"), SPLITS[1])

# A column with gaps comes out of pandas as 17.0, and a formatted one out of Excel as 17,00.
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0{1,2}")
_COUNTER = re.compile(r"\D{0,12}\d{1,5}|.{1,3}")
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


@dataclass(frozen=True)
class LabelRow:
    """`where` names the file and record. `article` is the article's id, else its URL."""

    where: str
    text: str
    is_event: bool
    kind: str | None
    split: str | None
    article: str | None
    url: str | None
    position: int | None
    source: str | None
    country: str | None
    origin: str | None
    labeller: str | None
    is_final: bool
    exported_article: str | None = None
    is_withheld: bool = False
    labelled_at: datetime | None = None
    soft_label: float | None = None
    weight: float = 1.0


def is_counter(article: str) -> bool:
    """Whether another file may well use this id for another article: 7, doc-12."""
    return _COUNTER.fullmatch(article) is not None and "/" not in article


def escaped(cell: str) -> str:
    """Safe in a spreadsheet, in a way that reading an export undoes."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def label_row(where: str, text: str, fields: Fields) -> LabelRow:
    if not fields.has(("label",)):
        raise ProtestwireError(f"{where}: there is no `label`.")
    label = _whole(str(fields.values["label"]).strip().lower())
    if label not in LABELS:
        raise ProtestwireError(f"{where}: `label` must be 0, 1 or 2, not {label[:40]!r}.")
    if not text.strip():
        raise ProtestwireError(f"{where}: the sentence is empty.")
    exported_article = fields.line(EXPORTED_ARTICLE)
    # JSON keeps this number a number, and needs no escapes.
    if exported_article and isinstance(fields.values[EXPORTED_ARTICLE[0]], str):
        text = _unescaped(text)
        fields = Fields({name: _unescaped(str(cell)) for name, cell in fields.values.items()})
    kind = _choice(fields, "kind", {normalise(kind): kind for kind in KINDS}, where)
    url = fields.line(COLUMNS.url)
    return LabelRow(
        where=where,
        text=text,
        is_event=LABELS[label],
        kind=kind if LABELS[label] else None,
        split=_choice(fields, "split", SPLIT_NAMES, where),
        article=_whole(fields.line(COLUMNS.id) or "") or url,
        url=url,
        position=_position(fields, where),
        source=fields.line(COLUMNS.source),
        country=fields.line(("country",)),
        origin=fields.line(("origin",)),
        labeller=fields.line(LABELLER),
        is_final=_flag(fields, "is_final", where),
        exported_article=exported_article,
        is_withheld=bool(exported_article) and _flag(fields, "is_withheld", where),
        labelled_at=_time(fields, names("labelled_at"), where) if exported_article else None,
        soft_label=_probability(fields, where),
        weight=_weight(fields, where) if exported_article else 1.0,
    )


def place_of(fields: Fields) -> tuple[str | None, int | None]:
    """The article and position of a row to classify, in which `position` may mean anything."""
    position = _whole(fields.line(POSITION) or "")
    article = _whole(fields.line(COLUMNS.id) or "") or fields.line(COLUMNS.url)
    return article, int(position) if re.fullmatch(r"\d{1,9}", position) else None


def _whole(written: str) -> str:
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(written)) else written


def _position(fields: Fields, where: str) -> int | None:
    written = fields.line(POSITION)
    if written and not re.fullmatch(r"\d{1,9}", _whole(written)):
        raise ProtestwireError(
            f"{where}: `position` or `sent_num` must be a whole number from 0, not "
            f"{written[:40]!r}. If the column means something else, rename it."
        )
    return int(_whole(written)) if written else None


def _probability(fields: Fields, where: str) -> float | None:
    if not (written := fields.line(names("soft_label"))):
        return None
    with suppress(ValueError):
        if 0 <= (probability := float(written.replace(",", "."))) <= 1:
            return probability
    raise ProtestwireError(f"{where}: `soft_label` must be from 0 to 1, not {written[:40]!r}.")


def _weight(fields: Fields, where: str) -> float:
    written = fields.line(("weight",)) or "1"
    with suppress(ValueError):
        if 0 < (weight := float(written.replace(",", "."))) < math.inf:
            return weight
    raise ProtestwireError(f"{where}: `weight` must be a number above 0, not {written[:40]!r}.")


def _flag(fields: Fields, column: str, where: str) -> bool:
    written = _whole(fields.line(names(column)) or "0").lower()
    if written not in YES_OR_NO:
        raise ProtestwireError(f"{where}: `{column}` must be 0 or 1, not {written[:40]!r}.")
    return fields.values.get(normalise(column)) is True or YES_OR_NO[written]


def _time(fields: Fields, column: Names, where: str) -> datetime | None:
    if not (written := fields.line(column)):
        return None
    try:
        time = datetime.fromisoformat(written)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ProtestwireError(
            f"{where}: `labelled_at` must be like 2021-04-25T09:30Z, not {written[:40]!r}. "
            "Correct it, or delete the column."
        ) from None


def _choice(fields: Fields, column: str, choices: dict[str, str], where: str) -> str | None:
    written = fields.line((column,))
    if written and normalise(written) not in choices:
        allowed = ", ".join(dict.fromkeys(choices.values()))
        raise ProtestwireError(
            f"{where}: `{column}` must be one of {allowed}, not {written[:40]!r}."
        )
    return choices[normalise(written)] if written else None
