"""Scoring a model on labelled sentences."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.evaluation.fairness import unseen
from protestwire.readers.labelled.sentences import (
    read_labelled,
    read_labelled_files,
)
from protestwire.schema.labels import LabelledSentence
from protestwire.settings import Settings
from protestwire.stages.registry import locate_model
from protestwire.store.database import Database, open_database
from protestwire.workflows.destinations import check_destinations, is_same_file
from protestwire.workflows.labels import importing

if TYPE_CHECKING:
    from protestwire.reports.evaluation import EvaluationReport


@dataclass(frozen=True)
class Scoring:
    model: Path
    labelled: Sequence[LabelledSentence]
    # Where the labels are from, in words.
    origin: str = ""
    by: Sequence[str] = ()
    against: Path | None = None

    @property
    def has_unseen(self) -> bool:
        return bool(unseen(self.labelled, saved.seen_sentences(self.model)))

    def report(self, settings: Settings, keeps_seen: bool = False) -> "EvaluationReport":
        # Imported here, so that a mistake is reported before the model's libraries load.
        from protestwire.reports.evaluation import make_report

        return make_report(
            self.model, self.labelled, settings, self.by or None, self.against, keeps_seen
        )

    def as_json(self, report: "EvaluationReport") -> str:
        return json.dumps({"labels": self.origin, **report.as_json()}, indent=2, allow_nan=False)


def prepare(
    settings: Settings,
    files: Sequence[Path],
    model_name: str | None,
    against: str | None,
    split: str | None,
    by: Sequence[str],
    encoding: str | None,
    outputs: Sequence[Path],
) -> Scoring:
    """Without files, on the database's test split. Writing `outputs` must destroy no input."""
    check_destinations(outputs, files)
    _refuse_to_replace_labels(outputs, encoding)
    with nullcontext() if files else open_database(settings) as database:
        folder = locate_model(model_name, database or settings)
        other = locate_model(against, database or settings) if against else None
        if database:
            labelled = _from_database(database, split or "test")
            origin = f"the {split or 'test'} split of the database's labels"
        else:
            labelled = _from_files(files, split, encoding)
            origin = ", ".join(path.name for path in files) + (f" ({split} split)" if split else "")
    check_destinations(outputs, [*folder.iterdir(), *(other.iterdir() if other else ())])
    for field in by:
        if not any(getattr(row, field) for row in labelled):
            raise ProtestwireError(f"No label has a {field}. Add that column, or leave out --by.")
    return Scoring(folder, labelled, origin, by, other)


def _refuse_to_replace_labels(outputs: Sequence[Path], encoding: str | None) -> None:
    """`evaluate --json labels.jsonl` is easily typed, taking --json for a switch."""
    for path in outputs:
        try:
            holds_labels = bool(read_labelled(path, encoding))
        except ProtestwireError:
            continue
        if holds_labels:
            raise ProtestwireError(
                f"{path} holds labels, which would be lost. "
                "After --json and --html, name the file to write."
            )


def _from_files(
    paths: Sequence[Path], split: str | None, encoding: str | None
) -> list[LabelledSentence]:
    for index, path in enumerate(paths):
        if any(is_same_file(path, earlier) for earlier in paths[:index]):
            raise ProtestwireError(f"{path} is given twice, so it would count twice.")
    # ProtestNews has a file for each country, and no column that says so.
    rows = read_labelled_files(paths, encoding, file_is_source=len(paths) > 1)
    labelled = [row for row in rows if split in (None, row.split)]
    if not labelled:
        names, verb = ", ".join(map(str, paths)), "have" if len(paths) > 1 else "has"
        where = f" in the {split} split" if split else ""
        raise ProtestwireError(f"{names} {verb} no sentences to score{where}.")
    return labelled


def _from_database(database: Database, split: str) -> list[LabelledSentence]:
    with database.transaction() as cursor:
        labelled = importing.in_use(cursor, (split,))
    if not labelled:
        raise ProtestwireError(
            f"The database has no labels in the {split} split. Give a file of labelled sentences, "
            f"or add some with: protestwire labels import FILE --split {split}"
        )
    return labelled
