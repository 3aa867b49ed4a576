"""Names in sentences, by spaCy. Any thread may call it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from protestwire.text.sentences import spacy_model_folder

if TYPE_CHECKING:
    from spacy.language import Language

_LOCK = threading.Lock()


@dataclass(frozen=True)
class Entity:
    """Offsets into its sentence, and one of OntoNotes' labels, such as PERSON, ORG or GPE."""

    start: int
    end: int
    label: str


def find_entities(sentences: Sequence[str]) -> list[list[Entity]]:
    if not sentences:
        return []
    with _LOCK:
        return [
            [Entity(name.start_char, name.end_char, name.label_) for name in doc.ents]
            for doc in _recogniser().pipe(sentences, batch_size=64)
        ]


@cache
def _recogniser() -> "Language":
    import spacy

    unused = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    return spacy.load(spacy_model_folder(), exclude=unused)
