"""From the database's labels to a candidate in the registry."""

import hashlib
import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from protestwire import settings
from protestwire.models import catalogue
from protestwire.models.labels import LabelledSentence, fingerprint
from protestwire.models.recipe import Recipe
from protestwire.stages import labels, registry
from protestwire.store import models, retrainings
from protestwire.store.database import Cursor, Database

log = logging.getLogger(__name__)

FEWEST_LABELS = {"train": 50, "validation": 2}
FEWEST_TO_START_AFRESH = 2_000
# Not all: removing a few wrong labels must not tie a model to the one that learnt them.
SHARE_OF_FOUNDATION_TO_START_AFRESH = 0.8


@dataclass(frozen=True)
class Skipped:
    reason: str


@dataclass(frozen=True)
class Plan:
    labelled: list[LabelledSentence]
    recipe: Recipe
    start_from: Path | None
    foundation_sentences: int
    description: str


def plan(database: Database, spec: str | None = None) -> Plan | Skipped:
    """`spec`, else PROTESTWIRE_RETRAIN_SPEC, replaces the current model's recipe."""
    spec = spec or settings.retraining_spec()
    asked = Recipe.from_spec(spec) if spec else None
    with database.transaction() as cursor:
        labelled = labels.in_use(cursor, ("train", "validation"))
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
    database: Database,
    spec: str | None = None,
    on_step: Callable[[int, int], None] = lambda done, total: None,
) -> models.Model | Skipped:
    with retrainings.alone(database):
        planned = plan(database, spec)
        if isinstance(planned, Skipped):
            return planned
        log.info("%s", planned.description)
        labels_now = fingerprint(planned.labelled)
        # Kept until it is registered, so that a retry does not train it again.
        workshop = settings.home() / "retraining"
        job = repr((labels_now, planned.recipe, planned.start_from)).encode()
        with database.transaction() as cursor:
            folder = workshop / hashlib.sha256(job).hexdigest()[:16] / _free_name(cursor)
        # An interrupted training leaves a usable model too, but only of its early epochs.
        finished = folder.with_suffix(".finished")
        if not finished.exists():
            from protestwire.models.training import train

            shutil.rmtree(workshop, ignore_errors=True)
            train(planned.labelled, planned.recipe, folder, on_step, start_from=planned.start_from)
            finished.touch()
        candidate = registry.register(
            database,
            folder,
            is_candidate=True,
            labels_fingerprint=labels_now,
            foundation_sentences=planned.foundation_sentences,
        )
        shutil.rmtree(workshop, ignore_errors=True)
    log.info("Registered %s", candidate.version)
    return candidate


def _free_name(cursor: Cursor) -> str:
    names = (f"retrained-{number}" for number in count(retrainings.next_number(cursor)))
    return next(
        name for name in names if not models.find(cursor, name) and not catalogue.trained_here(name)
    )
