"""One model's evaluation, with what it was scored on and the model it was compared with."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.classifier import Classifier
from protestwire.models.evaluation.bootstrap import Difference, paired_difference
from protestwire.models.evaluation.fairness import unseen, with_copies_grouped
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

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "data_checksum": fingerprint(self.labelled),
            **self.evaluation.as_json(),
            "against": self.against.as_json() if self.against else None,
        }


def make_report(
    folder: Path,
    labelled: Sequence[LabelledSentence],
    settings: Settings,
    by: Sequence[str] | None = None,
    against: Path | None = None,
    keeps_seen: bool = False,
) -> EvaluationReport:
    """Without the sentences that either model has learnt from, which still serve as context."""
    if against:
        saved.verify(against)  # before the first model's slow work
    folders = [] if keeps_seen else filter(None, (folder, against))
    kept = unseen(labelled, set().union(*map(saved.seen_sentences, folders)))
    if labelled and not kept:
        raise ProtestwireError(
            f"{'One of the models' if against else 'The model'} was trained or validated on every "
            "one of these sentences. Score held-out labels, or add --keep-seen."
        )
    rows = with_copies_grouped([labelled[at] for at in kept])

    def score(model: Path, by: Sequence[str] | None) -> tuple[str, list[Prediction], Evaluation]:
        classifier = Classifier.as_set(model, settings)
        answers = classifier.predict_labelled(labelled)
        answers = [answers[at] for at in kept]
        evaluation = evaluate(rows, answers, by=by, seen_sentences=len(labelled) - len(rows))
        return classifier.version, answers, evaluation

    model, predictions, evaluation = score(folder, by)
    comparison = None
    if against:
        other, answers, scores = score(against, by=())
        comparison = Comparison(other, scores, paired_difference(rows, predictions, answers))
    return EvaluationReport(model, rows, predictions, evaluation, comparison)
