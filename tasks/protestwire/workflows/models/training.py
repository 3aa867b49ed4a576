"""Training a model that a person asks for, and keeping it in the home."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from protestwire.errors import ProtestwireError
from protestwire.models.catalogue import folder_for_new_model
from protestwire.models.recipe import Recipe
from protestwire.models.saved import SENTENCES, read_manifest
from protestwire.models.training import trainer
from protestwire.readers.labelled.sentences import (
    read_labelled_files,
)
from protestwire.schema.labels import LabelledSentence
from protestwire.schema.progress import OnProgress
from protestwire.settings import Settings
from protestwire.stages import registry
from protestwire.stages.registry import locate_model
from protestwire.store.database import open_database, open_database_if_any
from protestwire.workflows.labels import importing


@dataclass(frozen=True)
class TrainingPlan:
    folder: Path
    recipe: Recipe
    start_from: Path | None
    labelled: list[LabelledSentence]

    @property
    def held_out(self) -> list[LabelledSentence]:
        return [sentence for sentence in self.labelled if sentence.split == "test"]


def plan(
    settings: Settings,
    files: Sequence[Path],
    name: str | None,
    spec: str | None,
    start: str | None,
    encoding: str | None,
    changes: dict[str, Any],
) -> TrainingPlan:
    """Finds what would be refused before the long work. `changes` are fields of the recipe."""
    folder, start_from = folders_for_training(settings, name, start, SENTENCES)
    recipe = _recipe(spec, start_from, changes)
    recipe.require_extras()
    return TrainingPlan(folder, recipe, start_from, labels_to_learn(files, encoding, settings))


def folders_for_training(
    settings: Settings, name: str | None, start: str | None, start_task: str | None = None
) -> tuple[Path, Path | None]:
    """The new model's, and that of the model to start from."""
    folder = folder_for_new_model(name or f"model-{datetime.now():%Y%m%d-%H%M%S}", settings)
    with open_database_if_any(settings) as database:
        registry.require_free_name(database, folder.name)
        start_from = locate_model(start, database or settings, start_task) if start else None
    return folder, start_from


def train(settings: Settings, planned: TrainingPlan, report: OnProgress) -> None:
    trainer.train(
        planned.labelled,
        planned.recipe,
        planned.folder,
        partial(report, "Training steps"),
        start_from=planned.start_from,
        device=settings.device,
    )


def register(settings: Settings, folder: Path) -> bool:
    """False if there is no database to keep it in."""
    with open_database_if_any(settings) as database:
        if database:
            registry.register(database, folder)
        return database is not None


def _recipe(spec: str | None, start_from: Path | None, given: dict[str, Any]) -> Recipe:
    if start_from and not spec:
        return replace(Recipe.of_model(read_manifest(start_from).training), **given)
    return Recipe.from_spec(spec or Recipe().spec, **given)


def labels_to_learn(
    files: Sequence[Path], encoding: str | None, settings: Settings
) -> list[LabelledSentence]:
    """Those of the files or, without any, those of the database."""
    if files:
        return read_labelled_files(files, encoding)
    with open_database(settings) as database, database.transaction() as cursor:
        labelled = importing.in_use(cursor)
    if not labelled:
        raise ProtestwireError(
            "The database has no labels. Name a file of them, or: protestwire labels import FILE"
        )
    return labelled
