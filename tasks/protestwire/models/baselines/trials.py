"""Training and scoring one model of a grid. Whatever is finished stays on disk and is reused."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

from protestwire.locks import exclusive
from protestwire.models.classifier import Classifier
from protestwire.models.recipe import Recipe
from protestwire.models.saved import read_manifest
from protestwire.models.training import trainer
from protestwire.schema.labels import LabelledSentence, Prediction

Labels = Sequence[LabelledSentence]


@dataclass(frozen=True)
class Trial:
    recipe: Recipe
    model: Path
    sentences: int
    validation_f1: float
    predictions: dict[str, list[Prediction]]


class Trials:
    def __init__(
        self, folder: Path, labelled: Labels, tests: dict[str, Labels], device: str
    ) -> None:
        self._device = device
        self._folder = folder
        self._labelled = labelled
        self._tests = tests
        # Test labels too: they decide which training sentences are left out as their copies.
        # The last field, the weight, does not change a training.
        self._labels_key = _key([astuple(row)[:-1] for row in labelled])
        self._test_keys = {
            name: _key([(row.text, row.article, row.position) for row in rows])
            for name, rows in tests.items()
        }

    def run(self, recipe: Recipe, on_step: trainer.OnStep) -> Trial:
        name = f"{recipe.family}-{recipe.head}-{recipe.sequencing}".removesuffix("-sentence")
        place = self._folder / f"{name}-{_key([asdict(recipe), self._labels_key])}"
        model, finished, cache = place / name, place / "finished", self._folder / "features"
        place.mkdir(parents=True, exist_ok=True)
        with exclusive(place / "lock"):
            # A model is saved after each better epoch, so its being there does not prove it done.
            if not (finished.exists() and model.exists()):
                finished.unlink(missing_ok=True)
                trainer.train(
                    self._labelled,
                    recipe,
                    model,
                    on_step,
                    cache=cache,
                    is_plain=True,
                    device=self._device,
                )
                finished.touch()
            manifest = read_manifest(model)
            files = {
                test: place / f"{manifest.checksum[:8]}-{key}.json"
                for test, key in self._test_keys.items()
            }
            if missing := [test for test, file in files.items() if not file.exists()]:
                classifier = Classifier.load(model, cache, device=self._device)
                for test in missing:
                    _write(files[test], classifier.predict_labelled(self._tests[test]))
                _release_networks()
        return Trial(
            recipe,
            model,
            manifest.training["sentences"],
            manifest.training["validation"]["macro_f1"],
            {test: _read(file) for test, file in files.items()},
        )


def _release_networks() -> None:
    """Keras keeps what it has built, which adds up over a grid."""
    if keras := sys.modules.get("keras"):
        keras.utils.clear_session()


def _key(description: object) -> str:
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()[:12]


def _write(file: Path, predictions: list[Prediction]) -> None:
    draft = file.with_suffix(".draft")
    draft.write_text(json.dumps([astuple(prediction) for prediction in predictions]))
    draft.rename(file)


def _read(file: Path) -> list[Prediction]:
    return [Prediction(*values) for values in json.loads(file.read_text())]
