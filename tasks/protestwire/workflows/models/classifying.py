"""A model's answers for a file of sentences."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from protestwire.models.classifier import Classifier
from protestwire.readers.labelled.sentences import (
    read_sentences,
)
from protestwire.schema.progress import OnNotice
from protestwire.settings import Settings
from protestwire.stages.registry import locate_model

SENTENCES_AT_ONCE = 10_000


def classify_file(
    settings: Settings, file: Path, model_name: str | None, encoding: str | None, tell: OnNotice
) -> Iterator[dict[str, Any]]:
    """In the file's order."""
    folder = locate_model(model_name, settings)
    rows = read_sentences(file, encoding)
    classifier = Classifier.as_set(folder, settings)
    tell(f"Classifying with {classifier.version} on the {classifier.device}")

    # An article's rows need not be next to each other, so a context model gets them all at once.
    step = max(len(rows), 1) if classifier.uses_context else SENTENCES_AT_ONCE
    if classifier.uses_context and all(row.article is None for row in rows):
        tell(
            "Warning: this model reads a sentence's neighbours, and no row has an `article_id`. "
            "Each sentence is taken for a whole article."
        )
    for start in range(0, len(rows), step):
        chunk = rows[start : start + step]
        for row, prediction in zip(chunk, classifier.predict_labelled(chunk), strict=True):
            given = {} if row.article_id is None else {"article_id": row.article_id}
            yield given | {"sentence": row.text, **asdict(prediction), "model": classifier.version}
