"""Sentences to predictions."""

import logging
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from protestwire.models.saved import read_manifest
from protestwire.settings import Settings
from protestwire.stages.isolation import work_through
from protestwire.stages.registry import locate_version
from protestwire.store import sentences
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import backlog
from protestwire.store.runs.backlog import Shard
from protestwire.store.runs.runs import Run

if TYPE_CHECKING:
    from protestwire.models.classifier import Classifier

log = logging.getLogger(__name__)


def classify(database: Database, run: Run, shard: Shard) -> None:
    folder = locate_version(database, run.model_name, run.model)
    manifest = read_manifest(folder)
    model, screen = manifest.version, database.settings.uses_screen

    def prepare(cursor: Cursor, article_ids: list[str]) -> None:
        known = sentences.in_languages(cursor, article_ids, manifest.languages)
        if sentences.unjudged(cursor, known, model, accept_screened=screen):
            loaded_model(folder, model, database.settings)

    def work(cursor: Cursor, article_ids: list[str]) -> None:
        known = sentences.in_languages(cursor, article_ids, manifest.languages)
        # Going back to an earlier model needs no inference: its predictions were kept.
        texts = sentences.sentence_texts(cursor, sentences.unjudged(cursor, known, model))
        if not screen:
            texts |= sentences.take_screened_out(cursor, known, model)
        if texts:
            # Whole articles, in reading order: some models read a sentence's neighbours.
            articles = [article_id for article_id, _ in texts]
            predictions = loaded_model(folder, model, database.settings).predict(
                list(texts.values()), articles
            )
            sentences.add_predictions(cursor, model, zip(texts, predictions, strict=True))
        backlog.advance(cursor, known, "load", model)
        backlog.advance(cursor, sorted(set(article_ids).difference(known)), "load")

    work_through(database, shard, "classify", work, prepare)


def loaded_model(folder: Path, version: str, settings: Settings) -> "Classifier":
    """Projects in one process share it."""
    return _loaded(folder, version, settings.uses_screen, settings.device)


@lru_cache(1)
def _loaded(folder: Path, version: str, uses_screen: bool, device: str) -> "Classifier":
    # Imported here: it takes seconds, and the DAG files import this module.
    from protestwire.models.classifier import Classifier

    classifier = Classifier.load(folder, screen=uses_screen, device=device)
    screening = ", behind a screen of words" if classifier.serving.screen else ""
    log.info("Classifying with %s on the %s%s", version, classifier.device, screening)
    return classifier
