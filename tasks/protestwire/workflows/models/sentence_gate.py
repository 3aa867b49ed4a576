"""Sentence models on the test split of the database's labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from protestwire.models import saved
from protestwire.models.evaluation.bootstrap import paired_difference
from protestwire.models.evaluation.fairness import unseen, with_copies_grouped
from protestwire.models.evaluation.metrics import score
from protestwire.schema.labels import (
    LabelledSentence,
    Prediction,
    fingerprint,
    group_by_article,
)
from protestwire.settings import Settings
from protestwire.stages.registry import Located
from protestwire.store.models.evaluations import StoredEvaluation
from protestwire.workflows.models.gate import Scores, judged, shortfall

MOST_KIND_ACCURACY_LOST = 0.05
NO_TEST_SET = (
    "There is no test set. Label a random sample on the Review page, or add one with "
    "`protestwire labels import --split test`."
)
ONE_CLASS = "has one class only. It needs both events and other sentences."


@dataclass(frozen=True)
class SentenceGate:
    labelled: list[LabelledSentence]
    settings: Settings
    answers: dict[str, list[Prediction]] = field(default_factory=dict)

    @property
    def lack(self) -> str | None:
        return None if self.labelled else NO_TEST_SET

    def unscored(self, current: Located, candidate: Located | None = None) -> StoredEvaluation:
        rows = self._rows(self._unseen_by(current, candidate or current))
        result = StoredEvaluation(
            candidate.manifest.version if candidate else None,
            current.manifest.version,
            outcome="waiting",
            reason="",
            test_fingerprint=fingerprint(rows) if rows else None,
            test_sentences=len(rows),
            test_articles=len(group_by_article(row.article for row in rows)),
            seen_sentences=len(self.labelled) - len(rows),
        )
        has_one_class = len({row.is_event for row in rows}) < 2
        return replace(result, reason=self.lack or shortfall(result, has_one_class, ONE_CLASS))

    def scores(self, model: Located) -> Scores:
        kept = self._unseen_by(model)
        return score(self._rows(kept), self._predictions(model, kept))

    def compare(self, candidate: Located, current: Located) -> StoredEvaluation:
        result = self.unscored(current, candidate)
        if result.reason:
            return result
        kept = self._unseen_by(candidate, current)
        rows = self._rows(kept)
        new, old = (self._predictions(model, kept) for model in (candidate, current))
        scores = score(rows, new), score(rows, old)
        loss = _loss(candidate, current, *scores)
        return judged(result, current, *scores, paired_difference(rows, new, old), loss)

    def _unseen_by(self, *located: Located) -> list[int]:
        seen = set().union(*(saved.seen_sentences(model.folder) for model in located))
        return unseen(self.labelled, seen)

    def _rows(self, indexes: Sequence[int]) -> list[LabelledSentence]:
        return with_copies_grouped([self.labelled[at] for at in indexes])

    def _predictions(self, model: Located, indexes: Sequence[int]) -> list[Prediction]:
        """The sentences that are left out still serve as context for the others."""
        version = model.manifest.version
        if version not in self.answers:
            from protestwire.models.classifier import Classifier

            classifier = Classifier.as_set(model.folder, self.settings)
            self.answers[version] = classifier.predict_labelled(self.labelled)
        return [self.answers[version][at] for at in indexes]


def _loss(
    candidate: Located, current: Located, new_scores: Scores, old_scores: Scores
) -> str | None:
    new, old = candidate.manifest, current.manifest
    if old.predicts_kind and not new.predicts_kind:
        return "it gives no kind of event"
    if lost := set(old.languages) - set(new.languages):
        return f"it would leave articles in {', '.join(sorted(lost))} unclassified"
    after, before = (scores.get("kind_accuracy", 0.0) for scores in (new_scores, old_scores))
    if after < before - MOST_KIND_ACCURACY_LOST:
        return f"its kind accuracy is {after:.2f} against {before:.2f}"
    return None
