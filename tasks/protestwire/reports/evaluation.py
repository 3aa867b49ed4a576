"""One model's evaluation, with what it was scored on and the model it was compared with."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from protestwire.models import saved
from protestwire.models.classifier import Classifier
from protestwire.models.evaluation.bootstrap import Difference, paired_difference
from protestwire.models.evaluation.figures import Evaluation, evaluate
from protestwire.schema.labels import LabelledSentence, Prediction, fingerprint
from protestwire.settings import Settings


@dataclass(frozen=True)
class Comparison:
    model: str
    evaluation: Evaluation
    difference: Difference

    def as_json(self) -> dict[str, Any]:
        has_interval = self.difference.has_enough_articles
        return {
            "model": self.model,
            "macro_f1": asdict(self.evaluation.macro_f1),
            "seen_sentences": self.evaluation.seen_sentences,
            "difference": {
                "value": self.difference.difference,
                "low": self.difference.low if has_interval else None,
                "high": self.difference.high if has_interval else None,
            },
        }


@dataclass(frozen=True)
class EvaluationReport:
    model: str
    labelled: Sequence[LabelledSentence]
    predictions: Sequence[Prediction]
    evaluation: Evaluation
    against: Comparison | None = None

    @property
    def warnings(self) -> list[str]:
        warnings = self.evaluation.warnings
        if self.against and (seen := self.against.evaluation.seen_sentences):
            warnings.append(
                f"{self.against.model} was trained or validated on {seen:,} of the sentences, "
                "which tilts the comparison its way."
            )
        return warnings

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "data_checksum": fingerprint(self.labelled),
            **self.evaluation.as_json(),
            "warnings": self.warnings,
            "against": self.against.as_json() if self.against else None,
        }


def make_report(
    folder: Path,
    labelled: Sequence[LabelledSentence],
    settings: Settings,
    by: Sequence[str] | None = None,
    against: Path | None = None,
) -> EvaluationReport:
    if against:
        saved.verify(against)  # before the first model's slow work
    model, predictions, evaluation = _score(folder, labelled, settings, by)
    comparison = None
    if against:
        other, answers, scores = _score(against, labelled, settings, by=())
        comparison = Comparison(other, scores, paired_difference(labelled, predictions, answers))
    return EvaluationReport(model, labelled, predictions, evaluation, comparison)


def _score(
    folder: Path, labelled: Sequence[LabelledSentence], settings: Settings, by: Sequence[str] | None
) -> tuple[str, list[Prediction], Evaluation]:
    classifier = Classifier.as_set(folder, settings)
    predictions = classifier.predict_labelled(labelled)
    evaluation = evaluate(labelled, predictions, by=by, seen=saved.seen_sentences(folder))
    return classifier.version, predictions, evaluation
