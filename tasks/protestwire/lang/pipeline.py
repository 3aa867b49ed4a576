"""A language's spaCy pipeline, fetched on first use."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from protestwire import settings
from protestwire.downloads import conda_package

if TYPE_CHECKING:
    from spacy.language import Language as Nlp

_COMPONENTS = "tok2vec tagger morphologizer parser senter attribute_ruler lemmatizer ner"
_LOCK = threading.Lock()


@dataclass(frozen=True)
class Entity:
    """Offsets into its sentence, and one of OntoNotes' labels, such as PERSON, ORG or GPE."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class SpacyPipeline:
    """One that conda-forge has as `spacy-model-NAME`."""

    name: str
    version: str

    def folder(self) -> Path:
        release = f"{self.name}-{self.version}"
        package = conda_package(
            f"spacy-model-{self.name}={self.version}",
            settings.machine().cache / release,
            data_only=True,
        )
        return package / "site-packages" / self.name / release

    def sentence_starts(self, texts: Sequence[str]) -> list[list[int]]:
        if not texts:
            return []
        return [[sentence.start_char for sentence in doc.sents] for doc in self._senter.pipe(texts)]

    def find_entities(self, sentences: Sequence[str]) -> list[list[Entity]]:
        """Any thread may call it."""
        if not sentences:
            return []
        with _LOCK:
            return [
                [Entity(name.start_char, name.end_char, name.label_) for name in doc.ents]
                for doc in self._recogniser.pipe(sentences, batch_size=64)
            ]

    @cached_property
    def _senter(self) -> "Nlp":
        return self._load_only("senter")

    @cached_property
    def _recogniser(self) -> "Nlp":
        return self._load_only("ner")

    def _load_only(self, component: str) -> "Nlp":
        import spacy

        unused = [name for name in _COMPONENTS.split() if name != component]
        loaded = spacy.load(self.folder(), exclude=unused)
        loaded.enable_pipe(component)
        return loaded
