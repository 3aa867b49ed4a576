"""Training a candidate for either task, once, and putting it in the registry."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Protocol

from protestwire.models import catalogue
from protestwire.models.saved import CODER, SENTENCES
from protestwire.settings import Settings
from protestwire.stages import registry
from protestwire.store.database import Cursor, Database
from protestwire.store.models import models, retrainings
from protestwire.workflows.models.jobs import note, noting_failure

log = logging.getLogger(__name__)

_NAMES = {SENTENCES: "retrained", CODER: "coder"}
_WORKSHOPS = {SENTENCES: "retraining", CODER: "retraining-coder"}

OnStep = Callable[[int, int], None]


@dataclass(frozen=True)
class Skipped:
    reason: str


class CandidatePlan(Protocol):
    @property
    def description(self) -> str: ...
    @property
    def fingerprint(self) -> str: ...
    @property
    def recipe(self) -> object: ...
    @property
    def start_from(self) -> Path | None: ...
    @property
    def foundation_sentences(self) -> int: ...
    def train(self, folder: Path, settings: Settings, on_step: OnStep) -> None: ...


def checked(
    database: Database, task: str, plan: Callable[[], CandidatePlan | Skipped]
) -> CandidatePlan | Skipped:
    """Leaves word for the Models page if there is nothing to train."""
    with noting_failure(database, task):
        planned = plan()
    if isinstance(planned, Skipped):
        note(database, task, "skipped", planned.reason)
    return planned


def make_candidate(
    database: Database, task: str, plan: Callable[[], CandidatePlan | Skipped], on_step: OnStep
) -> models.Model | Skipped:
    with retrainings.alone(database, task), noting_failure(database, task):
        planned = checked(database, task, plan)
        if isinstance(planned, Skipped):
            return planned
        log.info("%s", planned.description)
        note(database, task, "running", f"{planned.description}.")
        # Kept until it is registered, so that a retry does not train it again.
        workshop = database.settings.in_home(_WORKSHOPS[task])
        job = repr((planned.fingerprint, planned.recipe, planned.start_from)).encode()
        with database.transaction() as cursor:
            name = _free_name(cursor, task, database.settings.home)
        folder = workshop / hashlib.sha256(job).hexdigest()[:16] / name
        # An interrupted training leaves a usable model too, but only of its early epochs.
        finished = folder.with_suffix(".finished")
        if not finished.exists():
            shutil.rmtree(workshop, ignore_errors=True)
            planned.train(folder, database.settings, on_step)
            finished.touch()
        candidate = registry.register(
            database,
            folder,
            is_candidate=True,
            labels_fingerprint=planned.fingerprint,
            foundation_sentences=planned.foundation_sentences,
        )
        shutil.rmtree(workshop, ignore_errors=True)
        note(database, task, "done", f"{planned.description}: {candidate.name} is a candidate.")
    log.info("Registered %s", candidate.version)
    return candidate


def _free_name(cursor: Cursor, task: str, home: Path) -> str:
    names = (f"{_NAMES[task]}-{number}" for number in count(retrainings.next_number(cursor, task)))
    return next(
        name
        for name in names
        if not models.find(cursor, name) and not catalogue.trained_here(name, home)
    )
