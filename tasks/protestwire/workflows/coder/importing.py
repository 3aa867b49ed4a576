"""Storing files of texts that users coded."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.readers.labelled.coded import read_coded
from protestwire.readers.labelled.coded_records import record_of
from protestwire.schema.coded import CodedText
from protestwire.schema.labels import sentence_key
from protestwire.stages.registry import user_name
from protestwire.store.database import Database
from protestwire.store.labels import coded_texts
from protestwire.text.cleaning import storable


@dataclass
class ImportedTexts:
    """The counters are by split."""

    added: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    known: Counter[str] = field(default_factory=Counter)
    # Stored texts of the same origins that the files lack.
    absent: int = 0
    # The names of train texts with an event that points to no sentence.
    unlearnable: list[str] = field(default_factory=list)


def import_texts(
    database: Database,
    files: Sequence[Path],
    origin: str | None = None,
    split: str | None = None,
    remove_absent: bool = False,
) -> ImportedTexts:
    """All or none."""
    if origin is not None and not origin.strip():
        raise ProtestwireError("The origin is empty. Give a name, or leave out --origin.")
    by_origin: dict[str, dict[int, CodedText]] = defaultdict(dict)
    for file in files:
        for text in read_coded([file], split):
            _add(by_origin[storable(origin or file.name)], text, file)

    result = ImportedTexts()
    with database.transaction() as cursor:
        coded_texts.lock(cursor)
        for name, texts in by_origin.items():
            stored = coded_texts.of_origin(cursor, name)
            records = {key: record_of(text) for key, text in texts.items()}
            for key, text in texts.items():
                if key not in stored:
                    result.added[text.split] += 1
                else:
                    is_known = records[key] == stored[key]
                    (result.known if is_known else result.changed)[text.split] += 1
                if text.split == "train" and not all(event.sentences for event in text.events):
                    result.unlearnable.append(text.name)
            result.absent += len(stored.keys() - texts)
            coded_texts.put(cursor, name, records, user_name())
            if remove_absent:
                coded_texts.remove(cursor, name, keeping=list(texts))
    return result


def remove_texts(database: Database, origin: str) -> int:
    with database.transaction() as cursor:
        if removed := coded_texts.remove(cursor, storable(origin), keeping=[]):
            return removed
    raise ProtestwireError(
        f"No coded texts have the origin {storable(origin)}. See `protestwire events imported`."
    )


def _add(texts: dict[int, CodedText], text: CodedText, file: Path) -> None:
    """A row for each event would teach, in each, that the other events are none."""
    earlier = texts.setdefault(sentence_key(" ".join(text.sentences)), text)
    if _without_days(earlier) != _without_days(text):
        raise ProtestwireError(
            f"{file}: {text.name} has the text of {earlier.name}, but other events. "
            "List all of a text's events in one record."
        )


def _without_days(text: CodedText) -> list[object]:
    """A reprint's events may be dated from another day."""
    return [replace(event, days=None) for event in text.events]
