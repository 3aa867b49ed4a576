"""Sentences to predictions."""

import logging
from functools import lru_cache
from typing import TYPE_CHECKING

from protestwire.models.catalogue import find_model
from protestwire.store import backlog, sentences
from protestwire.store.backlog import Shard
from protestwire.store.database import Database
from protestwire.store.runs import Run

if TYPE_CHECKING:
    from protestwire.models.classifier import Classifier

log = logging.getLogger(__name__)


def classify(database: Database, run: Run, shard: Shard) -> None:
    with database.transaction() as cursor:
        article_ids = backlog.claim(cursor, shard, "classify")
        if not article_ids:
            return
        texts = sentences.sentence_texts(cursor, article_ids)
        classifier = _loaded(run.model_name)
        predictions = classifier.predict(list(texts.values()))
        sentences.add_predictions(cursor, classifier.version, zip(texts, predictions, strict=True))
        backlog.advance(cursor, article_ids, "load")


@lru_cache(1)
def _loaded(model_name: str) -> "Classifier":
    # Imported here: it takes seconds, and a process that has used TensorFlow can't fork.
    from protestwire.models.backend import DEVICE
    from protestwire.models.classifier import Classifier

    classifier = Classifier.load(find_model(model_name))
    log.info("Classifying with %s on the %s", classifier.version, DEVICE)
    return classifier
