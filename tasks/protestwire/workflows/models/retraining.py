"""From the database's labels to a candidate sentence model in the registry."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from protestwire.models.recipe import Recipe
from protestwire.models.saved import SENTENCES
from protestwire.schema.labels import LabelledSentence, fingerprint
from protestwire.settings import Settings
from protestwire.stages import registry
from protestwire.store.database import Database
from protestwire.store.models import models, retrainings
from protestwire.workflows.labels import importing
from protestwire.workflows.models.candidates import OnStep, Skipped, make_candidate

FEWEST_LABELS = {"train": 50, "validation": 2}
FEWEST_TO_START_AFRESH = 2_000
# Not all: removing a few wrong labels must not tie a model to the one that learnt them.
SHARE_OF_FOUNDATION_TO_START_AFRESH = 0.8


@dataclass(frozen=True)
class Plan:
    labelled: list[LabelledSentence]
    recipe: Recipe
    start_from: Path | None
    foundation_sentences: int
    description: str

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.labelled)

    def train(self, folder: Path, settings: Settings, on_step: OnStep) -> None:
        from protestwire.models.training.trainer import train

        start, device = self.start_from, settings.device
        train(self.labelled, self.recipe, folder, on_step, start_from=start, device=device)


def plan(database: Database, spec: str | None = None) -> Plan | Skipped:
    """`spec`, else PROTESTWIRE_RETRAIN_SPEC, replaces the current model's recipe."""
    spec = spec or database.settings.retraining_spec
    asked = Recipe.from_spec(spec) if spec else None
    with database.transaction() as cursor:
        labelled = importing.in_use(cursor, ("train", "validation"))
    if obstacle := _obstacle(labelled):
        return Skipped(
            f"{obstacle} Add labels on the Review page or with `protestwire labels import`."
        )
    labels_now = fingerprint(labelled)
    current = registry.incumbent(database)
    manifest = current.manifest
    with database.transaction() as cursor:
        latest = retrainings.latest(cursor, asked.spec if asked else manifest.spec)
        foundation = registry.foundation_of(cursor, manifest)
    if latest and latest[1] == labels_now:
        return Skipped(f"There are no new labels since {latest[0]} was trained.")

    is_same_spec = asked is None or asked.spec == manifest.spec
    if is_same_spec and manifest.training.get("data_checksum") == labels_now:
        return Skipped(f"There are no new labels since {manifest.version} was trained.")
    recipe = asked if asked and not is_same_spec else Recipe.of_model(manifest.training)
    # A sample that suited an experiment would leave new labels out.
    recipe = replace(recipe, max_sentences=None)
    recipe.require_extras()
    size = sum(row.split == "train" for row in labelled)
    what = f"Training {recipe.spec} on {size:,} labels"
    if is_same_spec and recipe.can_continue and not is_enough_to_start(size, foundation):
        description = f"{what}, continuing from {manifest.version}"
        return Plan(labelled, recipe, current.folder, foundation, description)
    if is_same_spec and manifest.training.get("continued_from"):
        # Its settings were for a short continuation.
        recipe = Recipe.from_spec(manifest.spec)
    return Plan(labelled, recipe, None, 0, f"{what}, from the start")


def _obstacle(labelled: Sequence[LabelledSentence]) -> str | None:
    for split, fewest in FEWEST_LABELS.items():
        classes = [row.is_event for row in labelled if row.split == split]
        if len(classes) < fewest:
            return f"The {split} split has {len(classes)} of the {fewest} labels needed."
        if len(set(classes)) < 2:
            return f"The {split} split has one class only: {'all' if classes[0] else 'no'} events."
    return None


def is_enough_to_start(sentences: int, foundation: int) -> bool:
    """Starting afresh forgets whatever the current model learnt from labels that are not here."""
    needed = SHARE_OF_FOUNDATION_TO_START_AFRESH * foundation
    return sentences >= max(FEWEST_TO_START_AFRESH, needed)


def retrain(
    database: Database, spec: str | None = None, on_step: OnStep = lambda done, total: None
) -> models.Model | Skipped:
    return make_candidate(database, SENTENCES, lambda: plan(database, spec), on_step)
